"""Counts of people, made safe to show beside their totals. An empty cell counts as a small one."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

CROWD = 10
"""An aggregate covers at least this many people, and moves only when as many have changed it."""

Label = TypeVar("Label", bound=Hashable)


class Group(NamedTuple, Generic[Label]):
    labels: tuple[Label, ...]
    people: int


def merge_small(counts: Mapping[Label, int]) -> list[Group[Label]]:
    """One-way counts, with the small ones pooled in a last group that is itself a crowd.

    {"a": 40, "b": 12, "c": 3} gives a: 40 and (b, c): 15. Under CROWD in all, it gives nothing.
    """
    if sum(counts.values()) < CROWD:
        return []
    pool = {label for label, people in counts.items() if people < CROWD}
    if pool and sum(counts[label] for label in pool) < CROWD:
        pool.add(min((label for label in counts if label not in pool), key=counts.__getitem__))
    groups = [Group((label,), people) for label, people in counts.items() if label not in pool]
    pooled = tuple(label for label in counts if label in pool)
    return [*groups, Group(pooled, sum(counts[label] for label in pool))] if pool else groups


def withhold_small(counts: Sequence[Sequence[int]]) -> list[list[int | None]]:
    """Two-way counts with a last row and column of totals, and None for what is withheld.

    Every figure under CROWD is withheld, and enough others that each of those could still be
    CROWD, given all that is shown. So no sum or difference yields a count of a few people.
    """
    table = np.array(counts, dtype=np.int64)
    table = np.column_stack([table, table.sum(axis=1)])
    table = np.vstack([table, table.sum(axis=0)])
    hidden = table < CROWD
    for row, column in np.argwhere(table < CROWD):
        if not _in_hidden_rectangle(table, hidden, row, column):
            hidden |= _cheapest_cover(table, hidden, row, column)
    return np.where(hidden, np.array(None), table).tolist()


def _in_hidden_rectangle(
    table: NDArray[np.int64], hidden: NDArray[np.bool_], row: int, column: int
) -> bool:
    """The usual case, which needs no solver: two hidden cells can give it the people it lacks."""
    if row == len(table) - 1 or column == table.shape[1] - 1:
        return False
    donors = (hidden & (table >= CROWD - table[row, column]))[:-1, :-1]
    donors[row, column] = False
    return bool(hidden[:-1, :-1][np.ix_(donors[:, column], donors[row])].any())


def _cheapest_cover(
    table: NDArray[np.int64], hidden: NDArray[np.bool_], row: int, column: int
) -> NDArray[np.bool_]:
    """The figures that differ in the nearest table that adds up and has a crowd in this cell."""
    # Imported late: every web process loads this module, and few tables need the solver.
    from scipy import optimize, sparse

    height, width = table.shape
    adds_up = sparse.vstack(
        [
            sparse.kron(sparse.eye(height), [[1] * (width - 1) + [-1]]),
            sparse.kron([[1] * (height - 1) + [-1]], sparse.eye(width)),
        ]
    )
    bounds = np.zeros((2, height, width, 2))  # How far each figure rises, and how far it falls.
    bounds[0, ..., 1], bounds[1, ..., 1] = np.inf, table
    bounds[0, row, column], bounds[1, row, column] = CROWD - table[row, column], 0
    cost = np.where(hidden, 0, table).ravel()
    moves = optimize.linprog(
        np.tile(cost, 2),
        A_eq=sparse.hstack([adds_up, -adds_up]),
        b_eq=np.zeros(height + width),
        bounds=bounds.reshape(-1, 2),
    ).x.reshape(2, height, width)
    return np.abs(moves[0] - moves[1]) > 1e-6
