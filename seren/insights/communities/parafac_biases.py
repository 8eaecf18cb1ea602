"""The mean and the biases alone: the model that factors have to beat."""

import numpy as np

from seren.insights.communities.parafac_model import Factors, Known

SWEEPS = 12
FIRST_SHRINKAGE = 3.0
LEAST_SHRINKAGE, MOST_SHRINKAGE = 0.05, 1e4


def fit_biases(known: Known) -> tuple[Factors, np.ndarray]:
    """The model, and each mode's ridge penalty, for values of about unit variance.

    A penalty is the variance of the noise over that of the mode's biases, both estimated as the
    fit goes (MacKay's update). So raters can differ a lot while rounds hardly differ at all.
    """
    counts = known.counts()
    biases = [np.zeros(size) for size in known.shape]
    shrinkage = np.full(len(biases), MOST_SHRINKAGE)
    freedom = np.zeros(len(biases))
    # Where no index occurs twice, a bias cannot be told from noise.
    modes = {m: known.cells[:, m].copy() for m, count in enumerate(counts) if count.max() > 1}
    shrinkage[list(modes)] = FIRST_SHRINKAGE
    mean = float(known.values.mean())
    residuals = known.values - mean
    for _ in range(SWEEPS):
        for mode, index in modes.items():
            residuals += biases[mode][index]
            weights = counts[mode] + shrinkage[mode]
            biases[mode] = np.bincount(index, residuals, len(weights)) / weights
            residuals -= biases[mode][index]
            freedom[mode] = np.sum(counts[mode] / weights)
        drift = float(residuals.mean())
        mean, residuals = mean + drift, residuals - drift
        noise = np.sum(residuals**2) / max(len(known) - freedom.sum(), 1)
        for mode in modes:
            ratio = noise * freedom[mode] / (np.sum(biases[mode] ** 2) + 1e-12)
            shrinkage[mode] = np.clip(ratio, LEAST_SHRINKAGE, MOST_SHRINKAGE)
    return Factors(mean, biases, [np.zeros((size, 0)) for size in known.shape]), shrinkage
