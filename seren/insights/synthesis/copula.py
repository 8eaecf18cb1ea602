"""A Gaussian copula: correlated normal scores, one for each number, category and option."""

from collections.abc import Callable

import numpy as np

from seren.insights.synthesis.columns import Array
from seren.insights.synthesis.drawing import TRIAL_ROWS, Model, calibrate
from seren.insights.synthesis.metrics import correlations
from seren.insights.synthesis.quantiles import with_real_quantiles
from seren.insights.synthesis.schema import Schema

_ROUNDS = 8
_LOG_ODDS_PER_DEVIATION = 1.7


def fit_copula(
    schema: Schema, encoded: Array, seed: int, progress: Callable[[float], None]
) -> Model:
    """Give each of the schema's numbers one mode, so that its scalar stands for the value.

    Choosing categories weakens the normal scores' correlations, by an amount with no formula.
    So each round simulates a table, and adds to the correlations what that table lacks.
    """
    rng = np.random.default_rng(seed)
    shares = encoded.mean(axis=0)[schema.flags]
    offsets = np.zeros(schema.width, np.float32)
    offsets[schema.flags] = np.log(shares + 1e-6)
    wanted = correlations(encoded)
    factor = _factor(wanted)

    def normal_scores(count: int) -> Array:
        normal = rng.standard_normal((count, schema.width), np.float32) @ factor.T
        return _LOG_ODDS_PER_DEVIATION * normal + offsets

    for done in range(_ROUNDS):
        scores = with_real_quantiles(schema, normal_scores, encoded)(TRIAL_ROWS)
        shifts = calibrate(schema, scores, shares)
        offsets += shifts
        factor = _factor(factor @ factor.T + wanted - correlations(schema.choose(scores + shifts)))
        progress((done + 1) / _ROUNDS)
    return with_real_quantiles(schema, normal_scores, encoded)


def _factor(matrix: Array) -> Array:
    """F, such that F Fᵀ is a valid correlation matrix close to this one."""
    np.fill_diagonal(matrix := matrix.copy(), 1)
    values, vectors = np.linalg.eigh(matrix)
    factor = vectors * np.sqrt(values.clip(1e-4))
    return factor / np.linalg.norm(factor, axis=1, keepdims=True)
