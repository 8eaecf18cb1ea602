import random
from datetime import UTC, datetime

import icalendar
import pytest
from playwright.sync_api import expect

from tests.support.discover import (
    arrive,
    card,
    cards,
    fill_hall,
    press,
    reopen,
    take_traffic,
    titles,
)
from tests.support.phone import Venue

pytestmark = pytest.mark.in_the_browser

AWKWARD = ["a", "é", "語", "🦊", ";", ",", "\\", ":", '"', "\n", " ", "\nEND:VEVENT\n"]


@pytest.fixture
def venue(stack):
    nairobi = Venue(stack, time_zone="Africa/Nairobi")
    fill_hall(nairobi)
    return nairobi


def export(phone):
    phone.tap("My agenda")
    with phone.page.expect_download() as download:
        phone.tap("Save as a calendar file")
    content = download.value.path().read_bytes()
    for line in content.split(b"\r\n"):
        assert len(line) <= 75
        assert "\n" not in line.decode()  # Decoding fails if a fold splits a character.
    return {str(each["SUMMARY"]): each for each in icalendar.Calendar.from_ical(content).events}


def test_an_agenda_marks_clashes_in_the_events_zone_and_sends_nothing(venue, new_phone):
    phone = new_phone(timezone_id="America/Los_Angeles")
    arrive(phone, "Mei")
    take_traffic(phone)
    phone.tap("Talks")
    phone.tap("Programme")
    expect(phone.page.get_by_role("heading", level=2).last).to_contain_text("Sunday")
    expect(card(phone, "Flaky tests")).to_contain_text("01:00–01:45")
    press(phone, "Flaky tests", "Add to agenda")
    phone.stops_seeing("Clashes with")
    phone.tap("People")
    expect(card(phone, "Amara Okafor")).to_contain_text("Because you chose “Flaky tests”")
    phone.tap("Talks")
    phone.page.get_by_role("searchbox").fill("leak")
    assert titles(phone) == ["Sandboxes"]
    press(phone, "Sandboxes", "Add to agenda")
    phone.sees("Clashes with “Flaky tests”")
    assert list(export(phone)) == ["Flaky tests", "Sandboxes"]
    assert take_traffic(phone) == []


def test_a_moved_talk_keeps_its_uid_and_any_title_survives_the_file(venue, phone):
    generator = random.Random(5)
    awkward = [f"{n}{''.join(generator.choices(AWKWARD, k=40))}." for n in range(8)]
    venue.run("len([talk(title, [], '2090-03-05T09:00') for title in titles])", titles=awkward)
    arrive(phone, "Mei")
    phone.tap("Talks")
    for suggestion in cards(phone).all():
        suggestion.get_by_role("button", name="Add to agenda").click()
    before = export(phone)
    assert sorted(before) == [*awkward, "Flaky tests", "Sandboxes"]
    assert before["Flaky tests"].start == datetime(2090, 3, 4, 22, tzinfo=UTC)
    assert before["Flaky tests"]["LOCATION"] == "Hall A"

    venue.run(
        """
        flaky.starts_at, flaky.sequence = flaky.starts_at - timedelta(hours=1), 1
        flaky.save()
        event.items.filter(title="Sandboxes").delete()
        """
    )
    reopen(phone)
    phone.sees("have left the programme: 1")
    old, new = before["Flaky tests"], export(phone)["Flaky tests"]
    assert (new["UID"], new["SEQUENCE"], new.start.hour) == (old["UID"], old["SEQUENCE"] + 1, 21)
