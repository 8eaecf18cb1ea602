import os
import threading
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest
import rustworkx

from matching.engine.problem import NO_SEAT, Problem
from matching.engine.solver import algorithm_one, repair, solve
from matching.engine.tables import table_mates, together
from matching.engine.violations import Kind, Reason, violations, why_unseated
from tests.matching.engine.solver.rooms import room, sizes


def kinds(problem, plan):
    return [violation.kind for violation in violations(problem, plan)]


def total(problem, plan):
    """The sum over people of their mean score with their table-mates."""
    scores = problem.left @ problem.right.T + problem.right @ problem.left.T
    mates = (plan[:, None] == plan) & ~np.eye(len(plan), dtype=bool)
    return ((scores * mates).sum(axis=1) / mates.sum(axis=1)).sum()


@pytest.mark.parametrize("method", [solve, algorithm_one])
@pytest.mark.parametrize(
    ("people", "size", "expected"),
    [
        (7, 2, [2, 2, 3]),
        (0, 3, []),
        (1, 3, []),
        (2, 3, [2]),
        (4, 3, [4]),
        (5, 3, [2, 3]),
        (10, 3, [3, 3, 4]),
        (11, 3, [2, 3, 3, 3]),
        (13, 10, [6, 7]),
        (21, 10, [10, 11]),
    ],
)
def test_tables_are_as_even_as_the_head_count_allows(method, people, size, expected):
    assert sizes(method(room(people, size))) == expected


def test_real_chairs_are_filled_to_one_over_when_they_are_short():
    assert sizes(solve(room(12, 3, capacities=[8, 2, 1, 8]))) == [2, 4, 4]


def test_everyone_sits_out_once():
    sat_out = np.zeros(9)
    for seed in range(9):
        sat_out += solve(room(9, 2, capacities=[2] * 4, priority=sat_out, seed=seed)) == NO_SEAT

    assert sat_out.tolist() == [1] * 9


def test_repeats_come_only_when_nothing_else_is_left():
    met, found = [], []
    for _ in range(4):
        problem = room(4, 2, met=met)
        plan = solve(problem)
        found.append(kinds(problem, plan))
        met += table_mates(plan).tolist()

    assert found == [[], [], [], [Kind.REPEAT] * 2]


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_someone_blocked_by_all_waits_and_no_blocker_is_named(size):
    problem = room(6, size, forbidden=[(other, 5) for other in range(5)])

    assert why_unseated(problem, solve(problem)) == {5: Reason.OTHER_RULES}


def test_two_who_are_kept_from_a_third_may_meet():
    plan = solve(room(4, 2, forbidden=[(0, 1), (0, 2)]))

    assert table_mates(plan).tolist() in ([[0, 3], [1, 2]], [[1, 2], [0, 3]])


def test_soft_rules_outrank_any_bonus():
    colleagues = list(combinations(range(3), 2))
    problem = room(
        6, 2, organisations=[0, 0, 0, -1, -1, -1], bonus_pairs=colleagues, bonuses=[1e9] * 3
    )

    assert kinds(problem, solve(problem)) == []


def test_soft_rules_give_way_in_order():
    problem = room(4, 2, met=[(0, 1)], organisations=[0, 1, 0, 1], newcomers=[1, 0, 0, 1])
    assert kinds(problem, solve(problem)) == [Kind.ONLY_NEWCOMERS]

    problem = replace(problem, forbidden=[(0, 3)])
    assert kinds(problem, solve(problem)) == [Kind.SAME_ORGANISATION] * 2


def test_bonuses_draw_together_and_push_apart():
    liked = table_mates(solve(room(12, 3)))[0]
    pairs = np.array([liked, (0, 11)])

    plan = solve(room(12, 3, bonus_pairs=pairs, bonuses=[-99, 99]))

    assert together(plan, pairs).tolist() == [False, True]


def test_a_language_minority_gets_a_table_of_its_own():
    problem = room(14, 4, languages=[2, 2] + [1] * 12)

    assert sizes(solve(problem)) == [2, 4, 4, 4]


def test_the_only_one_who_can_talk_to_a_guest_sits_with_them():
    plan = solve(room(13, 4, languages=[2, 3] + [1] * 11))

    assert plan[0] == plan[1] != NO_SEAT
    assert sizes(plan) == [2, 3, 4, 4]


def test_guests_go_to_the_hosts_who_speak_their_language():
    hosts = np.arange(200)
    languages = [1] * 150 + [3] * 50 + [1, 1, 1, 2] * 150
    problem = room(800, 4, capacities=[4] * 200, fixed=[*hosts, *[-1] * 600], languages=languages)

    assert sizes(solve(replace(problem, effort=0))) == [4] * 200


def test_mentees_wait_by_priority():
    problem = room(
        9, 3, capacities=[3, 3], fixed=[0, 1] + [-1] * 7, priority=[0, 0, 0, 1, 0, 1, 0, 1, 1]
    )

    assert why_unseated(problem, solve(problem)) == dict.fromkeys([2, 4, 6], Reason.NO_CHAIR)


