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

    @cached_property
    def groups(self) -> Ints:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(np.flatnonzero(self.opens), append=len(self.rows))

    def split(self, column: Column) -> "Partition":
        # With the row in a key's low bits a plain sort will do, at a fraction of argsort's cost.
        bits = len(column.codes).bit_length()
        keys = self.groups * column.size
        keys += column.codes.take(self.rows)
        keys <<= bits
        keys |= self.rows
        keys.sort()
        rows, opens = keys & ((1 << bits) - 1), run_starts(keys >> bits)
        alone = opens.copy()
        alone[:-1] &= opens[1:]
        if not alone.any():
            return Partition(rows, opens)
        kept = np.flatnonzero(~alone)
        return Partition(rows.take(kept), opens.take(kept))

    def removals(self, column: Column) -> int:
        """The fewest rows to remove, so that each group has one value in `column`."""
        # Only the rows without the column's commonest value need sorting.
        values = column.codes.take(self.rows)
        others = np.flatnonzero(values != column.commonest)
        groups = self.groups.take(others)
        pairs = np.sort(groups * column.size + values.take(others))
        starts = np.flatnonzero(run_starts(pairs))
        kept = self.sizes - np.bincount(groups, minlength=len(self.sizes))
        np.maximum.at(kept, groups.take(starts), np.diff(starts, append=len(pairs)))
        return len(self.rows) - int(kept.sum())


def whole(rows: int) -> Partition:
    kept = np.arange(rows if rows > 1 else 0)
    return Partition(kept, kept == 0)


def run_starts(ordered: Ints) -> NDArray[np.bool_]:
    starts = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return starts
