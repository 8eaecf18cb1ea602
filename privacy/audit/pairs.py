"""Dependencies of one column on one other: numerical, order, ordered functional, differential."""

from collections.abc import Iterator, Sequence

import numpy as np

from privacy.audit.columns import Column, Floats, Ints
from privacy.audit.findings import NEAR, WIDEST_GAP, Dependency, Kind, Progress
from privacy.audit.partitions import run_starts


def between_pairs(columns: Sequence[Column], progress: Progress) -> Iterator[Dependency]:
    """Columns with one value are left out: they satisfy every definition, and say nothing."""
    varied = {at: column for at, column in enumerate(columns) if column.size > 1}
    for left, x in varied.items():
        progress(left / len(columns))
        rows, ends = _neighbourhoods(x)
        for right, y in varied.items():
            if left == right:
                continue
            for kind, parameter in _by_mapping(x, y):
                yield Dependency(kind, (left,), right, parameter)
            if len(rows) and y.span and (gap := _widest_gap(y, rows, ends)) is not None:
                yield Dependency(Kind.DIFFERENTIAL, (left,), right, gap)


def _by_mapping(x: Column, y: Column) -> Iterator[tuple[Kind, int]]:
    bits = y.size.bit_length()
    pairs = x.codes << bits | y.codes
    if x.size << bits <= len(pairs):
        pairs = np.flatnonzero(np.bincount(pairs))
    else:
        pairs.sort()
        pairs = pairs[run_starts(pairs)]
    if len(pairs) > x.size:
        if (most := int(np.bincount(pairs >> bits).max())) < y.size:
            yield Kind.NUMERICAL, most
        return
    steps = np.diff(pairs & ((1 << bits) - 1))
    for direction in (1, -1):
        least = (direction * steps).min()
        if least >= 0:
            yield Kind.ORDER, direction
        if least > 0:
            yield Kind.ORDERED_FUNCTIONAL, direction


def _neighbourhoods(x: Column) -> tuple[Ints, Ints]:
    """The rows that have a number, in its order, and for each where the rows near it end.

    Both are empty if no two different numbers are near, as nearness is then mere equality.
    """
    if x.numbers is None or not (x.numbers[1:] <= x.numbers[:-1] + NEAR * x.span).any():
        return np.empty(0, np.int64), np.empty(0, np.int64)
    values = x.numbers[x.codes]
    rows = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
    return rows, np.searchsorted(values[rows], values[rows] + NEAR * x.span, side="right")


def _widest_gap(y: Column, rows: Ints, ends: Ints) -> float | None:
    """The most that `y` differs between near rows, as a share of its range; None if too much.

    The rows are cut into blocks that are all near one another. Whatever else is near a row
    is a prefix of the next block, so running extremes answer for every pair.
    """
    assert y.numbers is not None
    widest, start = np.nan, 0
    while start < len(rows):
        stop = ends[start]
        values: Floats = y.numbers.take(y.codes.take(rows[start : ends[stop - 1]]))
        block, reach = values[: stop - start], ends[start:stop] - start - 1
        above = np.fmax.accumulate(values).take(reach) - block
        below = block - np.fmin.accumulate(values).take(reach)
        widest = np.fmax(widest, np.fmax.reduce(np.fmax(above, below)) / y.span)
        if widest > WIDEST_GAP:
            return None
        start = stop
    return None if np.isnan(widest) else float(widest)
