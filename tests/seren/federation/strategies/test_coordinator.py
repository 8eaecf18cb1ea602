from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from seren.federation.strategies.coordinator import Coordinator
from seren.federation.strategies.plan import Plan, Update

PLAN = Plan(shared=("w",), base=("w",), rounds=3, longest_step=10)
START = {"w": np.zeros(2, np.float32), "head": np.zeros(1, np.float32)}


def update(*values, samples=1):
    return Update({"w": np.float32(values)}, samples)


def test_updates_are_weighted_by_their_sample_counts():
    coordinator = Coordinator(PLAN, START)
    assert coordinator.aggregate({"a": update(4, 0), "b": update(0, 4, samples=3)}) == {}
    assert coordinator.result()["w"].tolist() == [1, 3]


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (Update(START, 1), "names"),
        (update(1, 2, 3), "shape (3,)"),
        (Update({"w": np.zeros(2)}, 1), "float64"),
        (update(np.nan, 0), "NaN"),
        (update(np.inf, 0), "infinity"),
        (update(11, 0), "norm of 11"),
        (update(3e38, 3e38), "norm"),
        (update(1, 1, samples=10**6), "sample count"),
        (update(1, 1, samples=0), "sample count"),
        (update(1, 1, samples=2.5), "sample count"),
        (replace(update(1, 1), metrics={"loss": np.nan}), "metrics"),
    ],
)
def test_a_bad_update_is_rejected_with_its_reason_and_the_round_goes_on(bad, reason):
    coordinator = Coordinator(PLAN, START)
    faults = coordinator.aggregate({"good": update(1, 2), "bad": bad})
    assert list(faults) == ["bad"]
    assert reason in faults["bad"]
    assert coordinator.shared["w"].tolist() == [1, 2]


def test_momentum_and_averaging_pass_over_a_round_without_updates():
    coordinator = Coordinator(replace(PLAN, momentum=0.5, averaged_rounds=2), START)
    for updates in ({"a": update(2, 0)}, {}, {"a": update(2, 0)}):
        coordinator.aggregate(updates)
    assert coordinator.shared["w"].tolist() == [3, 0]
    assert coordinator.result()["w"].tolist() == [2.5, 0]


def test_each_round_asks_a_fair_sample():
    coordinator = Coordinator(replace(PLAN, sampled_share=0.5), START, seed=0)
    rounds = [coordinator.sample("abcde") for _ in range(200)]
    assert {len(set(asked)) for asked in rounds} == {3}
    assert min(Counter(name for asked in rounds for name in asked).values()) > 100
