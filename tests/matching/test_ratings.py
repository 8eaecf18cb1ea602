import pytest

from matching.evidence import load_crowd
from matching.hall import load_hall
from matching.models import Presence
from matching.presence import describe_presence, ready_ids, set_presence
from matching.ratings import rate
from privacy.models import Belief
from seren.core.events.cards import update_profile
from seren.core.jobs.running import run_pending
from tests.support.factories import draft_round, make_attendees, make_event, run_round, seat_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def table():
    event = make_event()
    people = make_attendees(event, 4)
    return run_round(event), people


def test_someone_marked_absent_has_neither_met_nor_been_rated_and_is_asked(table):
    round_, (missing, *came) = table
    for person in came:
        rate(person, seat_of(person, round_), 4, absent=[missing.pk])

    assert load_crowd(round_.event).evidence.meetings.person.tolist() == [1, 2, 3]
    assert describe_presence(missing)["state"] == "asked"
    assert missing.pk not in ready_ids(round_.event)
    set_presence(missing, Presence.State.HERE)
    hall = load_hall(draft_round(round_.event), {}, ready_ids(round_.event))
    assert sorted(hall.problem.met.tolist()) == [[1, 2], [1, 3], [2, 3]]


def test_one_voice_against_the_rest_makes_nobody_absent(table):
    round_, (accused, accuser, witness, _silent) = table
    rate(accuser, seat_of(accuser, round_), 2, absent=[accused.pk])
    rate(witness, seat_of(witness, round_), 4)
    assert not seat_of(accused, round_).absent
    assert describe_presence(accused)["state"] == "here"


def test_ratings_and_ticks_reach_the_engine_as_last_edited(table):
    round_, (a, b, c, _d) = table
    rate(a, seat_of(a, round_), 2, keep_in_touch=[b.pk])
    rate(a, seat_of(a, round_), 5, keep_in_touch=[c.pk])
    meetings = load_crowd(round_.event).evidence.meetings
    assert meetings.rating.tolist() == [5, 0, 0, 0]
    assert meetings.ticks.tolist() == [[0, 2]]


def test_many_ratings_make_one_model_version_and_a_belief_for_each_person(table):
    round_, people = table
    for person in people:
        rate(person, seat_of(person, round_), 4)
    run_pending(include_delayed=True)
    [model] = round_.event.artifacts.all()
    assert (model.version, model.examples, model.promoted) == (1, 4, True)
    assert Belief.objects.count() == 4


def test_a_new_pin_makes_only_that_persons_belief_stale(table):
    round_, people = table
    before = load_crowd(round_.event).bases
    update_profile(people[1], {"pins": [round_.event.topics.first().pk]})
    after = load_crowd(round_.event).bases
    assert [a == b for a, b in zip(before, after, strict=True)] == [True, False, True, True]


def test_a_queued_rating_is_kept_though_it_marks_someone_who_has_since_left(table):
    round_, (rater, ticked, missing, _stayer) = table
    for person in (ticked, missing):
        set_presence(person, Presence.State.AWAY)
    rate(rater, seat_of(rater, round_), 5, keep_in_touch=[ticked.pk], absent=[missing.pk])
    assert seat_of(rater, round_).rating.value == 5
