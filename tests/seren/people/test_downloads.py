from datetime import UTC, datetime

import icalendar
import pytest
import time_machine
import vobject

from matching import drafts, rounds
from seren.people.downloads import meetings_calendar, vcard
from tests.support.factories import (
    make_attendee,
    make_attendees,
    make_event,
    run_round,
    seat_of,
)

pytestmark = pytest.mark.django_db


def only_entry(attendee):
    [entry] = icalendar.Calendar.from_ical(meetings_calendar(attendee)).events
    return entry


@time_machine.travel(datetime(2031, 3, 4, 22, tzinfo=UTC), tick=False)
def test_a_round_at_one_in_the_morning_in_nairobi_is_on_nairobis_day():
    person, _other = make_attendees(make_event(time_zone="Africa/Nairobi"), 2)
    run_round(person.event, walking_minutes=0)
    assert b"DTSTART;TZID=Africa/Nairobi:20310305T010000" in meetings_calendar(person)


def test_a_moved_meeting_keeps_its_uid():
    person, *_ = make_attendees(make_event(), 6)
    round_ = run_round(person.event, table_size=3)
    before, table = only_entry(person), 3 - seat_of(person, round_).table
    drafts.move(round_, person, table)
    rounds.extend(round_, 5)
    after = only_entry(person)
    assert (after["uid"], after["location"]) == (before["uid"], f"Table {table}")
    assert after["sequence"] > before["sequence"]
    assert after.end > before.end


def test_a_vcard_holds_only_shared_details_and_hostile_text_stays_text():
    name = "Eve;,\\n\r\nTEL:666"
    person = make_attendee(make_event(), name=name, email="a@example.org", contact_phone="+1 555")
    card = vobject.readOne(vcard(person).decode())
    assert card.fn.value == person.name
    assert [tel.value for tel in card.tel_list] == ["+1 555"]
    assert "email" not in card.contents
