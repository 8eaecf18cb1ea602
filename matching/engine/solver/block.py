"""A block: some whole tables, few enough for their people's pairs to be held as matrices."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from matching.engine.problem import NO_ORGANISATION, NO_SEAT, Array, Plan, Problem
from matching.engine.tables import head_counts

# Each penalty outweighs all that one swap can change of the next.
ONLY_NEWCOMERS = 1
SAME_ORGANISATION = 4
REPEAT = 256
FORBIDDEN = 2**24

NOBODY = -1


class Block(NamedTuple):
    """People and tables are numbered afresh within it."""

    scores: Array
    penalties: Array
    languages: Array
    newcomers: Array
    needs_step_free: Array
    priority: Array
    free: Array
    step_free: Array
    limits: Array


class Seats(NamedTuple):
    plan: Array
    members: Array
    """Each table's people, followed by at least one NOBODY."""
    counts: Array


class Pairs:
    """Serves the scores and penalties among any few people, with no matrix for them all."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._bonuses = self._sparse(problem.bonus_pairs, problem.bonuses, np.float32)
        self._met = self._sparse(problem.met, REPEAT, np.int32)
        self._forbidden = self._sparse(problem.forbidden, True, np.bool_)

    def scores(self, people: Array) -> Array:
        """Scores less each person's mean, which no seating can change, with a zero diagonal."""
        left, right = self.problem.left[people], self.problem.right[people]
        scores = (left - left.mean(axis=0)) @ (right - right.mean(axis=0)).T
        bonuses = self._bonuses[people][:, people].tocoo()
        scores = scores + scores.T
        scores[bonuses.coords] += bonuses.data
        np.fill_diagonal(scores, 0)
        return scores

    def penalties(self, people: Array) -> Array:
        penalties = self._met[people][:, people].toarray()
        labels = self.problem.organisations[people]
        if (labels != NO_ORGANISATION).any():
            colleagues = (labels[:, None] == labels) & (labels != NO_ORGANISATION)
            np.add(penalties, SAME_ORGANISATION, out=penalties, where=colleagues)
        penalties[self._forbidden[people][:, people].nonzero()] = FORBIDDEN
        np.fill_diagonal(penalties, 0)
        return penalties

    def block(self, people: Array, tables: Array, free: Array) -> Block:
        problem = self.problem
        return Block(
            scores=self.scores(people),
            penalties=self.penalties(people),
            languages=problem.languages[people],
            newcomers=problem.newcomers[people],
            needs_step_free=problem.needs_step_free[people],
            priority=problem.priority[people],
            free=free[people],
            step_free=problem.step_free[tables],
            limits=problem.limits[tables],
        )

    def _sparse(self, pairs: Array, values: Array | int, dtype: type) -> csr_array:
        data: Array = np.full(len(pairs), values, dtype)
        matrix = csr_array((data, tuple(pairs.T)), shape=(self.problem.people,) * 2)
        return matrix + matrix.T


def seats_of(plan: Plan, tables: int) -> Seats:
    counts = head_counts(plan, tables)
    seated = np.argsort(plan, kind="stable")[np.count_nonzero(plan == NO_SEAT) :]
    members = np.full((tables, counts.max() + 1), NOBODY)
    members[np.arange(members.shape[1]) < counts[:, None]] = seated
    return Seats(plan.copy(), members, counts)
