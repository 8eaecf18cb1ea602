"""What the server may conclude from slider reports, on the device's scale of -1 to 1."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from privacy.device.mechanism import LOW_WEIGHT, Mechanism
from privacy.device.reports import Report

from .slider_posterior import fit_prior
from .slider_readings import Readings, readings_by_slider

# A handful of readings often looks calmer than the noise is, so add some of worst-case variance.
_CAUTIOUS_READINGS = 2


@dataclass(frozen=True)
class SliderMean:
    """A mean, its 95% confidence interval, and how many people's reports sampled this slider."""

    mean: float
    low: float
    high: float
    contributors: int


def slider_means(reports: Sequence[Report | None], d: int) -> list[SliderMean | None]:
    """Each slider's mean, or None where no report sampled it.

    Readings are weighted by the precision of their ε, which assumes that the ε someone chooses is
    unrelated to their answer. Unweighted, one report at ε = 0.1 would drown hundreds at ε = 2.
    """
    return [_mean(found) if len(found.bins) else None for found in readings_by_slider(reports, d)]


def expected_values(reports: Sequence[Report | None], d: int) -> NDArray[np.float64]:
    """An (n, d) array of each person's posterior mean answers, under priors fitted to everyone.

    A slider that a person's report did not sample, like a missing report, gets the crowd's mean.
    """
    expected = np.empty((len(reports), d))
    for slider, readings in enumerate(readings_by_slider(reports, d)):
        prior = fit_prior(readings)
        expected[:, slider] = prior.mean
        expected[readings.people, slider] = prior.posterior_means(readings)
    return expected


def _mean(readings: Readings) -> SliderMean:
    # An estimate is linear in its bin.
    first = readings.per_reading([table.estimate(0) for table in readings.tables])
    second = readings.per_reading([table.estimate(1) for table in readings.tables])
    estimates = first + (second - first) * readings.bins
    weights = 1 / readings.per_reading([_worst_variance(table) for table in readings.tables])
    mean = np.average(estimates, weights=weights)
    scatter = np.sum((weights * (estimates - mean)) ** 2) + _CAUTIOUS_READINGS * weights.max()
    student_t = stdtrit(len(weights) - 1 + _CAUTIOUS_READINGS, 0.975)
    margin = student_t * np.sqrt(scatter) / weights.sum()
    # Centred inside the range, an interval still holds whatever it held, and is never a point.
    centre = float(np.clip(mean, -1, 1))
    return SliderMean(
        centre, max(-1.0, float(centre - margin)), min(1.0, float(centre + margin)), len(weights)
    )


def _worst_variance(table: Mechanism) -> float:
    """A reading's variance in a crowd split between -1 and 1: the crowd's own, plus the noise."""
    z = (table.high / LOW_WEIGHT) ** 0.5
    return 1 + 1 / (z - 1) + (z + 3) / (3 * (z - 1) ** 2)
