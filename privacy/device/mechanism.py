"""The piecewise mechanism (Wang et al. 2019, arXiv 1907.00782), in integers.

ε is counted in hundredths throughout, so that every language builds the same table.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import floor, isqrt
from random import Random

LOW_WEIGHT = 2**16
GRID_STEPS = 2**12
_ROUNDING_STEPS = 2**20
_SERIES_SCALE = 2**64
# Spending more than this on one slot buys nothing, and totals would outgrow JavaScript's 2^53.
_MAX_SLOT_HUNDREDTHS = 1600


@dataclass(frozen=True)
class Mechanism:
    """A table with one row for each of `points` inputs and one column for each output bin.

    Row i gives weight `high` to the `width` bins from i on (its centre piece) and LOW_WEIGHT to
    the others. All rows have one total, so two chances of a bin differ by at most high/LOW_WEIGHT.
    """

    points: int
    width: int
    high: int

    @cached_property
    def bins(self) -> int:
        return self.points + self.width - 1

    @cached_property
    def total(self) -> int:
        return self.width * self.high + (self.points - 1) * LOW_WEIGHT

    def weight(self, point: int, output: int) -> int:
        """The chance that `point` gives the bin `output`, times `total`."""
        return self.high if point <= output < point + self.width else LOW_WEIGHT

    def draw(self, point: int, rng: Random) -> int:
        ticket = rng.randrange(self.total)
        centre = self.width * self.high
        if ticket < centre:
            return point + ticket // self.high
        outside = (ticket - centre) // LOW_WEIGHT
        return outside if outside < point else outside + self.width

    def estimate(self, output: int) -> float:
        """The unbiased estimate of the input, with the points spread evenly over [-1, 1]."""
        pull = (self.high - LOW_WEIGHT) * self.width * (self.points - 1)
        return (2 * output - self.bins + 1) * self.total / pull


def high_weight(hundredths: int, k: int = 1) -> int:
    """LOW_WEIGHT × e^(ε/k) from the Taylor series, with every step rounded down."""
    exponent = min(hundredths, _MAX_SLOT_HUNDREDTHS * k)
    total, term, order = 0, _SERIES_SCALE, 0
    while term:
        total += term
        order += 1
        term = term * exponent // (100 * k * order)
    return total * LOW_WEIGHT // _SERIES_SCALE


def default_k(hundredths: int, dimensions: int) -> int:
    """How many coordinates of a vector to report: one for each 2.5 of ε."""
    return max(1, min(dimensions, hundredths // 250))


@lru_cache(maxsize=1024)
def vector_mechanism(hundredths: int, k: int) -> Mechanism:
    """The table for each of k sampled coordinates, with Wang's width: e^(-ε/2k) of the grid."""
    high = high_weight(hundredths, k)
    twice_width = isqrt(4 * GRID_STEPS**2 * LOW_WEIGHT // high)
    return Mechanism(GRID_STEPS + 1, (twice_width + 1) // 2, high)


def sample_slots(k: int, dimensions: int, rng: Random) -> list[int]:
    """A uniform k-subset of range(dimensions), by Floyd's algorithm, in ascending order."""
    chosen: set[int] = set()
    for last in range(dimensions - k, dimensions):
        slot = rng.randrange(last + 1)
        chosen.add(last if slot in chosen else slot)
    return sorted(chosen)


def grid_point(value: float, rng: Random) -> int:
    """Round a value in [-1, 1] to the grid, up or down at random so that its mean is kept."""
    fine = floor((value + 1) * (GRID_STEPS * _ROUNDING_STEPS // 2))
    return (fine + rng.randrange(_ROUNDING_STEPS)) // _ROUNDING_STEPS


def noise_vector(
    values: Sequence[float], hundredths: int, rng: Random
) -> tuple[list[int], list[int]]:
    """Sample k coordinates of a vector in [-1, 1]^d and noise each at ε/k: (slots, bins)."""
    k = default_k(hundredths, len(values))
    mechanism = vector_mechanism(hundredths, k)
    slots = sample_slots(k, len(values), rng)
    return slots, [mechanism.draw(grid_point(values[slot], rng), rng) for slot in slots]
