"""Algorithm 1 of the SEREN poster: each table is the best of a few random samples."""

import numpy as np

from matching.engine.problem import NO_SEAT, Array, Plan, Problem
from matching.engine.solver.first_plan import guests_and_chairs, make_lawful
from matching.engine.solver.sizes import table_sizes


def algorithm_one(problem: Problem, samples: int = 100) -> Plan:
    """Pick someone at random, sample sets of table-mates, keep the best group, and go on.

    Like the poster, it knows nothing of soft rules or bonuses. The hard rules are enforced on its
    result afterwards.
    """
    rng = np.random.default_rng(problem.seed)
    waiting, chairs = guests_and_chairs(problem, table_sizes(problem), rng)
    waiting = rng.permutation(waiting)
    plan = problem.fixed.copy()
    for table, count in zip(*np.unique(chairs, return_counts=True), strict=True):
        seated = np.flatnonzero(plan == table)
        if not len(seated):
            seated, waiting, count = waiting[:1], waiting[1:], count - 1
        places = _sample_sets(len(waiting), count, samples, rng)
        groups = np.hstack([np.tile(seated, (samples, 1)), waiting[places]])
        best = _group_scores(problem, groups).argmax()
        plan[groups[best]] = table
        waiting = np.delete(waiting, places[best])
    return make_lawful(problem, plan) if (plan != NO_SEAT).any() else plan


def _sample_sets(choices: int, size: int, samples: int, rng: np.random.Generator) -> Array:
    """Sets of distinct numbers below `choices`, by Floyd's method."""
    sets = np.empty((samples, size), dtype=np.int64)
    for column, top in enumerate(range(choices - size, choices)):
        drawn = rng.integers(top + 1, size=samples)
        sets[:, column] = np.where((sets[:, :column] == drawn[:, None]).any(axis=1), top, drawn)
    return sets


def _group_scores(problem: Problem, groups: Array) -> Array:
    left, right = problem.left[groups], problem.right[groups]
    with_selves = np.einsum("gf,gf->g", left.sum(axis=1), right.sum(axis=1))
    return with_selves - np.einsum("gpf,gpf->g", left, right)
