from random import Random

import pytest

from matching.ratings import rate
from seren.insights.closing import answer_closing_question
from seren.insights.lift import describe_arm, lift_between
from seren.insights.results import event_results
from tests.support.factories import make_attendees, make_event, run_round, seat_of, table_mates

db = pytest.mark.django_db


def rate_all(people, round_, value):
    for person in people:
        mates = [mate.pk for mate in table_mates(person, round_)]
        rate(person, seat_of(person, round_), value, keep_in_touch=mates)


@db
def test_results_of_a_round_that_everyone_rated():
    event = make_event()
    newcomers, regulars = make_attendees(event, 12, newcomer=True), make_attendees(event, 12)
    make_attendees(event, 2, here=False)
    round_ = run_round(event)
    rate_all(newcomers, round_, 5)
    rate_all(regulars, round_, 3)
    for number, person in enumerate(newcomers):
        answer_closing_question(person, "yes" if number < 9 else "no")

    results = event_results(event)
    assert results["attendance"] == {"listed": 26, "joined": 26, "checked_in": 24, "seated": 24}
    [row] = results["rounds"]
    assert (row["meetings"], row["seated"], row["rating"]["value"]) == (6, 24, 4)
    assert results["connections"]["value"] == {"at_least": 30, "at_most": 39}
    assert results["groups"]["value"] == {
        "newcomers": {"rating": 5, "connections": 3},
        "regulars": {"rating": 3, "connections": 3},
    }
    assert results["closing"]["value"] is None
    assert results["lift"] is None

    rate(regulars[0], seat_of(regulars[0], round_), 1)
    assert event_results(event) == results


@db
def test_a_few_newcomers_cannot_be_found_by_subtracting_the_regulars():
    event = make_event()
    people = make_attendees(event, 2, newcomer=True) + make_attendees(event, 14)
    rate_all(people, run_round(event), 4)
    groups = event_results(event)["groups"]
    assert groups["value"] is None
    assert "on each side" in groups["note"]


@db
def test_one_newcomers_connection_does_not_show_in_their_mean():
    event = make_event()
    newcomers, regulars = make_attendees(event, 10, newcomer=True), make_attendees(event, 14)
    round_ = run_round(event)
    rate_all([newcomers[0], *regulars], round_, 4)
    for person in newcomers[1:]:
        rate(person, seat_of(person, round_), 4)
    groups = event_results(event)["groups"]["value"]
    assert groups["newcomers"] == {"rating": 4, "connections": None}


@db
def test_lift_compares_matched_tables_with_random_ones():
    event = make_event(random_share=25)
    make_attendees(event, 120)
    for seat in run_round(event).seats.all():
        rate(seat.attendee, seat, 2 if seat.at_random else 4)
    assert event_results(event)["lift"]["value"] == {"lift": 2, "low": 2, "high": 2}


def test_the_interval_covers_the_true_lift():
    rng = Random(0)

    def arm(mean, tables):
        return describe_arm([rng.gauss(mean, 1) for _ in range(tables)])

    found = [lift_between(arm(3.53, 40), arm(3, 6)) for _ in range(400)]
    assert 0.94 <= sum(f["low"] <= 0.53 <= f["high"] for f in found) / 400 <= 0.99


@db
def test_saving_the_same_answers_again_gives_no_cover_for_one_persons_edit():
    event = make_event()
    editor, *others = people = make_attendees(event, 10)
    round_ = run_round(event)

    def answer(people, value, closing):
        rate_all(people, round_, value)
        for person in people:
            answer_closing_question(person, closing)

    answer(people, 4, "yes")
    results = event_results(event)
    answer(others, 4, "yes")
    answer([editor], 1, "no")
    assert event_results(event) == results
