"""Seat a small room so that its later rounds can still do without repeats."""

from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from matching.engine.problem import NO_SEAT, Array, Plan, Problem
from matching.engine.solver.block import FORBIDDEN, REPEAT, Pairs
from matching.engine.solver.improving import Progress
from matching.engine.solver.kernel import new_seed
from matching.engine.solver.schedules import repeats, rotating_schedule, spread
from matching.engine.solver.seating import solve
from matching.engine.solver.threads import single_threaded_blas
from matching.engine.tables import table_mates, together
from matching.engine.violations import Reason, why_unseated

MOST_PEOPLE, MOST_ROUNDS = 120, 20
# While people will have met less than this share of the room, no round corners a later one.
CROWDED = 0.3
SEARCH_MOVES = 1_500_000
# A pair that a hard rule keeps apart counts as having met this often.
NEVER = 50
RELABELLINGS = 20


def plan_ahead(problem: Problem, progress: Progress | None = None) -> list[Plan]:
    """This round's plan, then any sketches of later rounds, to come back as `future` next time."""
    draft = solve(problem, progress)
    rounds = _rounds_to_plan(problem, draft)
    if rounds == 0 or (rounds == 1 and not len(problem.future)):
        return [draft]
    with single_threaded_blas():
        planner = _Planner(problem, draft)
        plans = planner.schedule(rounds)
    if np.array_equal(plans[0], draft):
        return plans
    # Treating the later rounds as past lets the solver use whatever freedom they leave.
    promised = np.concatenate([problem.met, *map(table_mates, plans[1:])])
    return [solve(replace(problem, met=promised, start=plans[0])), *plans[1:]]


