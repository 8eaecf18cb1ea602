"""What factors miss is often shared by neighbouring cells, such as the next half-hour."""

import numpy as np
from scipy.ndimage import convolve1d

from seren.insights.communities.parafac_tuning import clearly_better

# The distances, in cells, over which a neighbour's weight falls by e.
WIDTHS = (0.4, 2, 8)
# Weight given to a residual of zero, so that a few distant neighbours count for little.
PRIOR = 0.3
CELLS_A_WEIGHT = 10


def nearby_means(residuals: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """For each wanted cell, weighted means of the known residuals along each mode at each width."""
    is_known = (~np.isnan(residuals)).astype("f4")
    filled = np.nan_to_num(residuals).astype("f4")
    columns = []
    for width in WIDTHS:
        reach = int(3 * width) + 1
        kernel = np.exp((1 - np.abs(np.arange(-reach, reach + 1))) / width)
        for mode in range(residuals.ndim):
            total, weight = (
                convolve1d(array, kernel, mode, mode="constant")[wanted]
                for array in (filled, is_known)
            )
            columns.append(total / (weight + PRIOR))
    return np.stack(columns, axis=1)


def fit_weights(means: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """How to mix `nearby_means` to predict held-out errors: all zero unless it clearly helps."""
    nothing = np.zeros(means.shape[1])
    if len(errors) < CELLS_A_WEIGHT * len(nothing):
        return nothing
    half = len(errors) // 2
    first, second = slice(half), slice(half, None)
    crossed = np.concatenate(
        [
            means[judged] @ _least_absolute(means[fitted], errors[fitted])
            for judged, fitted in ((first, second), (second, first))
        ]
    )
    helps = clearly_better(np.abs(errors - crossed), np.abs(errors))
    return _least_absolute(means, errors) if helps else nothing


def _least_absolute(features: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Regression that outliers do not sway, by reweighted least squares."""
    ridge, trust = 1e-3 * np.eye(features.shape[1]), np.ones(len(targets))
    for _ in range(10):
        weighted = features.T * trust
        weights = np.linalg.solve(weighted @ features + ridge, weighted @ targets)
        trust = 1 / np.maximum(np.abs(features @ weights - targets), 0.01)
    return weights
