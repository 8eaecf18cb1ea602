"""A Gaussian copula: correlated normal scores, one for each number, category and option."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr

from seren.insights.synthesis.columns import Array
from seren.insights.synthesis.drawing import Model, calibrate
from seren.insights.synthesis.inference import CROWD
from seren.insights.synthesis.metrics import correlations
from seren.insights.synthesis.schema import Schema

_ROUNDS = 8
_TRIAL_ROWS = 8000
_LOG_ODDS_PER_DEVIATION = 1.7


def fit_copula(
    schema: Schema, encoded: Array, seed: int, progress: Callable[[float], None]
) -> Model:
    """The schema's numbers must have one mode each, so that a scalar stands for the value.

    Choosing categories weakens the normal scores' correlations, by an amount with no formula.
    So each round simulates a table, and adds to the correlations what that table lacks.
    """
    rng = np.random.default_rng(seed)
    shares = encoded.mean(axis=0)[schema.flags]
    knots = {scalar: _quantiles(encoded, scalar) for scalar in schema.scalars}
    offsets = np.zeros(schema.width, np.float32)
    offsets[schema.flags] = np.log(shares + 1e-6)
    wanted = correlations(encoded)
    factor = _factor(wanted)

    def draw(count: int) -> Array:
        normal = rng.standard_normal((count, schema.width), np.float32) @ factor.T
        scores = _LOG_ODDS_PER_DEVIATION * normal + offsets
        for scalar, values in knots.items():
            levels = (np.arange(len(values)) + 0.5) / len(values)
            scores[:, scalar] = np.interp(ndtr(normal[:, scalar]), levels, values)
        return scores

    for done in range(_ROUNDS):
        scores = draw(_TRIAL_ROWS)
        shifts = calibrate(schema, scores, shares)
        offsets += shifts
        factor = _factor(factor @ factor.T + wanted - correlations(schema.choose(scores + shifts)))
        progress((done + 1) / _ROUNDS)
    return draw


def _quantiles(encoded: Array, scalar: int) -> Array:
    """A number's distribution as the means of successive crowds, so that none is one person's."""
    values = np.sort(encoded[encoded[:, scalar + 1] == 1, scalar])
    return np.array([crowd.mean() for crowd in np.array_split(values, len(values) // CROWD)])


def _factor(matrix: Array) -> Array:
    """F, such that F Fᵀ is a valid correlation matrix close to this one."""
    np.fill_diagonal(matrix := matrix.copy(), 1)
    values, vectors = np.linalg.eigh(matrix)
    factor = vectors * np.sqrt(values.clip(1e-4))
    return factor / np.linalg.norm(factor, axis=1, keepdims=True)
