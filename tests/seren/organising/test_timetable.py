from datetime import UTC, datetime

import pytest
import time_machine

from matching.timetable import advance_timetables
from seren.core.jobs.running import run_pending
from seren.core.models import Event
from tests.support.factories import make_attendees

START = datetime(2031, 5, 5, 22, tzinfo=UTC)
SITTING = {
    "starts_at": "2031-05-06T01:00",
    "round_count": 2,
    "table_size": 2,
    "minutes": 10,
    "walking_minutes": 2,
    "format": "similar",
}


@pytest.fixture(autouse=True)
def in_nairobi(client, organiser, event):
    Event.objects.update(time_zone="Africa/Nairobi", ends_at=START.replace(day=9))
    event.refresh_from_db()
    with time_machine.travel(START, tick=False):
        client.force_login(organiser)
        yield


def beat():
    for _ in range(2):
        advance_timetables()
        run_pending()


def test_a_round_at_one_in_the_morning_shows_the_right_day(client, visit, event):
    assert "Tue 6 May, 01:00 – 01:25 EAT" in visit("timetable/", SITTING)
    assert event.sittings.get().starts_at == START
    assert SITTING["starts_at"] in visit(f"timetable/{event.sittings.get().pk}/")
    assert "Tue 6 May, 01:00" in visit("console/")
    visit("display/link/", {})
    key = {"Authorization": f"Bearer {Event.objects.get().projector_key}"}
    assert "Tue 6 May, 01:00" in client.get(f"/projector/{event.pk}/screen/", headers=key).text
    make_attendees(event, 4)
    beat()
    assert "Tue 6 May, 01:02" in visit(f"print/{event.rounds.get().pk}/names/")


def test_the_console_shows_the_obstacle_then_the_held_draft(visit, event):
    visit("timetable/", {**SITTING, "held": "on"})
    beat()
    assert "Waiting for at least two people" in visit("console/")
    make_attendees(event, 4)
    beat()
    assert "held until you publish it" in visit("console/")
    visit(f"timetable/{event.sittings.get().pk}/hold/", {"held": "no", "console": ""})
    beat()
    assert "Rounds published: 1 of 2" in visit("console/")


def test_editing_extending_and_cancelling(client, visit, event):
    visit("timetable/", SITTING)
    path = f"timetable/{event.sittings.get().pk}/"
    assert "2 rounds of 20 min" in visit(path, {**SITTING, "minutes": 20})
    assert "3 rounds of 20 min" in visit(f"{path}extend/", {"rounds": 3})
    assert "less than or equal to 30" in visit(f"{path}extend/", {"rounds": 31})
    assert "Cancelled" in visit(f"{path}cancel/", {})
    assert "Sitting under way" not in visit("console/")
    assert client.post(f"/admin/core/event/{event.pk}/{path}", SITTING).status_code == 404


@pytest.mark.parametrize(
    ("starts_at", "error"),
    [
        ("2031-05-06T01:10", "would overlap"),
        ("2031-05-01T01:00", "already be over"),
        ("2031-06-01T01:00", "after the event"),
        ("9999-12-31T23:59", "Check the year"),
    ],
)
def test_an_impossible_sitting_is_refused(visit, event, starts_at, error):
    visit("timetable/", SITTING)
    assert error in visit("timetable/", {**SITTING, "starts_at": starts_at})
    assert event.sittings.count() == 1
