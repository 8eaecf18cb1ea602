"""Rows grouped by their values in some columns. As in TANE, groups of one are dropped."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from privacy.audit.columns import Column, Ints

MOST_ROWS = 2**21 - 1
"""A group, a rank and a row must fit in 63 bits."""


@dataclass(frozen=True)
class Partition:
    rows: Ints
    """Group after group."""
    opens: NDArray[np.bool_]
    """Whether each of those rows is the first of its group."""
    table_rows: int

    @cached_property
    def groups(self) -> Ints:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(np.flatnonzero(self.opens), append=len(self.rows))

    def split(self, column: Column) -> "Partition":
        # With the row in a key's low bits a plain sort will do, at a fraction of argsort's cost.
        bits = self.table_rows.bit_length()
        keys = self.groups * column.size
        keys += column.codes.take(self.rows)
        keys <<= bits
        keys |= self.rows
        keys.sort()
        rows, opens = keys & ((1 << bits) - 1), run_starts(keys >> bits)
        alone = opens.copy()
        alone[:-1] &= opens[1:]
        if not alone.any():
            return Partition(rows, opens, self.table_rows)
        kept = np.flatnonzero(~alone)
        return Partition(rows.take(kept), opens.take(kept), self.table_rows)

    def removals(self, column: Column) -> int:
        """The fewest rows to remove, so that each group has one value in `column`."""
        groups, values = self._uncommon(column)
        pairs = groups * column.size + values
        pairs.sort()
        starts = np.flatnonzero(run_starts(pairs))
        kept = self.sizes - np.bincount(groups, minlength=len(self.sizes))
        np.maximum.at(kept, pairs.take(starts) // column.size, np.diff(starts, append=len(pairs)))
        return len(self.rows) - int(kept.sum())

    def pairs(self) -> Ints:
        """Positions in `rows` that, each with the one before it, pair off every group."""
        starts_odd = np.repeat(np.flatnonzero(self.opens) % 2 == 1, self.sizes)
        starts_odd[1::2] ^= True
        return np.flatnonzero(starts_odd)

    def _uncommon(self, column: Column) -> tuple[Ints, Ints]:
        """Group and value of the rows without the commonest value; the rest need no sorting."""
        if 4 * (self.table_rows - column.counts[column.commonest]) < len(self.rows):
            rows, values = column.uncommon
            groups = self._group_of_row.take(rows)
            wanted = groups >= 0
        else:
            groups, values = self.groups, column.codes.take(self.rows)
            wanted = values != column.commonest
        return groups[wanted], values[wanted]

    @cached_property
    def _group_of_row(self) -> Ints:
        groups = np.full(self.table_rows, -1)
        groups[self.rows] = self.groups
        return groups


def whole(rows: int) -> Partition:
    kept = np.arange(rows if rows > 1 else 0)
    return Partition(kept, kept == 0, rows)


def run_starts(ordered: Ints) -> NDArray[np.bool_]:
    starts = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return starts