def _rounds_to_plan(problem: Problem, draft: Plan) -> int:
    """0 where it cannot help: in a large room, or one whose people take turns to sit."""
    seated = int(np.count_nonzero(draft != NO_SEAT))
    if not problem.rounds_left or not 0 < seated <= problem.people <= MOST_PEOPLE:
        return 0
    if Reason.NO_CHAIR in why_unseated(problem, draft).values():
        return 0
    in_the_room = np.where(draft == NO_SEAT, NO_SEAT, 0)
    met = np.unique(np.sort(problem.met[together(in_the_room, problem.met)]), axis=0)
    pairs, each_round = seated * (seated - 1) // 2, len(table_mates(draft))
    if len(met) + problem.rounds_left * each_round < CROWDED * pairs:
        return 0
    return min(problem.rounds_left, -(-(pairs - len(met)) // each_round), MOST_ROUNDS)


class _Planner:
    """Works on the people and tables of the draft, numbered afresh; every round has its sizes."""

    def __init__(self, problem: Problem, draft: Plan) -> None:
        self.problem = problem
        self.rng = np.random.default_rng(problem.seed)
        self.moves = min(problem.effort or SEARCH_MOVES, SEARCH_MOVES)
        self.people = np.flatnonzero(draft != NO_SEAT)
        self.tables, self.draft = np.unique(draft[self.people], return_inverse=True)
        pairs = Pairs(problem)
        scores, penalties = pairs.scores(self.people), pairs.penalties(self.people)

        fixed, languages = problem.fixed[self.people], problem.languages[self.people]
        self.allowed = (fixed[:, None] == NO_SEAT) | (fixed[:, None] == self.tables)
        self.allowed &= problem.step_free[self.tables] | ~problem.needs_step_free[self.people, None]
        apart = (penalties >= FORBIDDEN) | ((languages[:, None] & languages) == 0)
        apart |= ~(self.allowed @ self.allowed.T)
        self.met = np.where(apart, NEVER, penalties // REPEAT).astype(np.int64)
        self.costs = self.met * REPEAT + penalties % REPEAT - scores / (abs(scores).max() or 1) / 4
        np.fill_diagonal(self.costs, 0)

    def schedule(self, rounds: int) -> list[Plan]:
        """Keep the draft if the rounds after it can be made as good as any other schedule."""
        best = self._after_draft(rounds)
        if repeats(best, self.met):
            best = min(best, self._free_schedule(rounds), key=lambda s: repeats(s, self.met))
        plans = np.full((rounds, self.problem.people), NO_SEAT)
        plans[:, self.people] = self.tables[best]
        return list(plans)

    def _after_draft(self, rounds: int) -> Array:
        if rounds == 1:
            return self.draft[None]
        later = self._fit_all(self._remembered(rounds)[1:])
        met = self.met + (self.draft[:, None] == self.draft)
        return np.vstack([self.draft, self._spread(later, met)])

    def _free_schedule(self, rounds: int) -> Array:
        """A schedule that need not begin with the draft, its best round first."""
        if len(self.problem.future):
            start = self._remembered(rounds)
        else:
            start = self._relabel(rotating_schedule(self.draft, rounds, self.moves, self.rng))
        schedule = self._spread(self._fit_all(start), self.met)
        costs = [self.costs[tuple(table_mates(plan).T)].sum() for plan in schedule]
        return schedule[np.argsort(costs, kind="stable")]

    def _spread(self, schedule: Array, met: Array) -> Array:
        return spread(schedule, met, self.allowed, self.moves, new_seed(self.rng))

    def _remembered(self, rounds: int) -> Array:
        """The rounds planned last time, made up to the number with random ones."""
        shuffled = [self.rng.permutation(self.draft) for _ in range(rounds)]
        return np.vstack([self.problem.future[:, self.people], *shuffled])[:rounds]

    def _fit_all(self, groupings: Array) -> Array:
        return np.array([self._fit(groups) for groups in groupings])

    def _fit(self, groups: Array) -> Plan:
        """Put groups at the draft's tables, parting as few people as sizes and hard rules ask."""
        belongs = (groups[:, None] == np.unique(groups[groups != NO_SEAT])).astype(np.int64)
        misfit = abs(belongs.sum(axis=0)[:, None] - np.bincount(self.draft))
        chosen, tables = linear_sum_assignment(misfit + 2 * belongs.T @ ~self.allowed)
        costs = np.where(self.allowed, 0, len(groups) + 1)
        costs[:, tables] -= belongs[:, chosen]
        return self.draft[linear_sum_assignment(costs[:, self.draft])[1]]

    def _relabel(self, schedule: Array) -> Array:
        """Give people their parts in a schedule so that it suits the rules and the scores.

        Each attempt casts its first round as the draft, which so loses nothing, and then trades
        parts for as long as that helps.
        """
        together = (schedule[:, :, None] == schedule[:, None, :]).astype(float)
        # Scores will have changed by the later rounds, so this one counts for more.
        weights = together.sum(axis=0) + len(schedule) * together[0]
        np.fill_diagonal(weights, 0)
        casts = []
        for _ in range(RELABELLINGS):
            parts = np.empty_like(self.draft)
            parts[self._by_table(self.draft)] = self._by_table(schedule[0])
            casts.append(self._trade_parts(parts, weights))
        return schedule[:, min(casts, key=lambda cast: cast[0])[1]]

    def _by_table(self, plan: Plan) -> Array:
        """People table by table, from the smallest, and otherwise in random order."""
        tables = self.rng.permutation(len(self.tables))[plan]
        return np.lexsort((self.rng.random(len(plan)), tables, np.bincount(plan)[plan]))

    def _trade_parts(self, parts: Array, weights: Array) -> tuple[float, Array]:
        while True:
            held = weights[np.ix_(parts, parts)]
            cost_in_part = self.costs @ held
            change = cost_in_part - cost_in_part.diagonal()[:, None] + self.costs * held
            change = change + change.T
            first, second = np.unravel_index(change.argmin(), change.shape)
            if change[first, second] > -1e-6:
                return float(cost_in_part.trace()), parts
            parts[[first, second]] = parts[[second, first]]
