from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from matching import rounds
from matching.models import Presence, Sitting
from matching.presence import ready_ids, set_presence
from matching.timetable import advance_timetables, cancel_sitting, close_round, save_sitting
from seren.core.errors import Conflict
from seren.core.jobs.running import run_pending
from seren.core.models import Update
from seren.people.state import current_state
from tests.support.factories import make_attendee, make_attendees, make_event

pytestmark = pytest.mark.django_db
START = datetime(2031, 5, 6, 9, tzinfo=UTC)


def at(minutes):
    return START + timedelta(minutes=minutes)


@pytest.fixture
def clock():
    with time_machine.travel(at(-10), tick=False) as traveller:

        def move_to(minutes):
            traveller.move_to(at(minutes))
            for _ in range(2):
                advance_timetables()
                run_pending()

        yield move_to


@pytest.fixture
def sitting(clock):
    sitting = Sitting(event=make_event(), starts_at=START, round_count=2, minutes=10, table_size=2)
    save_sitting(sitting)
    make_attendees(sitting.event, 4)
    return sitting


def states(sitting):
    return list(sitting.rounds.values_list("state", flat=True))


def test_rounds_publish_and_close_by_themselves_with_time_to_walk_and_rate(clock, sitting):
    seen = {}
    for minute in (-1, -0.1, 0, 12, 13, 25, 40):
        clock(minute)
        seen[minute] = states(sitting)
    assert seen == {
        -1: [],
        -0.1: ["draft"],
        0: ["published"],
        12: ["closed"],
        13: ["closed", "published"],
        25: ["closed", "closed"],
        40: ["closed", "closed"],
    }
    assert list(sitting.rounds.values_list("starts_at", "ends_at")) == [
        (at(2), at(12)),
        (at(15), at(25)),
    ]


def test_phones_hear_when_the_next_tables_are_due_after_an_early_close(clock, sitting):
    clock(0)
    clock(5)
    close_round(sitting.rounds.get())
    news = Update.objects.latest("number")
    assert news.kind == "timetable"
    assert datetime.fromisoformat(news.payload["next_round"]["starts_at"]) == at(6)


def test_check_in_opens_shortly_before_and_lasts_for_that_sitting(clock):
    event = make_event()
    for start in (60, 24 * 60):
        save_sitting(Sitting(event=event, starts_at=at(start), round_count=1))
    person = make_attendee(event, here=False)
    assert current_state(person)["check_in_opens_at"] == at(40)
    with pytest.raises(Conflict, match="Check-in opens"):
        set_presence(person, Presence.State.HERE)
    clock(41)
    set_presence(person, Presence.State.HERE)
    assert current_state(person)["next_round"] == {"number": 1, "starts_at": at(60)}
    clock(24 * 60 - 5)
    assert ready_ids(event) == set()


def test_a_held_draft_waits_for_the_organiser_and_the_rest_follows_on(clock, sitting):
    sitting.held = True
    save_sitting(sitting)
    clock(0)
    clock(20)
    assert states(sitting) == ["draft"]
    rounds.publish(sitting.rounds.get())
    clock(33)
    assert states(sitting) == ["closed", "draft"]


def test_extending_a_round_puts_off_the_next(clock, sitting):
    clock(0)
    rounds.extend(sitting.rounds.get(), 5)
    clock(16)
    assert states(sitting) == ["published"]
    clock(18)
    assert states(sitting) == ["closed", "published"]


def test_cancelling_lets_the_running_round_finish(clock, sitting):
    clock(0)
    cancel_sitting(sitting)
    clock(5)
    assert states(sitting) == ["published"]
    clock(14)
    assert states(sitting) == ["closed"]


def test_the_organiser_is_told_what_holds_a_sitting_up(clock):
    sitting = Sitting(event=make_event(), starts_at=START, format="mentors")
    save_sitting(sitting)
    make_attendees(sitting.event, 4)
    clock(0)
    sitting.refresh_from_db()
    assert (states(sitting), sitting.obstacle) == ([], "No mentor is checked in.")


def test_sittings_cannot_overlap(sitting):
    with pytest.raises(Conflict, match="overlap"):
        save_sitting(Sitting(event=sitting.event, starts_at=at(20)))


def test_checking_in_again_for_the_next_sitting_lasts_through_it(clock, sitting):
    save_sitting(Sitting(event=sitting.event, starts_at=at(80), round_count=1))
    for minute in (0, 13, 25, 65):
        clock(minute)
    person = sitting.event.attendees.first()
    set_presence(person, Presence.State.HERE)
    clock(80)
    assert ready_ids(sitting.event) == {person.pk}


def test_a_draft_left_over_from_one_sitting_does_not_hold_up_the_next(clock, sitting):
    sitting.held = True
    save_sitting(sitting)
    tomorrow = Sitting(event=sitting.event, starts_at=at(24 * 60))
    save_sitting(tomorrow)
    clock(0)
    clock(24 * 60 - 5)
    make_attendees(sitting.event, 2)
    clock(24 * 60)
    assert (states(sitting), states(tomorrow)) == ([], ["published"])


def test_no_round_is_spent_on_a_hall_that_emptied_after_the_draft(clock, sitting):
    clock(-0.1)
    rounds.end_sitting(sitting.event)
    clock(0)
    assert states(sitting) == ["draft"]
