"""Properties that hold for every room, however odd its rules."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matching.engine.problem import NO_SEAT, Problem
from matching.engine.solver import algorithm_one, plan_ahead, repair, solve
from matching.engine.tables import head_counts, open_floor
from matching.engine.violations import violations, why_unseated

seeds = st.integers(0, 2**32)
quick = settings(max_examples=80, deadline=None, derandomize=True)


def odd_room(seed):
    rng = np.random.default_rng(seed)
    people, size = int(rng.integers(0, 22)), int(rng.integers(2, 7))
    capacities = rng.integers(0, 8, rng.integers(0, 8))
    if rng.random() < 0.4:
        capacities = open_floor(people, size)
    tables = len(capacities)

    def pairs():
        return rng.integers(max(people, 1), size=(rng.integers(2 * people + 1), 2))

    def some_tables(share):
        return np.where(rng.random(people) < share, rng.integers(-1, tables, people), NO_SEAT)

    rules = {
        "forbidden": pairs(),
        "met": pairs(),
        "languages": rng.choice([0, 1, 1, 1, 2, 3, 4, 6, 2**63], people).astype(np.uint64),
        "organisations": rng.integers(-1, 4, people),
        "newcomers": rng.random(people) < 0.6,
        "needs_step_free": rng.random(people) < 0.2,
        "step_free": rng.random(tables) < 0.5,
        "fixed": some_tables(0.2),
        "priority": rng.integers(0, 3, people),
        "start": some_tables(0.9),
        "movable": rng.random(people) < 0.2,
    }
    return Problem(
        people=people,
        table_size=size,
        capacities=capacities,
        left=rng.normal(size=(people, 3)),
        right=rng.normal(size=(people, 3)),
        seed=seed,
        effort=4000,
        rounds_left=3,
        **{name: rule for name, rule in rules.items() if rng.random() < 0.6},
    )


def lawful(problem, plan):
    return not any(violation.hard for violation in violations(problem, plan))


def with_seats(plan, people, table):
    plan = plan.copy()
    plan[list(people)] = table
    return plan


def draft(problem):
    return plan_ahead(problem)[0]


@pytest.mark.parametrize("method", [solve, repair, algorithm_one, draft])
@quick
@given(seed=seeds)
def test_no_hard_rule_is_broken_and_no_obvious_seat_is_missed(method, seed):
    problem = odd_room(seed)
    plan = method(problem)

    assert lawful(problem, plan)
    waiting = np.flatnonzero(plan == NO_SEAT).tolist()
    assert sorted(why_unseated(problem, plan)) == waiting
    counts = head_counts(plan, len(problem.capacities))
    for table in np.flatnonzero(counts < problem.limits):
        if counts[table] or table not in problem.fixed:
            for people in combinations(waiting, 1 if counts[table] else 2):
                assert not lawful(problem, with_seats(plan, people, table))


@quick
@given(seed=seeds)
def test_nobody_waits_who_could_take_the_seat_of_a_lower_priority(seed):
    problem = odd_room(seed)
    plan = solve(problem)

    for waiting in np.flatnonzero(plan == NO_SEAT):
        lower = (problem.priority < problem.priority[waiting]) & (problem.fixed == NO_SEAT)
        for seated in np.flatnonzero(lower & (plan != NO_SEAT)):
            traded = with_seats(with_seats(plan, [waiting], plan[seated]), [seated], NO_SEAT)
            assert not lawful(problem, traded)


@quick
@given(seed=seeds)
def test_repair_leaves_a_sound_plan_alone(seed):
    problem = odd_room(seed)
    plan = solve(problem)

    mended = repair(replace(problem, start=plan))

    assert (mended != NO_SEAT).sum() > (plan != NO_SEAT).sum() or mended.tolist() == plan.tolist()


@settings(quick, max_examples=15)
@given(seed=seeds)
def test_the_same_seed_gives_the_same_tables(seed):
    assert np.array_equal(plan_ahead(odd_room(seed)), plan_ahead(odd_room(seed)))
