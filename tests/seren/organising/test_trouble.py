"""Announcements, complaints, the graver things at the help desk, and retention."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from matching.preferences import kept_apart
from seren.chat.complaints import complain_about_message
from seren.chat.messages import send_message
from seren.core.errors import Refusal
from seren.core.events.access import members
from seren.core.events.joining import sign_in
from seren.core.models import Event
from seren.people.erasure import enforce_retention, erase
from tests.support.factories import make_attendee, make_event, run_round, seat_of

HOSTILE = '"><img src=x onerror=alert(1)>'


def complaint_at(event):
    ada, rude = make_attendee(event, name="Ada"), make_attendee(event, name=HOSTILE)
    seat = seat_of(rude, run_round(event))
    send_message(rude, seat, "An unflagged line")
    return complain_about_message(ada, send_message(rude, seat, f"Rude {HOSTILE}").pk, "Not okay")


def test_an_announcement_stays_text(visit, event):
    assert HOSTILE not in visit("announce/", {"text": HOSTILE})
    assert "Write something" in visit("announce/", {"text": " "})
    assert event.announcements.get().text == HOSTILE


def test_a_form_that_is_posted_twice_announces_once(visit, event):
    def form_on(page):
        return {"text": "Lunch", "after": re.search(r'name="after" value="(\d+)"', page)[1]}

    form = form_on(visit("console/"))
    visit("announce/", form)
    visit("announce/", form | {"text": "Coffee"})
    page = visit("announce/", form)
    assert "has already been sent" in page
    assert event.announcements.count() == 2
    visit("announce/", form_on(page))
    assert event.announcements.filter(text="Lunch").count() == 2


def test_a_complaint_shows_only_the_flagged_message_until_it_is_handled(visit, event):
    complaint = complaint_at(event)
    page, path = visit("console/"), f"complaints/{complaint.pk}/"
    assert all(text in page for text in ("1 complaint needs you", "Rude &quot;", "Not okay"))
    assert "unflagged" not in page
    assert HOSTILE not in page
    assert "Keep these two apart" not in visit(f"{path}keep-apart/", {})
    assert "Remove from the event" not in visit(f"{path}remove/", {})
    assert (kept_apart(event.pk).count(), members(event).get()) == (1, complaint.author)
    assert "Not okay" not in visit(f"{path}handled/", {})


def test_nobody_escapes_a_complaint_by_erasing_their_data(visit, event):
    complaint = complaint_at(event)
    erase(complaint.about)
    page, path = visit("console/"), f"complaints/{complaint.pk}/"
    assert all(text in page for text in ("1 complaint needs you", "since been erased", "Not okay"))
    assert not any(text in page for text in ("onerror", "Remove from the event", "these two apart"))
    for stale_button in ("remove/", "keep-apart/"):
        assert "no longer here" in visit(path + stale_button, {})
    assert "Not okay" not in visit(f"{path}handled/", {})


def test_another_events_complaint_is_out_of_reach(client, visit, event):
    theirs = complaint_at(make_event())
    assert "Not okay" not in visit("console/")
    for action in ("remove", "keep-apart", "handled"):
        url = f"/admin/core/event/{event.pk}/complaints/{theirs.pk}/{action}/"
        assert client.post(url).status_code == 404


def test_removing_reinstating_and_erasing(visit, event):
    path = f"people/{make_attendee(event, name='Quillon').pk}/"
    assert "Reinstate" in visit(f"{path}remove/", {})
    assert "Quillon" not in visit("people/")
    assert "Quillon" in visit("people/?only=removed")
    visit(f"{path}reinstate/", {})
    assert "Erase Quillon?" in visit(f"{path}erase/", {})
    assert members(event).count() == 1
    visit(f"{path}erase/", {"confirm": ""})
    assert not event.attendees.exists()


def test_a_sign_in_code_is_shown_once_works_once_and_is_logged(visit, event, organiser):
    ada = make_attendee(event)
    [code] = re.findall(r'class="code">([\w-]+)<', visit(f"people/{ada.pk}/code/", {}))
    assert code not in visit(f"people/{ada.pk}/")
    assert sign_in(code, None, "test").user == event.attendees.get().user
    with pytest.raises(Refusal):
        sign_in(code, None, "test")
    assert ada.staff_actions.get().organiser == organiser.username


def test_merging_asks_first(visit, event):
    old, new = make_attendee(event, name="Ada", role="Engineer"), make_attendee(event, name="Ada")
    page = visit(f"people/{new.pk}/merge/", {"duplicate": "Ada"})
    assert f'name="duplicate" value="Ada (#{old.pk})"' in page
    assert event.attendees.count() == 2
    visit(f"people/{new.pk}/merge/", {"duplicate": f"Ada (#{old.pk})", "confirm": ""})
    assert event.attendees.values_list("pk", "role").get() == (new.pk, "Engineer")


def test_the_reminder_then_an_erased_event_stays_shut(client, visit, event):
    assert "erased" not in visit("console/")
    Event.objects.update(ends_at=timezone.now() - timedelta(days=85))
    assert "will be erased on" in visit("console/")
    assert "will be erased on" in client.get("/admin/core/event/").text

    Event.objects.update(retention_days=28)
    enforce_retention()
    before = Event.objects.values("ends_at", "retention_days").get()
    settings = {"name": "Renamed", "slug": event.slug, "languages": "en", "access": "link"}
    later = {"time_zone": "UTC", "ends_at": "2100-01-01T10:00", "retention_days": 700}
    assert "was erased on" in visit("change/", {**settings, **later, "random_share": 0})
    assert Event.objects.values("ends_at", "retention_days").get(name="Renamed") == before
    assert "has ended" in visit("people/add/", {"name": "Late", "mentor_capacity": 0})
    visit("display/link/", {})
    assert (event.attendees.count(), Event.objects.get().projector_key) == (0, "")
