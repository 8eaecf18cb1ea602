"""Improve a lawful plan: as one block if it is small, and otherwise block by block."""

from collections.abc import Callable
from functools import partial

import numpy as np

from matching.engine.problem import NO_SEAT, Array, Plan, Problem
from matching.engine.solver.annealing import anneal, best_partners, score, trial_run
from matching.engine.solver.block import Pairs
from matching.engine.solver.cycles import reassign
from matching.engine.solver.neighbours import similar_tables, tastes_of
from matching.engine.solver.threads import in_parallel, single_threaded_blas
from matching.engine.solver.untangling import penalty, untangle

Progress = Callable[[float], object]

ONE_BLOCK_UP_TO = 3000
BLOCK_PEOPLE = 800
PASSES = 12
# A run stops gaining from more moves at about this many a pair; further runs then do better.
MOVES_FOR_EACH_PAIR, MOST_RUNS = 600, 16
# In a small room the rules wall plans off from each other, so it always gets many runs.
SMALL_ROOM, RUNS_IN_SMALL_ROOM = 48, 8

# Work on top of the annealing, as shares of its moves.
TRIAL_SHARE = 0.06
UNTANGLING_SHARE = 0.25
CYCLES_SHARE, MOST_CYCLES = 0.4, 60


def default_effort(people: int) -> int:
    return min(20_000 + 600 * people**2, 25_000 * people, max(10_000_000, 3200 * people))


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
    people = np.flatnonzero(np.isin(plan, tables))
    if not len(people):
        return plan
    improver = _Improver(problem, plan, free)
    with single_threaded_blas():
        if len(people) <= ONE_BLOCK_UP_TO:
            improver.as_one_block(people, effort, rng)
        else:
            improver.in_passes(tables, len(people), effort, rng, progress)
    return improver.plan


def _runs(people: int, effort: int) -> int:
    """How many independent runs share the effort: an even number, to keep two cores busy."""
    fewest = RUNS_IN_SMALL_ROOM if people <= SMALL_ROOM else 2
    return min(max(effort // (MOVES_FOR_EACH_PAIR * people**2), fewest), MOST_RUNS) // 2 * 2


class _Improver:
    def __init__(self, problem: Problem, plan: Plan, free: Array) -> None:
        self.problem, self.plan, self.free = problem, plan.copy(), free
        self.pairs = Pairs(problem)

    def as_one_block(self, seated: Array, effort: int, rng: np.random.Generator) -> None:
        """Keep the best of some independent runs."""
        # Those next in line may take the seat of an equal, if that spares a soft rule.
        waiting = np.flatnonzero(self.free & (self.plan == NO_SEAT))
        waiting = waiting[np.argsort(-self.problem.priority[waiting], kind="stable")]
        people = np.append(seated, waiting[:BLOCK_PEOPLE])
        tables, start = self._numbered_afresh(people)
        block = self.pairs.block(people, tables, self.free)
        partners = best_partners(block)
        runs = _runs(len(seated), effort)
        moves = effort // runs
        # Cycles matter for pairs, and hardly at all for larger tables.
        cycles = int(moves * CYCLES_SHARE / (len(seated) - len(tables)) ** 2)

        def run(stream: np.random.Generator) -> Plan:
            plan = untangle(block, start, int(moves * UNTANGLING_SHARE), stream)
            plan, schedule = trial_run(block, partners, plan, int(moves * TRIAL_SHARE), stream)
            plan, _ = anneal(block, partners, plan, schedule, moves, stream)
            return reassign(block, plan, min(cycles, MOST_CYCLES), stream)

        plans = [start, *in_parallel(run, rng.spawn(runs))]
        best = min(plans, key=lambda plan: (penalty(block, plan), -score(block, plan)))
        self.plan[people] = np.where(best == NO_SEAT, NO_SEAT, tables[best])

    def in_passes(
        self,
        tables: Array,
        people: int,
        effort: int,
        rng: np.random.Generator,
        progress: Progress | None,
    ) -> None:
        """Cool the whole event once, regrouping its tables into new blocks along the way."""
        blocks = min(-(-people // BLOCK_PEOPLE), len(tables))
        tastes = tastes_of(self.problem, rng)

        def run_pass(groups: list[Array], share: float, stage: Array | None) -> list[Array]:
            job = partial(self._run_block, effort * share / people, stage)
            members = [np.flatnonzero(np.isin(self.plan, group)) for group in groups]
            return list(in_parallel(job, members, rng.spawn(len(groups))))

        schedules = run_pass(np.array_split(tables, blocks), TRIAL_SHARE, None)
        for done, stage in enumerate(np.array_split(np.median(schedules, axis=0), PASSES), 1):
            if progress:
                progress(done / (PASSES + 1))
            groups = similar_tables(self.plan, tables, tastes, blocks, rng)
            run_pass(groups, 1 / PASSES, stage)

    def _run_block(
        self, moves_each: float, stage: Array | None, people: Array, rng: np.random.Generator
    ) -> Array:
        """Run a stage of the cooling, or else a trial; return the stage or the trial's schedule."""
        tables, plan = self._numbered_afresh(people)
        block = self.pairs.block(people, tables, self.free)
        partners = best_partners(block)
        moves = int(moves_each * len(people))
        plan = untangle(block, plan, int(moves * UNTANGLING_SHARE), rng)
        if stage is None:
            plan, stage = trial_run(block, partners, plan, moves, rng)
        else:
            plan, _ = anneal(block, partners, plan, stage, moves, rng)
        self.plan[people] = tables[plan]
        return stage

    def _numbered_afresh(self, people: Array) -> tuple[Array, Plan]:
        plan = self.plan[people]
        tables = np.unique(plan[plan != NO_SEAT])
        return tables, np.where(plan == NO_SEAT, NO_SEAT, np.searchsorted(tables, plan))
