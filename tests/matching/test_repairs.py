"""What a repair must leave alone, and that it always comes to an end."""

from datetime import timedelta

import pytest
import time_machine

from matching import rounds, seating
from matching.hall import current_seats
from matching.models import Presence, Rating
from matching.presence import set_presence
from matching.ratings import rate
from matching.trouble import report_empty_table
from matching.venue import change_tables
from seren.core.errors import Conflict
from seren.core.jobs.running import run_pending
from seren.core.models import Attendee, Job
from seren.people.removal import remove
from seren.people.state import current_state
from tests.support.factories import (
    draft_round,
    make_attendee,
    make_attendees,
    make_event,
    make_tables,
    run_round,
    seat_of,
    table_mates,
    tables_of,
)

pytestmark = pytest.mark.django_db
AWAY = Presence.State.AWAY


@pytest.fixture
def event():
    return make_event()


def make_mentor(event, capacity):
    mentor = make_attendee(event)
    Attendee.objects.filter(pk=mentor.pk).update(mentor_capacity=capacity)
    return mentor


def test_leaving_after_a_mate_has_rated_keeps_their_rating(event):
    rater, *_ = make_attendees(event, 4)
    round_ = run_round(event, table_size=2)
    [leaver], before = table_mates(rater, round_), current_seats(round_)
    rate(rater, seat_of(rater, round_), 5, keep_in_touch=[leaver.pk])
    set_presence(leaver, AWAY)
    run_pending()
    assert (current_seats(round_), Rating.objects.count()) == (before, 1)


def test_nobody_is_taken_from_a_rated_table_to_keep_a_latecomer_company(event):
    make_tables(event, 4, 4)
    people = make_attendees(event, 4)
    round_ = run_round(event)
    for person in people:
        rate(person, seat_of(person, round_), 4)
    late = make_attendee(event)
    run_pending()
    assert Rating.objects.count() == 4
    assert seat_of(late, round_).reason != "moving"


def test_someone_at_the_wrong_table_does_not_break_up_one_that_has_rated(event):
    lost, *_ = make_attendees(event, 6)
    round_ = run_round(event, table_size=3, walking_minutes=0)
    rater, other = table_mates(lost, round_)
    rate(rater, seat_of(rater, round_), 4, keep_in_touch=[other.pk])
    report_empty_table(lost, seat_of(lost, round_))
    run_pending()
    assert other in table_mates(rater, round_)
    assert Rating.objects.count() == 1


def test_the_first_to_arrive_cannot_unseat_those_who_are_still_walking(event):
    first, *_ = make_attendees(event, 4)
    round_ = run_round(event)
    with pytest.raises(Conflict, match="on their way"):
        report_empty_table(first, seat_of(first, round_))
    with time_machine.travel(round_.starts_at):
        report_empty_table(first, seat_of(first, round_))


def test_someone_removed_leaves_their_table_though_they_have_rated_it(event):
    rude, *_ = make_attendees(event, 4)
    round_ = run_round(event)
    rate(rude, seat_of(rude, round_), 1)
    remove(rude)
    assert rude.pk not in current_seats(round_)


@pytest.mark.parametrize("closed", [True, False])
def test_a_round_that_ends_first_leaves_nobody_finding_another_table(event, closed):
    make_attendees(event, 4)
    round_ = run_round(event)
    late = make_attendee(event)
    if closed:
        rounds.close(round_)
    with time_machine.travel(round_.ends_at + timedelta(seconds=1)):
        run_pending()
        assert current_state(late)["seat"]["reason"]["code"] == "too_late"


def test_mentees_keep_their_table_when_their_mentor_leaves(event):
    leaver, _stayer = make_mentor(event, 2), make_mentor(event, 2)
    make_attendees(event, 4)
    round_ = run_round(event, format="mentors")
    before = current_seats(round_)
    set_presence(leaver, AWAY)
    run_pending()
    del before[leaver.pk]
    assert current_seats(round_) == before


def test_a_mentor_takes_as_many_as_they_offered(event):
    make_mentor(event, 9), make_mentor(event, 1)
    make_attendees(event, 10)
    assert sorted(map(len, tables_of(run_round(event, format="mentors")).values())) == [2, 10]


def test_a_draft_whose_mentor_was_replaced_is_repaired(event):
    make_tables(event, 4, 4)
    leaver = make_mentor(event, 2)
    make_attendees(event, 2)
    round_ = draft_round(event, format="mentors")
    set_presence(leaver, AWAY)
    stand_in = make_mentor(event, 2)
    change_tables(event, range(1, 3), seats=3)
    run_pending()
    assert len(table_mates(stand_in, round_)) == 2


def test_a_repair_that_cannot_hold_fails_and_frees_the_worker(event, monkeypatch):
    make_attendees(event, 4)
    run_round(event)
    make_attendee(event)
    monkeypatch.setattr(seating.Hall, "allows", lambda hall, seated: False)
    run_pending()
    assert "kept changing" in Job.objects.get(state=Job.State.FAILED).error


def test_a_stream_of_latecomers_does_not_make_a_repair_start_again(event, monkeypatch):
    make_attendees(event, 8)
    round_ = run_round(event)
    arrivals, solved, repair = [make_attendee(event)], [], seating.solver.repair

    def while_another_arrives(problem):
        solved.append(len(current_seats(round_)))
        if len(arrivals) < 3:
            arrivals.append(make_attendee(event))
        return repair(problem)

    monkeypatch.setattr(seating.solver, "repair", while_another_arrives)
    run_pending()
    assert solved == [8, 9, 10]


def test_being_seated_at_random_goes_with_the_table():
    event = make_event(random_share=25)
    make_attendees(event, 80)
    round_ = run_round(event)
    control = set(round_.seats.filter(at_random=True).values_list("table", flat=True))
    make_attendees(event, 2)
    for seat in round_.seats.filter(table=min(control))[:3]:
        set_presence(seat.attendee, AWAY)
    run_pending()
    arms = round_.seats.exclude(table=None).values_list("table", "at_random")
    assert all(at_random == (table in control) for table, at_random in arms)
