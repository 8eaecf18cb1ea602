"""The search over sets of columns, smallest first: functional dependencies, and what singles out.

Most candidates fall to one cheap bound. Pair off the rows within each group: every pair that
disagrees in a column costs at least one removal. Only the survivors have their g3 worked out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from privacy.audit.columns import Column, Ints
from privacy.audit.findings import MOST_G3, Dependency, Identifier, Kind, Progress
from privacy.audit.partitions import Partition, whole

_PAIRS_AT_ONCE = 8192


@dataclass
class Discovered:
    dependencies: list[Dependency] = field(default_factory=list)
    keys: list[tuple[int, ...]] = field(default_factory=list)
    identifiers: list[Identifier] = field(default_factory=list)


@dataclass
class _Known:
    """What holds for a set of columns, and therefore for every set that contains it."""

    exact: set[int]
    approximate: set[int]
    singles_out: bool
    is_key: bool = False


@threadpool_limits.wrap(limits=1)  # The products are small, so more threads would only wait.
def search(columns: Sequence[Column], longest: int, progress: Progress) -> Discovered:
    """Everything minimal with at most `longest` columns on the left."""
    columns = _like_rows_together(columns)
    rows, found = len(columns[0].codes), Discovered()
    allowed = int(MOST_G3 * rows)
    sketch = np.column_stack([column.codes.astype(np.uint8) for column in columns])
    known: dict[tuple[int, ...], _Known] = {}

    @lru_cache(longest + 1)
    def prefix(left: tuple[int, ...]) -> Partition:
        return partition_by(left)

    def partition_by(left: tuple[int, ...]) -> Partition:
        return prefix(left[:-1]).split(columns[left[-1]]) if left else whole(rows)

    for left in _column_sets(len(columns), longest, progress):
        if (here := _inherited(left, known)) is None:
            continue
        known[left], partition = here, partition_by(left)
        if len(partition.rows) < rows and not here.singles_out:
            here.singles_out = True
            found.identifiers.append(Identifier(left, rows - len(partition.rows)))
        if not len(partition.rows):
            here.is_key = True
            found.keys.append(left)
        limits = np.full(len(columns), allowed)
        limits[list(here.approximate)], limits[[*left, *here.exact]] = 0, -1
        for right in _survivors(partition, sketch, limits):
            removals = partition.removals(columns[right]) if len(partition.rows) else 0
            if removals == 0:
                here.exact.add(right)
                found.dependencies.append(Dependency(Kind.FUNCTIONAL, left, right))
            elif removals <= limits[right]:
                here.approximate.add(right)
                found.dependencies.append(
                    Dependency(Kind.APPROXIMATE, left, right, removals / rows)
                )
    return found


def _like_rows_together(columns: Sequence[Column]) -> list[Column]:
    """Where columns nearly agree, this gives long runs of one value, which are quick to count."""
    order = np.lexsort([column.codes for column in sorted(columns, key=lambda each: -each.size)])
    return [replace(column, codes=column.codes.take(order)) for column in columns]


def _column_sets(width: int, longest: int, progress: Progress) -> Iterator[tuple[int, ...]]:
    sizes = range(longest + 1)
    total = sum(comb(width, size) for size in sizes)
    for done, left in enumerate(s for size in sizes for s in combinations(range(width), size)):
        progress(done / total)
        yield left


def _inherited(left: tuple[int, ...], known: dict[tuple[int, ...], _Known]) -> _Known | None:
    """None if a subset groups the rows in the same way, so that nothing here can be minimal."""
    here = _Known(set(), set(), singles_out=False)
    for at, column in enumerate(left):
        subset = known.get(left[:at] + left[at + 1 :])
        if subset is None or subset.is_key or column in subset.exact:
            return None
        here.exact |= subset.exact
        here.approximate |= subset.approximate
        here.singles_out |= subset.singles_out
    return here


def _survivors(partition: Partition, sketch: NDArray[np.uint8], limits: Ints) -> list[int]:
    """The columns whose disagreeing pairs stay within their limits.

    `sketch` holds the low byte of each rank: it can miss a disagreement, but invents none.
    """
    pairs = partition.pairs()
    room = limits.copy()
    for start in range(0, len(pairs[0]), _PAIRS_AT_ONCE):
        first, second = (
            sketch.take(rows[start : start + _PAIRS_AT_ONCE], axis=0) for rows in pairs
        )
        room -= (np.ones(len(first), np.float32) @ (first != second)).astype(np.int64)
        if room.max() < 0:
            break
    return np.flatnonzero(room >= 0).tolist()
