"""Tables: how many a room without limits needs, and who sits at them in a plan."""

import numpy as np

from matching.engine.problem import NO_SEAT, Array, Plan


def open_floor(people: int, table_size: int) -> Array:
    """Capacities for a room whose chairs are not limited.

    There are tables enough for everyone to sit in pairs, so a language minority or a latecomer
    always finds one. The solver fills them from the first, and leaves the rest empty.
    """
    return np.full(people // 2 + 1, table_size + 1, dtype=np.int64)


def head_counts(plan: Plan, tables: int) -> Array:
    return np.bincount(plan[plan != NO_SEAT], minlength=tables)


def table_mates(plan: Plan) -> Array:
    """Every pair that shares a table, as (m, 2) with the lower number first."""
    seated = np.flatnonzero(plan != NO_SEAT)
    order = seated[np.argsort(plan[seated], kind="stable")]
    pairs = [np.empty((0, 2), dtype=np.int64)]
    for gap in range(1, head_counts(plan, 1).max()):
        first, second = order[:-gap], order[gap:]
        pairs.append(np.column_stack([first, second])[plan[first] == plan[second]])
    return np.concatenate(pairs)


def together(plan: Plan, pairs: Array) -> Array:
    """For each pair, whether it is two people at one table."""
    first, second = pairs.T
    return (plan[first] == plan[second]) & (plan[first] != NO_SEAT) & (first != second)
