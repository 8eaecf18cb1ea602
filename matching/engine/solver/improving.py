"""Improve a lawful plan: as one block if it is small, and otherwise block by block."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from matching.engine.problem import NO_SEAT, Array, Plan, Problem
from matching.engine.solver.annealing import anneal, best_partners, score
from matching.engine.solver.block import Pairs
from matching.engine.solver.threads import in_parallel, single_threaded_blas
from matching.engine.solver.untangling import penalty, untangle
from matching.engine.tables import head_counts

Progress = Callable[[float], object]

ONE_BLOCK_UP_TO = 2400
BLOCK_PEOPLE = 800
# The share of the moves for each pass over a large event. Early passes only sort people roughly.
PASSES = (0.1, 0.1, 0.15, 0.25, 0.4)
# In a small room the rules wall plans off from each other, so many short runs beat two long ones.
SMALL_ROOM, RUNS_IN_SMALL_ROOM = 48, 8
UNTANGLING_SHARE = 0.25
TASTES = 32


def default_effort(people: int) -> int:
    if people > ONE_BLOCK_UP_TO:
        return 5000 * people
    return min(20_000 + 600 * people**2, 25_000 * people, 16_000_000)


def improve(
    problem: Problem,
    plan: Plan,
    tables: Array,
    free: Array,
    effort: int,
    rng: np.random.Generator,
    progress: Progress | None = None,
) -> Plan:
    """Swap free people among these tables, to lower the penalties and then to raise the score."""
    if not len(tables):
        return plan
    pairs = Pairs(problem)
    counts = head_counts(plan, len(problem.capacities))
    people = counts[tables].sum()
    plan = plan.copy()
    with single_threaded_blas():
        if people <= ONE_BLOCK_UP_TO:
            runs = RUNS_IN_SMALL_ROOM if people <= SMALL_ROOM else 2
            waiting = np.flatnonzero(free & (plan == NO_SEAT))
            waiting = waiting[np.argsort(-problem.priority[waiting], kind="stable")][:BLOCK_PEOPLE]
            chosen = np.append(np.flatnonzero(np.isin(plan, tables)), waiting)
            plan[chosen] = _improve_block(pairs, plan, free, effort, runs, chosen, rng)
            return plan
        tastes = _tastes(problem, rng)
        job = partial(_improve_block, pairs, plan, free)
        done = 0.0
        for number, share in enumerate(PASSES):
            pieces = -(-people // BLOCK_PEOPLE)
            if number == 0:
                groups = np.array_split(tables, pieces)
            else:
                groups = _similar_tables(tables, _table_means(tastes, plan, counts), pieces, rng)
            blocks = [np.flatnonzero(np.isin(plan, group)) for group in groups]
            results = in_parallel(
                partial(job, int(effort * share / pieces), 1), blocks, rng.spawn(pieces)
            )
            for chosen, seating in zip(blocks, results, strict=True):
                plan[chosen] = seating
                done += share / pieces
                if progress:
                    progress(min(done, 1.0))
    return plan


def _improve_block(
    pairs: Pairs,
    plan: Plan,
    free: Array,
    effort: int,
    runs: int,
    people: Array,
    rng: np.random.Generator,
) -> Plan:
    """New tables for these people, from the best of some independent runs."""
    old = plan[people]
    tables = np.unique(old[old != NO_SEAT])
    start = np.where(old == NO_SEAT, NO_SEAT, np.searchsorted(tables, old))
    block = pairs.block(people, tables, free)
    partners = best_partners(block, rng)

    def run(stream: np.random.Generator) -> Plan:
        untangled = untangle(block, start, int(effort / runs * UNTANGLING_SHARE), stream)
        return anneal(block, partners, untangled, effort // runs, stream)

    results = in_parallel(run, rng.spawn(runs)) if runs > 1 else [run(rng)]
    best = min(results, key=lambda result: (penalty(block, result), -score(block, result)))
    return np.where(best == NO_SEAT, NO_SEAT, tables[best])


def _tastes(problem: Problem, rng: np.random.Generator) -> Array:
    """Coordinates in which people who score well together lie close.

    They are the leading eigenvectors of the score matrix, extended from a sample of its columns.
    Negative eigenvalues stand for opposites that attract, whom a block must not part.
    """
    sample = rng.choice(problem.people, 400, replace=False)
    left, right = (
        side[sample] - side[sample].mean(axis=0) for side in (problem.left, problem.right)
    )
    values, vectors = np.linalg.eigh(left @ right.T + right @ left.T)
    leading = np.flatnonzero(values > 1e-4 * np.abs(values).max())[-TASTES:]
    axes = vectors[:, leading] / np.sqrt(values[leading])
    tastes = problem.left @ (right.T @ axes) + problem.right @ (left.T @ axes)
    return tastes - tastes.mean(axis=0)


def _table_means(tastes: Array, plan: Plan, counts: Array) -> Array:
    seated = np.flatnonzero(plan != NO_SEAT)
    shares = 1 / counts[plan[seated]]
    return csr_array((shares, (plan[seated], seated)), shape=(len(counts), len(plan))) @ tastes


def _similar_tables(
    tables: Array, means: Array, pieces: int, rng: np.random.Generator
) -> list[Array]:
    """Halve the tables again and again, each time between two clusters grown from a random cut."""
    if pieces == 1:
        return [tables]
    tables = rng.permutation(tables)
    cut = len(tables) * (pieces // 2) // pieces
    for _ in range(CUT_STEPS):
        direction = means[tables[cut:]].mean(axis=0) - means[tables[:cut]].mean(axis=0)
        tables = tables[np.argsort(means[tables] @ direction, kind="stable")]
    return [
        *_similar_tables(tables[:cut], means, pieces // 2, rng),
        *_similar_tables(tables[cut:], means, pieces - pieces // 2, rng),
    ]


CUT_STEPS = 4
