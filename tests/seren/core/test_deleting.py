from django.db import connection

from matching.models import Seat
from seren.core.events import deleting
from seren.core.events.joining import join
from seren.core.models import Attendee, Event, User
from tests.support.factories import make_attendees, make_event, run_round


def test_an_event_goes_in_steps_and_takes_only_its_own_accounts(transactional_db, monkeypatch):
    event, other = make_event(), make_event()
    regular, *_ = make_attendees(event, 7)
    event.attendees.create(name="On the roster")
    run_round(event)
    kept, _ = join(other, {"name": "Regular"}, regular.user, "test")
    pauses = []

    def pause(_seconds):
        pauses.append((event.attendees.count(), connection.in_atomic_block))

    monkeypatch.setattr(deleting, "PEOPLE_A_STEP", 3)
    monkeypatch.setattr(deleting, "sleep", pause)
    deleting.delete_event(event)

    assert pauses == ([(5, False), (2, False)] if connection.vendor == "sqlite" else [])
    assert (Event.objects.get(), Attendee.objects.get()) == (other, kept)
    assert (User.objects.get(), Seat.objects.count()) == (regular.user, 0)
