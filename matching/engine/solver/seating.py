"""Seat one round, or mend one."""

import numpy as np

from matching.engine.problem import NO_SEAT, Plan, Problem
from matching.engine.solver.first_plan import first_plan, make_lawful
from matching.engine.solver.improving import Progress, default_effort, improve
from matching.engine.solver.room import Room
from matching.engine.solver.sizes import even_out
from matching.engine.solver.usher import Usher

# How many other tables with a free chair a repair weighs up.
TABLES_TO_CONSIDER = 60
REPAIR_MOVES_EACH, MOST_REPAIR_MOVES = 20_000, 4_000_000


def solve(problem: Problem, progress: Progress | None = None) -> Plan:
    """The best plan found. `progress` hears the share done, in the calling thread."""
    if problem.people < 2:
        return np.full(problem.people, NO_SEAT)
    rng = np.random.default_rng(problem.seed)
    if (problem.start != NO_SEAT).any():
        plan = make_lawful(problem, problem.start)
    else:
        plan = first_plan(problem, rng)
    effort = default_effort(problem.people) if problem.effort is None else problem.effort

    def improved(plan: Plan, effort: int, progress: Progress | None) -> Plan:
        tables = np.unique(plan[plan != NO_SEAT])
        return improve(problem, plan, tables, problem.fixed == NO_SEAT, effort, rng, progress)

    plan = improved(plan, effort, progress)
    # Swaps can clear a way that was barred to someone who waits.
    while (plan == NO_SEAT).any():
        room = Room(problem, plan)
        Usher(room, problem.priority, may_unseat=True).seat_everyone()
        if np.array_equal(room.plan, plan):
            break
        plan = improved(room.plan, effort // 4, None)
    if progress:
        progress(1.0)
    return plan


def repair(problem: Problem) -> Plan:
    """Mend `start`: seat whoever waits or sits alone and keep the hard rules, moving few people."""
    rng = np.random.default_rng(problem.seed)
    room = Room(problem, problem.start)
    # Having a seat outranks any priority: a latecomer never takes somebody's place.
    rank = np.where(problem.start == NO_SEAT, problem.priority, problem.priority.max(initial=0) + 1)
    Usher(room, rank, may_unseat=False).seat_everyone()
    even_out(room, room.plan != problem.start)

    plan = room.plan
    moved = (plan != problem.start) & (plan != NO_SEAT) & ~room.is_fixed
    if not moved.any():
        return plan
    one_fewer = np.isin(room.counts + 1, room.counts[plan[moved]])
    spare = np.flatnonzero(one_fewer & (room.counts > 0) & (room.counts < room.limits))
    tables = np.union1d(plan[moved], rng.permutation(spare)[:TABLES_TO_CONSIDER])
    effort = min(REPAIR_MOVES_EACH * int(moved.sum()), MOST_REPAIR_MOVES)
    return improve(problem, plan, tables, moved, problem.effort or effort, rng)
