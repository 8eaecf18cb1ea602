import json
from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.noisy_crowd import Truth
from seren.insights.synthesis.crowd import FittedCrowd, fit_reports
from seren.insights.synthesis.crowd_audiences import Audiences
from seren.insights.synthesis.crowd_people import draw_people

TOPICS = 24
AREAS = np.arange(TOPICS) // 4


def truth_of(people):
    return Truth(list(map(str, range(TOPICS))), AREAS, people)


def skewed(seed, people):
    rng = np.random.default_rng(seed)
    weights = np.exp(rng.normal(0, 0.8, TOPICS))
    keys = rng.exponential(size=(people, TOPICS)) / weights
    return truth_of(keys.argsort(axis=1)[:, :3].tolist())


def drawn(truth, crowd):
    return truth.matrix(draw_people(crowd, truth.picks, np.random.default_rng(0)))


def test_reports_alone_give_the_shares_far_better_than_a_uniform_guess():
    truth = skewed(0, 2000)
    real = truth.matrix(truth.people).mean(axis=0)
    error = abs(drawn(truth, truth.fit(4, 0, 0)).mean(axis=0) - real).mean()
    assert error < abs(real - real.mean()).mean() / 3


def test_intervals_hold_about_as_often_as_they_claim_and_widen_without_the_picks():
    held = []
    for seed in range(8):
        truth = skewed(seed, 600)
        crowd, real = truth.fit(4, seed % 2, seed), truth.matrix(truth.people)
        told = Audiences(crowd, 3)
        for topics in [[t] for t in range(TOPICS)] + [[t, t + 7, t + 14] for t in range(8)]:
            _size, low, high = told.of(topics)
            held.append(low <= real[:, topics].any(axis=1).sum() <= high)
    assert 0.9 <= np.mean(held) < 1
    unsure = Audiences(crowd, None).of(topics)
    assert unsure.low < low < high < unsure.high


def test_one_pin_each_teaches_which_topics_go_together():
    truth = truth_of([[t, t + 12] for t in range(12)] * 80)
    together = [
        np.mean([row[:12].tolist() == row[12:].tolist() for row in drawn(truth, crowd)])
        for crowd in (truth.fit(4, 0, 0), truth.fit(4, 1, 0))
    ]
    assert together[0] < 0.1 < 0.3 < together[1]


def test_it_leaves_no_mark_which_rare_pins_one_person_held_together():
    def fit(*unusual):
        common = [[0, 1], [2, 5], [9]] * 30
        pinned = truth_of([]).matrix([*common, *unusual])
        flat = np.ones(pinned.shape, np.float32)
        return fit_reports(AREAS, flat, pinned, 10, np.random.default_rng(0))

    one, other = fit([12, 16, 20], [13, 17, 21]), fit([12, 17, 20], [13, 16, 21])
    assert np.allclose(one.lifts, other.lifts, rtol=1e-3)
    assert np.allclose(one.holders(3), other.holders(3), rtol=1e-3)
    assert one.pins[12] == one.pins[14] > 0


@pytest.fixture(scope="module")
def small_crowd():
    crowd = skewed(3, 45).fit(4, 1, 0)
    return FittedCrowd.from_json(json.loads(json.dumps(crowd.to_json())))


def test_a_few_people_beside_a_crowd_are_replaced_by_a_fixed_number():
    for few in (1, 3):
        crowd = truth_of([[0, 1, 2]] * 60 + [[20, 21, 22]] * few).fit(4, 3, 0)
        holders = crowd.holders(3)
        assert np.allclose(holders[:, 3:], 5 / 21)
        assert holders[:, :3].min() >= 60


@settings(max_examples=15, derandomize=True, deadline=None)
@given(picks=st.floats(1, 8))
def test_people_have_distinct_topics_in_the_fitted_numbers(small_crowd, picks):
    people = draw_people(small_crowd, picks, np.random.default_rng(0))
    assert len(people) == 45
    assert all(1 <= len(own) == len(set(own)) <= 8 for own in people)
    assert sum(map(len, people)) == round(45 * picks)
    others = draw_people(small_crowd, picks, np.random.default_rng(1))
    assert Counter(np.concatenate(people)) == Counter(np.concatenate(others))


@pytest.mark.parametrize(("topics", "pins"), [(1, 0), (1, 1), (2, 2), (9, 8)])
def test_tiny_trees_and_people_who_pin_everything(topics, pins):
    people = [Random(n).sample(range(topics), min(topics, 8)) for n in range(10)]
    crowd = Truth(["x"] * topics, np.zeros(topics, int), people).fit(4, pins, 0)
    assert {len(own) for own in draw_people(crowd, 8, np.random.default_rng(0))} == {len(people[0])}
    assert Audiences(crowd, None).of(range(topics)).size == 10
