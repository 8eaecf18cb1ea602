import json
from dataclasses import replace

import numpy as np
import pytest

from matching.engine.learning.history import is_held_out
from matching.engine.learning.model import PERSON_WIDTH, Model
from matching.engine.learning.parameters import Parameters
from matching.engine.learning.people import stored_offsets
from matching.engine.learning.training import train
from tests.matching.engine.learning.rooms import Room


def fit(evidence, previous=None, seed=0):
    return train(evidence, previous, None, seed)


def regressor_of(trained):
    return Parameters.of(trained.model).regressor


@pytest.mark.parametrize("tables", [30, 17, 60], ids=["fours", "sevens and eights", "pairs"])
def test_feedback_finds_better_partners_than_reports_alone(tables):
    room = Room()
    trained = fit(room.meet(8, tables=tables))
    assert room.lift(room.scores(trained)) > room.lift(room.scores()) + 0.08


@pytest.mark.parametrize("rounds", [0, 2])
def test_no_ratings_leave_the_reports_in_charge(rounds):
    room = Room()
    if rounds:
        room.meet(rounds, lambda *_: (None, 0))
    trained = fit(room.evidence)
    assert (trained.ratings, trained.error, trained.previous_error) == (0, None, None)
    assert room.scores(trained) == pytest.approx(room.scores(), abs=1e-5)


@pytest.mark.parametrize("ticks", [0, 1])
def test_identical_ratings_still_seat_by_reports(ticks):
    room = Room()
    trained = fit(room.meet(3, lambda *_: (5, ticks)))
    assert regressor_of(trained).terms == []
    assert room.lift(room.scores(trained)) > 0.7 * room.lift(room.scores())


def test_one_random_rater_changes_little():
    honest, room = Room(), Room()

    def answer(person, mates):
        return (room.rng.integers(1, 6), 0.5) if person == 7 else room.by_interest(person, mates)

    expected = honest.lift(honest.scores(fit(honest.meet(5))))
    assert room.lift(room.scores(fit(room.meet(5, answer)))) > 0.8 * expected


def test_a_single_rating_is_enough_to_train_on():
    room = Room(people=4)
    trained = fit(room.meet(1, lambda person, _: (4 if person == 0 else None, 0)))
    assert trained.ratings == 1
    assert np.isfinite(room.scores(trained)).all()


def test_interests_are_trusted_only_when_they_predict_ratings():
    room = Room(people=240)
    assert regressor_of(fit(room.meet(6))).trust > 2

    def by_mood(*_):
        mood = room.rng.random()
        return 1 + 4 * mood, mood

    assert regressor_of(fit(room.meet(6, by_mood))).trust < 1


def test_mentors_are_spread_out():
    room = Room(people=240)

    def answer(person, mates):
        rating, ticks = room.by_interest(person, mates)
        return rating + (room.mentors[mates].any() and not room.mentors[person]), ticks

    trained = fit(room.meet(2, answer))
    assert regressor_of(trained).terms == [("not role mentor", "is role mentor")]
    assert room.mentors[room.favourites(room.scores(trained))[room.mentors]].mean() < 0.02


def test_sliders_count_when_ratings_follow_them():
    room = Room()
    years = room.evidence.sliders[:, 1]
    trained = fit(
        room.meet(4, lambda person, mates: (3 + 3 * years[person] * years[mates].mean(), 0))
    )
    partners = room.favourites(room.scores(trained))
    assert np.corrcoef(years, years[partners].mean(axis=1))[0, 1] > 0.6


def test_cards_that_mean_nothing_get_no_weight():
    assert regressor_of(fit(Room().meet(6))).terms == []


def test_leniency_and_appeal_are_told_apart():
    room = Room()
    leniency, appeal = room.rng.normal(0, 0.6, (2, room.size))

    def answer(person, mates):
        return 3 + leniency[person] + appeal[mates].mean(), 0.4 + 0.3 * appeal[mates]

    found = stored_offsets(fit(room.meet(8, answer, tables=60)).people, room.size)
    assert np.corrcoef([leniency, appeal], found).diagonal(2).min() > 0.85


def test_a_model_is_promoted_only_when_no_worse_on_held_out_ratings():
    evidence = Room().meet(5)
    good = fit(evidence).model
    parameters = Parameters.of(good)
    bad = replace(parameters, regressor=replace(parameters.regressor, base=1.0)).to_model()
    assert fit(evidence, bad).is_no_worse

    ratings = evidence.meetings.rating
    held_out = is_held_out(evidence.meetings.seat)
    spoiled = replace(evidence.meetings, rating=np.where(held_out, ratings, 5))
    assert not fit(replace(evidence, meetings=spoiled), good).is_no_worse


def test_the_same_seed_gives_the_same_result():
    evidence = Room(people=40).meet(2)
    first, again, other = (fit(evidence, seed=seed).people.values for seed in (1, 1, 2))
    assert first.shape == (40, PERSON_WIDTH)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_stored_model_outlives_changes_to_topics_and_roles():
    room = Room()
    trained = fit(room.meet(3, lambda _, mates: (2 + 3 * room.mentors[mates].mean(), 0)))
    assert regressor_of(trained).terms
    stored = Model(trained.model.arrays, json.loads(json.dumps(trained.model.settings)))
    before = room.evidence
    room.evidence = replace(
        before,
        areas=before.areas[:7],
        likelihood=before.likelihood[:, :7],
        pinned=before.pinned[:, :7],
        role_names=("a", "b", "c"),
        sliders=before.sliders[:, :0],
    )
    assert room.lift(room.scores(replace(trained, model=stored))) > 0
    assert train(room.evidence, stored, trained.people, 0).previous_error > 0
