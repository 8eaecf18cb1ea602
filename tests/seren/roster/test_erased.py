from datetime import timedelta

import pytest
import time_machine

from seren.core.events.cards import update_profile
from seren.people.erasure import enforce_retention, erase
from seren.roster.models import ErasureMark
from tests.support.factories import make_attendee, make_event
from tests.support.rosters import import_text

pytestmark = pytest.mark.django_db
HEADER = "Name,Email,Company\n"
ANA, RUI, BO = "Ana,ana@x.org,Acme\n", "Rui,ana@x.org,Acme\n", "Bo,,\n"


@pytest.fixture
def event():
    """Ana and Bo were imported and are erased. Rui was listed under Ana's address."""
    event = make_event()
    import_text(event, HEADER + ANA + RUI + BO)
    for person in event.attendees.exclude(name="Rui"):
        update_profile(person, {"name": "Edited", "email": ""} if person.name == "Bo" else {})
        erase(person)
    return event


def stored(event):
    return list(event.attendees.order_by("pk").values_list("name", "email"))


@pytest.mark.parametrize("rows", [ANA + RUI + BO, RUI + BO + ANA, "Ana B,ANA@x.org,\n" + BO])
def test_a_later_import_brings_back_neither_them_nor_their_address(event, rows):
    plan = import_text(event, HEADER + rows + "Cy,cy@x.org,\n")
    assert stored(event) == [("Rui", ""), ("Cy", "cy@x.org")]
    assert ["erased" in remark.reason for remark in plan.skipped] == [True, True]
    assert {remark.line for remark in plan.skipped}.isdisjoint(each.line for each in plan.altered)


def test_someone_who_joined_by_the_link_is_known_by_their_address(event):
    erase(make_attendee(event, name="D.", email="Dee@x.org"))
    assert import_text(event, HEADER + "Dee,dee@x.org,\n").new == []


def test_a_namesake_does_not_inherit_their_row(event):
    event.attendees.create(name="Ana")
    assert len(import_text(event, HEADER + ANA).skipped) == 1
    assert event.attendees.get(name="Ana").organisation == ""


def test_they_can_come_back_and_leave_again(event):
    back = make_attendee(event, name="Ana", email="ana@x.org")
    assert import_text(event, HEADER + ANA).summary == "0 added, 1 already there, 0 skipped."
    erase(back)
    assert import_text(event, HEADER + ANA).summary == "0 added, 0 already there, 1 skipped."


def test_the_marks_hold_for_one_event_until_its_retention_ends(event):
    other = make_event(ends_at=event.ends_at + timedelta(days=30))
    import_text(other, HEADER + ANA)
    erase(other.attendees.get())
    assert (event.erasure_marks.count(), other.erasure_marks.count()) == (3, 2)
    with time_machine.travel(event.ends_at + timedelta(days=91)):
        enforce_retention()
    assert set(ErasureMark.objects.values_list("event", flat=True)) == {other.pk}
