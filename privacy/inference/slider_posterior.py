"""What one slider's readings say about the crowd, and so about each person."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from privacy.device.mechanism import GRID_STEPS, LOW_WEIGHT, Mechanism

from .slider_readings import Readings

# The prior is a histogram whose cells are centred on these values, the two ends included.
_CELLS = 17
_EM_STEPS = 50
# Imaginary people spread evenly over the range, so that a few readings cannot empty a cell.
_PSEUDO_PEOPLE = 4

_VALUES = np.linspace(-1, 1, GRID_STEPS + 1)
_CELL_OF = np.rint((_VALUES + 1) / 2 * (_CELLS - 1)).astype(np.intp)
_CELL_SIZES = np.bincount(_CELL_OF)


@dataclass(frozen=True)
class SliderPrior:
    """The share of the crowd at each point of the mechanism's grid."""

    shares: NDArray[np.float64]

    @property
    def mean(self) -> float:
        return float(self.shares @ _VALUES)

    @property
    def variance(self) -> float:
        return float(self.shares @ _VALUES**2) - self.mean**2

    def posterior_means(self, readings: Readings) -> NDArray[np.float64]:
        likelihood = _Likelihood(readings)
        return likelihood.against(self.shares * _VALUES) / likelihood.against(self.shares)

    def explained_variance(self, table: Mechanism) -> float:
        """The variance of the posterior mean, over all that this table could give."""
        bins = np.arange(table.bins)
        every_bin = Readings(bins, bins, [table], np.zeros_like(bins))
        chances = _Likelihood(every_bin).against(self.shares)
        return float(
            np.average((self.posterior_means(every_bin) - self.mean) ** 2, weights=chances)
        )


def fit_prior(readings: Readings) -> SliderPrior:
    """Fit the histogram by expectation-maximisation on the readings' exact likelihood."""
    likelihood = _Likelihood(readings)
    even = shares = np.full(len(_VALUES), 1 / len(_VALUES))
    for _ in range(_EM_STEPS):
        people = shares * likelihood.summed(1 / likelihood.against(shares)) + _PSEUDO_PEOPLE * even
        shares = (np.bincount(_CELL_OF, people) / _CELL_SIZES)[_CELL_OF] / people.sum()
    return SliderPrior(shares)


class _Likelihood:
    """The readings × grid matrix, never stored: a row is 1, plus `boost` on one run of points."""

    def __init__(self, readings: Readings) -> None:
        widths = readings.per_reading([table.width for table in readings.tables]).astype(np.intp)
        self.boost = readings.per_reading([t.high / LOW_WEIGHT - 1 for t in readings.tables])
        self.start = np.maximum(readings.bins - widths + 1, 0)
        self.stop = np.minimum(readings.bins + 1, len(_VALUES))

    def against(self, per_point: NDArray[np.float64]) -> NDArray[np.float64]:
        """matrix @ per_point"""
        running = np.concatenate([[0], np.cumsum(per_point)])
        return running[-1] + self.boost * (running[self.stop] - running[self.start])

    def summed(self, per_reading: NDArray[np.float64]) -> NDArray[np.float64]:
        """per_reading @ matrix"""
        rises, size = self.boost * per_reading, len(_VALUES) + 1
        steps = np.bincount(self.start, rises, size) - np.bincount(self.stop, rises, size)
        return per_reading.sum() + np.cumsum(steps[:-1])
