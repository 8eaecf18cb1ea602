"""Fills in the unknown cells of a tensor by augmented PARAFAC."""

import math

import numpy as np
from scipy import sparse

from seren.insights.communities.parafac_model import Factors

PENALTIES = (8.0, 2.0, 0.5, 0.125, 0.03)


def fit(
    cells: np.ndarray, values: np.ndarray, shape: tuple[int, ...], seed: int, rank: int = 6
) -> Factors:
    """A model of `values` at `cells`, an (n, modes) array of indices into `shape`."""
    rng = np.random.default_rng(seed)
    cells, values = np.asarray(cells), np.asarray(values, dtype=float)
    centre, spread = values.mean(), values.std() or 1.0
    values = (values - centre) / spread
    held = rng.random(len(values)) < 0.15
    chosen = None
    if held.sum() >= 10:
        start, shrinkage = _biases(cells[~held], values[~held], shape)
        least = 0.99 * np.mean((start.predict(cells[held]) - values[held]) ** 2)
        for penalty in PENALTIES:
            model = _descend(cells[~held], values[~held], start, shrinkage, penalty, rank, rng)
            error = np.mean((model.predict(cells[held]) - values[held]) ** 2)
            if error > 1.02 * least:
                break
            if error < least:
                least, chosen = error, penalty
    model, shrinkage = _biases(cells, values, shape)
    if chosen:
        model = _descend(cells, values, model, shrinkage, chosen, rank, rng)
    return model.rescaled(centre, spread)


def fill(tensor: np.ndarray, seed: int) -> np.ndarray:
    """A copy of `tensor` with an estimate in place of each NaN."""
    filled = np.array(tensor, dtype=float)
    known = ~np.isnan(filled)
    model = fit(np.argwhere(known), filled[known], filled.shape, seed)
    filled[~known] = model.predict(np.argwhere(~known))
    return filled


def _biases(
    cells: np.ndarray, values: np.ndarray, shape: tuple[int, ...]
) -> tuple[Factors, list[float]]:
    modes = np.ascontiguousarray(cells.T)
    counts = [np.bincount(index, minlength=size) for index, size in zip(modes, shape, strict=True)]
    biases = [np.zeros(size) for size in shape]
    shrinkage = [3.0] * len(shape)
    left = values - values.mean()
    for _ in range(12):
        for mode, index in enumerate(modes):
            left += biases[mode][index]
            weight = counts[mode] + shrinkage[mode]
            biases[mode] = bias = np.bincount(index, left, shape[mode]) / weight
            left -= bias[index]
            freedom = np.sum(counts[mode] / weight)
            shrinkage[mode] = np.clip(left.var() * freedom / (bias @ bias + 1e-9), 0.1, 1e4)
    return Factors(values.mean(), biases, [np.zeros((size, 0)) for size in shape]), shrinkage


def _descend(
    cells: np.ndarray,
    values: np.ndarray,
    start: Factors,
    shrinkage: list[float],
    penalty: float,
    rank: int,
    rng: np.random.Generator,
) -> Factors:
    modes, count = np.ascontiguousarray(cells.T), len(values)
    steps = int(np.clip(4e6 / count, 40, 200))
    left = (values - start.predict(cells)).astype(np.float32)
    loadings = [rng.normal(0, 0.3, (len(bias), rank)).astype(np.float32) for bias in start.biases]
    sums = [
        sparse.csc_array((left, index, np.arange(count + 1)), shape=(len(bias), count))
        for index, bias in zip(modes, start.biases, strict=True)
    ]
    first, second = ([np.zeros_like(loading) for loading in loadings] for _ in range(2))
    for step in range(1, steps + 1):
        rows = [loading.take(index, 0) for loading, index in zip(loadings, modes, strict=True)]
        errors = np.einsum("nr->n", math.prod(rows)) - left
        for mode, loading in enumerate(loadings):
            sums[mode].data = errors
            slope = sums[mode] @ math.prod(rows[:mode] + rows[mode + 1 :]) + penalty * loading
            first[mode] += 0.1 * (slope - first[mode])
            second[mode] += 0.01 * (slope**2 - second[mode])
            scale = np.sqrt(second[mode] / (1 - 0.99**step)) + 1e-6
            loading -= 0.15 * (1 - step / steps) * first[mode] / (1 - 0.9**step) / scale
    return Factors(start.mean, start.biases, loadings)