def test_a_host_whom_nobody_joins_is_not_seated():
    problem = room(3, 3, capacities=[3, 3], fixed=[0, 1, -1])

    assert list(why_unseated(problem, solve(problem)).values()) == [Reason.NOBODY_ELSE]


@pytest.mark.parametrize("seed", range(5))
def test_uneven_tables_reach_the_optimum_of_the_mean_per_person(seed):
    problem = room(7, 3, seed=seed)
    best = max(total(problem, np.array(p)) for p in set(permutations([0, 0, 0, 1, 1, 1, 1])))

    assert total(problem, solve(problem)) == pytest.approx(best)


@pytest.mark.parametrize("size", [2, 4, 10])
def test_planted_groups_are_found(size):
    groups = np.random.default_rng(0).permutation(120) // size
    scores = (groups[:, None] == groups).astype(float)

    plan = solve(Problem.from_scores(scores, table_size=size, capacities=[size] * (120 // size)))

    assert together(groups, table_mates(plan)).all()


def test_algorithm_one_gains_with_its_samples_but_less_than_the_solver():
    problem = room(200, 4, effort=200_000)
    plans = [algorithm_one(problem, samples=1), algorithm_one(problem), solve(problem)]

    first, second, third = (total(problem, plan) for plan in plans)
    assert first < second < third


def test_a_large_event_finds_its_clusters_on_any_number_of_cores(monkeypatch):
    rng = np.random.default_rng(0)
    topics = rng.permutation(3200) // 20
    factors = np.eye(160)[topics]
    met = table_mates(rng.permutation(3200) // 4)
    problem = room(3200, 4, left=factors, right=factors, met=met, effort=2_000_000)
    heard = []

    plan = solve(problem, lambda share: heard.append((share, threading.get_ident())))
    monkeypatch.setattr(os, "cpu_count", lambda: 1)

    assert np.array_equal(solve(problem), plan)
    assert kinds(problem, plan) == []
    assert together(topics, table_mates(plan)).mean() > 0.85
    shares, threads = zip(*heard, strict=True)
    assert list(shares) == sorted(set(shares))
    assert (len(shares) > 5, shares[-1], set(threads)) == (True, 1, {threading.get_ident()})


def moved(start, plan):
    return np.flatnonzero(plan != start).tolist()


def test_a_latecomer_takes_the_best_spare_chair_and_nobody_else_moves():
    start = [*np.arange(12) // 4, NO_SEAT]

    plan = repair(room(13, 4, start=start, met=[(12, 0)], bonus_pairs=[(12, 9)], bonuses=[99]))

    assert plan.tolist() == [*start[:12], 2]


def test_a_latecomer_never_takes_a_seat_from_anyone():
    start = [0, 0, 1, 1, NO_SEAT]

    assert repair(room(5, 2, capacities=[2, 2], start=start, priority=range(5))).tolist() == start


def test_enough_latecomers_get_a_table_of_their_own():
    start = [*np.arange(12) // 4, *[NO_SEAT] * 4]

    assert repair(room(16, 4, start=start)).tolist() == [*start[:12], 3, 3, 3, 3]


def test_someone_left_alone_joins_another_table():
    start = [0, 0, 1, 1, 2]
    plan = repair(room(5, 2, start=start))

    assert (moved(start, plan), sizes(plan)) == ([4], [2, 3])


def test_two_left_alone_form_a_table():
    start = [0, 0, 1, 2]
    plan = repair(room(4, 2, start=start))

    assert (len(moved(start, plan)), sizes(plan)) == (1, [2, 2])


@pytest.mark.parametrize("blocker", [0, 1])
@pytest.mark.parametrize(("chairs", "moves"), [(4, 2), (5, 1)])
def test_the_blocker_is_the_one_who_moves(blocker, chairs, moves):
    start = np.arange(12) // 4
    problem = room(
        12, 4, capacities=[chairs] * 3, start=start, forbidden=[(0, 1)], movable=np.eye(12)[blocker]
    )

    plan = repair(problem)

    assert kinds(problem, plan) == []
    assert NO_SEAT not in plan
    assert (moved(start, plan)[0], len(moved(start, plan))) == (blocker, moves)


def test_pairs_come_close_to_the_exact_matching():
    scores = np.triu(np.random.default_rng(0).normal(size=(150, 150)), 1)
    scores += scores.T
    graph = rustworkx.PyGraph.from_adjacency_matrix(scores)
    exact = rustworkx.max_weight_matching(graph, True, lambda weight: round(weight * 1e6))

    plan = solve(Problem.from_scores(scores, table_size=2, capacities=[2] * 75))

    assert scores[tuple(table_mates(plan).T)].sum() > 0.995 * sum(scores[pair] for pair in exact)
