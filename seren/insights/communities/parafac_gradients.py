"""The gradient of a PARAFAC model's Huber loss, for tensors that are mostly known or mostly not.

Each takes the factor matrices and returns one slope for each. An error counts as at most `cap`.
"""

import math
from collections.abc import Callable
from functools import reduce
from itertools import cycle

import numpy as np
from scipy import sparse

from seren.insights.communities.parafac_model import Known, khatri_rao

Gradient = Callable[[list[np.ndarray]], list[np.ndarray]]

# With one cell in this many known, matrix products over all cells beat looking up the known ones.
DENSE_FROM = 12
# Each step also updates every parameter, so past a few batches it is the batches that grow.
BATCH, MOST_BATCHES = 20_000, 10


def is_dense(known: Known) -> bool:
    return math.prod(known.shape) <= DENSE_FROM * len(known)


def dense_gradient(known: Known, cap: float) -> Gradient:
    """Exact, from three products with the tensor unfolded along its longest mode.

    A cell that is listed several times has one error, from its mean, counted that many times.
    """
    order = np.argsort(known.shape, kind="stable").tolist()
    *inner, longest = order
    *sizes, length = (known.shape[mode] for mode in order)
    positions = np.ravel_multi_index(tuple(known.cells.T[order]), (*sizes, length))
    counts, sums = (
        np.bincount(positions, weights, math.prod(known.shape)).astype("f4").reshape(-1, length)
        for weights in (None, known.values)
    )
    target = sums / np.maximum(counts, 1)
    errors = np.empty_like(target)

    def gradient(factors: list[np.ndarray]) -> list[np.ndarray]:
        rows = khatri_rao([factors[mode] for mode in inner])
        np.matmul(rows, factors[longest].T, out=errors)
        np.subtract(errors, target, out=errors)
        np.clip(errors, -cap, cap, out=errors)
        np.multiply(errors, counts, out=errors)
        folded = (errors @ factors[longest]).reshape(*sizes, -1)
        slopes = {longest: errors.T @ rows}
        ones = np.ones_like(rows[:1])
        for axis, mode in enumerate(inner):
            others = khatri_rao([ones, *(factors[other] for other in inner if other != mode)])
            slices = np.moveaxis(folded, axis, 0).reshape(sizes[axis], *others.shape)
            slopes[mode] = np.einsum("ipr,pr->ir", slices, others)
        return [slopes[mode] for mode in range(len(order))]

    return gradient


def sparse_gradient(known: Known, cap: float, rng: np.random.Generator) -> Gradient:
    """An estimate from the next batch of cells at each call; exact when one batch holds all."""
    count = min(math.ceil(len(known) / BATCH), MOST_BATCHES)
    parts = np.array_split(rng.permutation(len(known)), count)
    batches = cycle([_batch_gradient(known[part], cap, count) for part in parts])
    return lambda factors: next(batches)(factors)


def _batch_gradient(batch: Known, cap: float, weight: int) -> Gradient:
    modes, values = batch.cells.T.copy(), batch.values.astype("f4")
    # A column for each cell, which will hold its error in the row of its index.
    scatters = [
        sparse.csc_array((values, index, np.arange(len(batch) + 1)), shape=(size, len(batch)))
        for index, size in zip(modes, batch.shape, strict=True)
    ]

    def gradient(factors: list[np.ndarray]) -> list[np.ndarray]:
        rows = [factor.take(index, axis=0) for factor, index in zip(factors, modes, strict=True)]
        others = [reduce(np.multiply, rows[:m] + rows[m + 1 :]) for m in range(len(rows))]
        errors = weight * np.clip(np.einsum("nr,nr->n", rows[0], others[0]) - values, -cap, cap)
        for scatter in scatters:
            scatter.data = errors
        return [scatter @ other for scatter, other in zip(scatters, others, strict=True)]

    return gradient
