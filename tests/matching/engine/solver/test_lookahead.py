from itertools import combinations

import numpy as np
import pytest

from matching.engine.problem import NO_SEAT
from matching.engine.solver import plan_ahead, solve
from matching.engine.tables import table_mates
from matching.engine.violations import violations
from tests.matching.engine.solver.rooms import room


def repeats_over(attendance, size, **rules):
    """Run an event as it happens: new scores each round, and the stored future handed back."""
    everyone = max(max(present) for present in attendance) + 1
    future, met, repeats = np.empty((0, everyone)), set(), 0
    for number, present in enumerate(map(np.array, attendance)):
        known = [
            (i, j)
            for i, j in combinations(range(len(present)), 2)
            if (present[i], present[j]) in met
        ]
        problem = room(
            len(present),
            size,
            met=known,
            future=future[:, present],
            rounds_left=len(attendance) - number,
            seed=number,
            **rules,
        )
        plan, *later = plan_ahead(problem)
        assert NO_SEAT not in plan
        assert not any(violation.hard for violation in violations(problem, plan))
        future = np.full((len(later), everyone), NO_SEAT)
        future[:, present] = np.reshape(later, (len(later), len(present)))
        pairs = set(map(tuple, present[table_mates(plan)].tolist()))
        repeats += len(pairs & met)
        met |= pairs
    return repeats


@pytest.mark.parametrize(("people", "size", "rounds"), [(15, 3, 7), (16, 4, 5), (10, 2, 9)])
def test_everyone_meets_everyone_exactly_once(people, size, rounds):
    assert repeats_over([range(people)] * rounds, size) == 0


def test_hosts_meet_every_guest_once():
    assert repeats_over([range(16)] * 4, 4, fixed=[0, 1, 2, 3] + [-1] * 12) == 0


def test_blocks_are_planned_around():
    assert repeats_over([range(15)] * 6, 3, forbidden=[(0, 1), (2, 3)]) == 0


def test_people_may_come_and_go():
    attendance = [range(15)] * 2 + [range(1, 15)] + [range(1, 16)] * 3

    assert repeats_over(attendance, 3) == 0


@pytest.mark.parametrize(("people", "rounds"), [(24, 3), (200, 6)])
def test_a_room_with_slack_loses_nothing(people, rounds):
    problem = room(people, 4, rounds_left=rounds, effort=50_000)

    assert np.array_equal(plan_ahead(problem)[0], solve(problem))
