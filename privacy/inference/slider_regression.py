"""Linear regression of a known target on features that were only ever seen as noisy reports.

A report samples few features, usually one, so it shows how each goes with the target but not how
they go with each other. Least squares on decoded reports mistakes the noise for spread and learns
almost nothing. Here each feature's correlation with the target is corrected for the noise, and the
features are assumed to be related through one common factor.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from privacy.device.reports import Report

from .slider_posterior import SliderPrior, fit_prior
from .slider_readings import Readings, readings_by_slider

# The prior standard deviation of a feature's correlation with the target.
_TYPICAL_CORRELATION = 0.4
# The share of the target's variance that the features' common factor is assumed to explain.
_FACTOR_SHARE = 0.7
# Every feature keeps some variance of its own, so that one lucky estimate cannot rule the rest.
_MAX_COMMON_SHARE = 0.7


@dataclass(frozen=True)
class SliderRegression:
    priors: Sequence[SliderPrior]
    correlations: NDArray[np.float64]
    target_mean: float
    target_deviation: float

    def predict(self, features: NDArray[np.float64]) -> NDArray[np.float64]:
        """Predict from exact features, an (n, d) array in [-1, 1]."""
        means = np.array([prior.mean for prior in self.priors])
        deviations = np.sqrt([prior.variance for prior in self.priors])
        return self._combine((features - means) / deviations, np.ones_like(features))

    def predict_reports(self, reports: Sequence[Report | None]) -> NDArray[np.float64]:
        """Predict for people whose features are noised too."""
        scores = np.zeros((len(reports), len(self.priors)))
        reliabilities = np.zeros_like(scores)
        for slider, readings in enumerate(readings_by_slider(reports, len(self.priors))):
            cells = readings.people, slider
            scores[cells], reliabilities[cells] = _standardise(self.priors[slider], readings)
        return self._combine(scores, reliabilities)

    def _combine(
        self, scores: NDArray[np.float64], reliabilities: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """The best linear prediction under the one-factor model, in closed form for each row."""
        common = np.minimum(self.correlations**2 / _FACTOR_SHARE, _MAX_COMMON_SHARE)
        weights = self.correlations / (1 - reliabilities * common)
        overlap = (weights * reliabilities) @ self.correlations / _FACTOR_SHARE
        standardised = (weights * scores).sum(axis=1) / (1 + overlap)
        return self.target_mean + self.target_deviation * standardised


def fit_regression(
    reports: Sequence[Report | None], targets: NDArray[np.float64], d: int
) -> SliderRegression:
    """Fit on one report of d features, or None, for each target."""
    if len(reports) != len(targets) or len(targets) == 0:
        raise ValueError("Regression needs at least one target, and one report for each.")
    mean, deviation = float(targets.mean()), float(targets.std())
    outcomes = (targets - mean) / (deviation or 1)
    priors, correlations = [], []
    for readings in readings_by_slider(reports, d):
        prior = fit_prior(readings)
        scores, reliabilities = _standardise(prior, readings)
        # Noise scales a score's covariance with the target by the score's reliability.
        evidence = scores @ outcomes[readings.people]
        correlations.append(evidence / (reliabilities.sum() + _TYPICAL_CORRELATION**-2))
        priors.append(prior)
    return SliderRegression(priors, np.clip(correlations, -1, 1), mean, deviation)


def _standardise(
    prior: SliderPrior, readings: Readings
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Posterior means in the prior's standard deviations, and the share of variance they keep."""
    scores = (prior.posterior_means(readings) - prior.mean) / prior.variance**0.5
    kept = [prior.explained_variance(table) / prior.variance for table in readings.tables]
    return scores, readings.per_reading(kept)
