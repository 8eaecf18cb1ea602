"""Rows grouped by their values in some columns. As in TANE, groups of one are dropped."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from privacy.audit.columns import Column, Ints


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
        # A group, a rank and a row take at most 21 bits each.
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
        twins, larger = self._twins_and_larger
        first, second = column.codes.take(twins)
        return int(np.count_nonzero(first != second)) + larger._removals_by_sorting(column)

    def pairs(self) -> tuple[Ints, Ints]:
        """Each group paired off from its two ends, since neighbours differ less often."""
        starts, halves = np.flatnonzero(self.opens), self.sizes // 2
        firsts = np.arange(halves.sum()) + np.repeat(starts - np.cumsum(halves) + halves, halves)
        lasts = np.repeat(2 * starts + self.sizes - 1, halves) - firsts
        return self.rows.take(firsts), self.rows.take(lasts)

    @cached_property
    def _twins_and_larger(self) -> tuple[Ints, "Partition"]:
        """Groups of two, as (2, groups), need no sorting. Near a key, they are most groups."""
        in_twin = np.repeat(self.sizes == 2, self.sizes)
        larger = Partition(self.rows[~in_twin], self.opens[~in_twin], self.table_rows)
        return self.rows[in_twin].reshape(-1, 2).T.copy(), larger

    def _removals_by_sorting(self, column: Column) -> int:
        groups, values, lengths = self._runs(column)
        bits = self.table_rows.bit_length()
        keys = (groups * column.size + values) << bits | lengths
        keys.sort()
        pairs = keys >> bits
        starts = np.flatnonzero(run_starts(pairs))
        counts = np.add.reduceat(keys - (pairs << bits), starts)
        groups = pairs.take(starts) // column.size
        # Rows that are in no run have the commonest value.
        kept = self.sizes - np.bincount(groups, counts, len(self.sizes)).astype(np.int64)
        np.maximum.at(kept, groups, counts)
        return len(self.rows) - int(kept.sum())

    def _runs(self, column: Column) -> tuple[Ints, Ints, Ints | int]:
        """Group, value and length of each run of like rows. A value that most have is left out."""
        if 4 * (self.table_rows - column.counts[column.commonest]) < len(self.rows):
            rows, values = column.uncommon
            groups = self._group_of_row.take(rows)
            wanted = groups >= 0
            return groups[wanted], values[wanted], 1
        values = column.codes.take(self.rows)
        edges = np.flatnonzero(np.append(run_starts(values) | self.opens, True))
        starts = edges[:-1]
        return self.groups.take(starts), values.take(starts), edges[1:] - starts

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
