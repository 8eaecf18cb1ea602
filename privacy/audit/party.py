"""The generating party of Zhan and Hai, "Will Sharing Metadata Leak Privacy?".

It invents a mapping that obeys one dependency, and fills in the right-hand column through it.
It knows the domains, but not how often each value occurs. Arrays are (attempts, rows).
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from scipy.special import betainc

from privacy.audit.columns import Column, Floats, Ints
from privacy.audit.findings import NEAR, Dependency, Kind

_SLOTS = 251
"""Left-hand values share this many random images. That obeys the dependency, and adds no bias."""
_MOST_RANKS = 5000
"""Beyond it, as many evenly spaced rows stand for all: the beta function is slow out there."""


def generate(
    dependency: Dependency, columns: Sequence[Column], left: Sequence[Ints], rng: Generator
) -> Ints:
    """The ranks that the party writes on the right, given those that it has on the left."""
    x, y, parameter = columns[dependency.left[0]], columns[dependency.right], dependency.parameter
    match dependency.kind:
        case Kind.FUNCTIONAL:
            return _images(left, y.size, rng)
        case Kind.APPROXIMATE:
            strays = rng.random(left[0].shape) < parameter
            return np.where(
                strays, rng.integers(y.size, size=strays.shape), _images(left, y.size, rng)
            )
        case Kind.NUMERICAL:
            choices = rng.integers(int(parameter), size=left[0].shape)
            return (_images(left, y.size, rng) + choices) % y.size
        case Kind.ORDER:
            return _directed(_rising(left[0], x.size, y.size, rng), y, parameter)
        case Kind.ORDERED_FUNCTIONAL:
            # The two domains are equally large, so just one mapping keeps the order.
            return _directed(left[0], y, parameter)
        case Kind.DIFFERENTIAL:
            return _wandering(left[0], x, y, parameter, rng)


def expected(dependency: Dependency, columns: Sequence[Column], knows_left: bool) -> float:
    """How many rows `generate` gets right on average, if it has guessed the left side or has it."""
    x, y = columns[dependency.left[0]], columns[dependency.right]
    rows = len(y.codes)
    if dependency.kind == Kind.DIFFERENTIAL:
        return float(np.diff(_borders(y)) @ y.counts)
    if knows_left and dependency.kind == Kind.ORDERED_FUNCTIONAL:
        return rows
    if knows_left and dependency.kind == Kind.ORDER:
        return _expected_in_order(x, y, dependency.parameter)
    return rows / y.size  # By symmetry, each value is as likely as any other.


def _expected_in_order(x: Column, y: Column, direction: float) -> float:
    """The k-th of n sorted uniform draws follows Beta(k, n + 1 - k)."""
    images = np.empty(x.size, np.int64)
    images[x.codes] = _directed(y.codes, y, direction)
    ranks, weights = np.arange(x.size), x.counts.astype(float)
    if x.size > _MOST_RANKS:
        stride = len(x.codes) / _MOST_RANKS
        ranks = np.searchsorted(np.cumsum(x.counts), stride * (np.arange(_MOST_RANKS) + 0.5))
        weights = np.full(_MOST_RANKS, stride)
    below, above = (
        betainc(ranks + 1, x.size - ranks, (images[ranks] + edge) / y.size) for edge in (0, 1)
    )
    return float((above - below) @ weights)


def _images(left: Sequence[Ints], size: int, rng: Generator) -> Ints:
    slots = np.sum([codes * 17**at for at, codes in enumerate(left)], axis=0) % _SLOTS
    return np.take_along_axis(rng.integers(size, size=(len(left[0]), _SLOTS)), slots, axis=1)


def _directed(ranks: Ints, y: Column, direction: float) -> Ints:
    return ranks if direction > 0 else y.size - 1 - ranks


def _rising(left: Ints, left_size: int, size: int, rng: Generator) -> Ints:
    """One uniform draw for each left-hand value, sorted. Gamma steps skip those not needed."""
    order = np.argsort(left, axis=1)
    steps = np.diff(np.take_along_axis(left, order, axis=1), axis=1, prepend=-1, append=left_size)
    heights = np.cumsum(rng.standard_gamma(steps), axis=1)
    ranks = np.empty_like(left)
    np.put_along_axis(ranks, order, size * heights[:, :-1] / heights[:, -1:], axis=1)
    return ranks


def _wandering(left: Ints, x: Column, y: Column, gap: float, rng: Generator) -> Ints:
    """A random walk over the right side's range that moves by at most `gap` between near rows."""
    steps = rng.uniform(-gap, gap, (len(left), round(1 / NEAR) + 2))
    steps[:, 0] = rng.uniform(0, 2, len(left))
    knots, along = np.modf(_positions(x)[left] / NEAR)[::-1]
    at = knots.astype(np.int64)
    walk = np.take_along_axis(np.cumsum(steps, axis=1), at, axis=1)
    walk += along * np.take_along_axis(steps, at + 1, axis=1)
    reflected = np.abs(walk % 2 - 1)
    return np.searchsorted(_borders(y)[1:-1], reflected, side="right")


def _positions(column: Column) -> Floats:
    assert column.numbers is not None
    return np.nan_to_num((column.numbers - np.nanmin(column.numbers)) / column.span)


def _borders(column: Column) -> Floats:
    """Each rank gets the part of the range that is nearest to it; a missing value gets none."""
    positions = _positions(column)
    return np.concatenate([[0], (positions[1:] + positions[:-1]) / 2, [1]])
