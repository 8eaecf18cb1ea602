from dataclasses import replace

import numpy as np
import pytest

from seren.federation.strategies.member import Member
from seren.federation.strategies.plan import Plan
from seren.federation.strategies.simulation import federate

PLAN = Plan(("base", "head"), ("base",), rounds=30, longest_step=100, private=False)


class Point:
    """Learns a point. Its rows suggest `seen`, and its held-out rows say `true`."""

    start = {"base": np.zeros(1, np.float32), "head": np.zeros(1, np.float32)}

    def __init__(self, seen, true, rows=10):
        self.seen, self.true = dict(zip(self.start, np.float32(seen), strict=True)), true
        self.rows = self.people = rows

    def train(self, weights):
        return {name: (array + self.seen[name]) / 2 for name, array in weights.items()}

    def fit(self, weights, frozen):
        return {n: a if n in frozen else np.float32([self.seen[n]]) for n, a in weights.items()}

    def loss(self, weights):
        return float(np.square(point(weights) - self.true).sum())


def point(weights):
    return np.concatenate([weights["base"], weights["head"]])


def test_each_member_keeps_what_suits_it():
    outcomes = federate(
        [
            Point(seen=(4, 4), true=(0, 0)),
            Point(seen=(-4, 4), true=(0, 4)),
            Point(seen=(4, -4), true=(4, -4)),
            Point(seen=(-4, -4), true=(-2, -2)),
        ],
        PLAN,
        seed=0,
    )
    assert [outcome.kept for outcome in outcomes][1:] == ["fedper", "local", "apfl"]
    assert outcomes[0].alpha == 0
    for outcome, kept in zip(outcomes, [(0, 0), (0, 4), (4, -4), (-2, -2)], strict=True):
        assert point(outcome.weights) == pytest.approx(kept, abs=0.5)
        assert outcome.losses[outcome.kept] <= outcome.losses["local"]


def test_a_member_goes_back_to_its_best_round():
    (outcome,) = federate([Point((8, 8), true=(6, 6))], replace(PLAN, stops_early=True), seed=0)
    assert point(outcome.models["fedavg"]).tolist() == [6, 6]


def test_fedpers_head_is_not_sent_and_a_long_step_is_shortened():
    learner = Point(seen=(900, 900), true=(0, 0))
    sent = Member(learner, PLAN, None).respond(PLAN.opening(learner.start))
    assert set(sent.arrays) == {"base", "head", "fedper/base"}
    assert np.linalg.norm(list(sent.arrays.values())) == pytest.approx(100)


def test_a_member_that_wants_noise_refuses_a_plan_without_it():
    with pytest.raises(ValueError, match="noise"):
        Member(Point((0, 0), (0, 0)), PLAN, ledger=object())


def test_a_member_refuses_a_model_that_does_not_fit():
    shared = PLAN.opening(Point.start) | {"base": np.float32([np.nan])}
    with pytest.raises(ValueError, match="NaN"):
        Member(Point((0, 0), (0, 0)), PLAN, None).respond(shared)
