import re

import pytest

from matching.hall import current_seats
from matching.presence import ready_ids
from seren.core.models import Attendee
from tests.support.factories import make_attendee, make_attendees, run_round


def test_someone_with_no_phone_is_added_seated_and_checked_out(visit, event):
    make_attendees(event, 3)
    visit("people/add/", {"name": " Walk  In ", "mentor_capacity": 0, "check_in": ""})
    person = event.attendees.get(user=None)
    assert (person.name, person.languages) == ("Walk In", ["en"])
    table = current_seats(run_round(event))[person.pk]
    assert f"<strong>Table {table}</strong>" in visit(f"people/{person.pk}/")
    assert f"<strong>{table}</strong>" in visit("people/?q=walk")
    visit(f"people/{person.pk}/check/?q=walk", {"state": "away", "list": ""})
    assert person.pk not in ready_ids(event)
    assert "1 person" in visit("people/?only=away")


def test_a_form_posted_twice_adds_one_person_and_a_new_form_their_namesake(visit, event):
    def form_on(page):
        after = re.search(r'name="after" value="(\d+)"', page)[1]
        return {"name": "Walk  In", "mentor_capacity": 0, "check_in": "", "after": after}

    form = form_on(visit("people/add/"))
    visit("people/add/", form)
    page = visit("people/add/", form)
    assert ("Walk In has just been added" in page, event.attendees.count()) == (True, 1)
    visit("people/add/", form_on(page))
    assert event.attendees.count() == 2


def test_editing_a_card_leaves_contact_details_alone(visit, event):
    person = make_attendee(event, contact_phone="123")
    changes = {"name": "<b>Ada</b>", "mentor_capacity": 3, "needs_step_free": True}
    page = visit(f"people/{person.pk}/", {**changes, "contact_phone": "999"})
    assert "<b>Ada" not in page
    assert event.attendees.values(*changes, "contact_phone").get() == {
        **changes,
        "contact_phone": "123",
    }


def test_a_page_left_open_undoes_none_of_the_attendees_edits(visit, event):
    person = make_attendee(event, name="Ada", role="Now a founder")
    assert 'name="initial-role" value="Now a founder"' in visit(f"people/{person.pk}/")
    stale = {"name": "Ada L", "initial-name": "Ada", "role": "Student", "initial-role": "Student"}
    visit(f"people/{person.pk}/", {**stale, "mentor_capacity": 0})
    assert event.attendees.values_list("name", "role").get() == ("Ada L", "Now a founder")


@pytest.mark.parametrize("query", ["zoe", "MÜLLER zoë", "lodz", "(labs"])
def test_search_ignores_case_accents_and_order(visit, event, query):
    make_attendee(event, name="Zoë Müller", organisation="Łódź (Labs)")
    make_attendee(event, name="Someone Else")
    page = visit(f"people/?q={query}")
    assert "Zoë Müller" in page
    assert "Someone Else" not in page


def test_the_list_is_paged(visit, event):
    Attendee.objects.bulk_create(Attendee(event=event, name=f"Guest {n:03}") for n in range(60))
    page = visit("people/?page=2")
    assert "Guest 050" in page
    assert "Guest 049" not in page


def test_the_list_is_in_order_of_name_whatever_the_case(visit, event):
    for name in ("Zoe Ray", "ann lee", "Bob Day"):
        make_attendee(event, name=name)
    page = visit("people/")
    assert page.index("ann lee") < page.index("Bob Day") < page.index("Zoe Ray")
