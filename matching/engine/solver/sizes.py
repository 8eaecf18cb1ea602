"""Which tables to use, and how many to seat at each."""

import numpy as np

from matching.engine.problem import NO_SEAT, Array, Problem
from matching.engine.solver.room import Move, Room
from matching.engine.tables import head_counts


def unevenness(counts: Array, wish: int) -> int:
    return int(((counts[counts > 0] - wish) ** 2).sum())


def step_free_first(problem: Problem, tables: Array, seats: Array, needed: int) -> Array:
    """Reorder tables so that just enough step-free ones come first."""
    step_free_seats = seats[tables] * problem.step_free[tables]
    early = (step_free_seats > 0) & (np.cumsum(step_free_seats) - step_free_seats < needed)
    return np.append(tables[early], tables[~early])


def table_sizes(problem: Problem) -> Array:
    """The head count for each table that is closest to the wish, if no rule gets in the way."""
    limits = np.where(problem.limits > 1, problem.limits, 0)
    hosts = np.minimum(head_counts(problem.fixed, len(limits)), limits)
    seats = np.minimum(limits, problem.table_size)
    order = np.argsort(-limits, kind="stable")[: np.count_nonzero(limits)]
    order = step_free_first(problem, order, seats, problem.needs_step_free.sum())
    order = order[np.argsort(hosts[order] == 0, kind="stable")]

    def spread_over(tables: Array) -> Array:
        sizes = hosts.copy()
        for level in range(1, problem.table_size + 2):
            growing = tables[(sizes[tables] < level) & (limits[tables] >= level)]
            sizes[growing[: problem.people - sizes.sum()]] += 1
        return sizes

    enough = int(np.searchsorted(np.cumsum(seats[order]), problem.people)) + 1
    choices = [
        spread_over(order[: max(count, np.count_nonzero(hosts))]) for count in (enough, enough - 1)
    ]
    return min(
        choices, key=lambda sizes: (-sizes[sizes > 1].sum(), unevenness(sizes, problem.table_size))
    )


def even_out(room: Room, free: Array) -> None:
    """Move free people, for as long as that brings the tables closer to the wished size."""
    wish = room.problem.table_size
    free = free & ~room.is_fixed
    while True:
        before = unevenness(room.counts, wish)
        for table in np.flatnonzero((room.counts > 0) & (room.counts < wish)).tolist():
            _close_or_fill(room, table, free)
        if unevenness(room.counts, wish) == before:
            return


def _close_or_fill(room: Room, table: int, free: Array) -> None:
    """Share a small table's people among the others, or else fetch it one more."""
    wish = room.problem.table_size
    people = list(room.members[table])
    if not people or len(people) >= room.limits[table]:
        return
    if free[people].all():
        before = unevenness(room.counts, wish)
        undo: list[Move] = []
        for person in people:
            tables = np.flatnonzero(room.joinable(person))
            if len(tables):
                undo = room.apply([(person, int(tables[room.counts[tables].argmin()]))]) + undo
        if not room.counts[table] and unevenness(room.counts, wish) < before:
            return
        room.apply(undo)
    if room.counts.max() > len(people) + 1:
        able = free & (room.plan != NO_SEAT) & room.companions(people, table)
        crowding = np.where(able, room.counts[room.plan], 0)
        if crowding.max() > len(people) + 1:
            room.apply([(int(crowding.argmax()), table)])
