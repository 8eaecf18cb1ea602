"""The privacy budget of one member, and the only source of noise.

Two data sets are neighbours when one has all the rows of one more attendee. Every release is a
sum over attendees, each clipped to a norm, plus Gaussian noise. Costs are Rényi divergences from
opacus at one order, fixed beforehand. They add up, so a cost is a plain share of the budget, and
stopping at the whole is sound even when later costs depend on earlier results (Feldman and Zrnic).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq

EPSILON = 4.0
DELTA = 1e-5
ORDER = 6  # The whole order that allows the least noise at this ε and δ.
_ROUNDING = 1e-9


class BudgetSpent(Exception):
    """The release would take the member past ε, so it was not made."""


@dataclass
class Gaussian:
    """The right to a number of releases, which have been paid for."""

    noise_multiplier: float
    sample_rate: float
    steps_left: int
    rng: np.random.Generator

    def sample(self, people: int) -> NDArray[np.intp]:
        """The attendees of the next release, by Poisson sampling. Draw afresh for each."""
        return np.flatnonzero(self.rng.random(people) < self.sample_rate)

    def release(self, total: NDArray[Any] | float, clip: float) -> NDArray[np.float64]:
        """Noises a sum, which no one attendee may move by more than `clip` in Euclidean norm."""
        if self.steps_left < 1:
            raise BudgetSpent("Every release that was paid for has been made.")
        self.steps_left -= 1
        return total + self.rng.normal(0, self.noise_multiplier * clip, np.shape(total))


class Ledger:
    """Store `to_json()` before anything is sent, and pass it back in on every later run.

    The operating system seeds the noise. Only tests and benchmarks pass a generator.
    """

    def __init__(
        self, stored: Mapping[str, Any] | None = None, rng: np.random.Generator | None = None
    ) -> None:
        self._entries = [dict(entry) for entry in stored["entries"]] if stored else []
        self._rng = rng or np.random.default_rng()

    @property
    def spent(self) -> float:
        """The share of the budget that is gone, from 0 to 1."""
        return self._divergence() / _whole_budget()

    @property
    def epsilon(self) -> float:
        """The ε, at `DELTA`, of all releases so far."""
        return _epsilon(self._divergence()) if self._entries else 0.0

    def can_afford(self, share: float) -> bool:
        return self.spent + share * (1 - _ROUNDING) <= 1

    def spend(self, what: str, share: float, steps: int = 1, sample_rate: float = 1) -> Gaussian:
        """Pays a share of the whole budget for so many releases, or raises `BudgetSpent`."""
        if not (share > 0 and steps > 0 and 0 < sample_rate <= 1):
            raise ValueError("A release needs a share and steps above 0, and a rate up to 1.")
        if not self.can_afford(share):
            raise BudgetSpent(f"Sending {what} would take this event past ε = {EPSILON:g}.")
        noise = _noise_multiplier(share * (1 - 2 * _ROUNDING) / steps, sample_rate)
        kind = {"what": what, "noise_multiplier": noise, "sample_rate": sample_rate}
        entry = next((entry for entry in self._entries if kind.items() <= entry.items()), None)
        if entry:
            entry["steps"] += steps
        else:
            self._entries.append(kind | {"steps": steps})
        return Gaussian(noise, sample_rate, steps, self._rng)

    def to_json(self) -> dict[str, Any]:
        """`epsilon` and `spent` are for pages, which can then show them without opacus."""
        entries = [dict(entry) for entry in self._entries]
        return {"epsilon": self.epsilon, "delta": DELTA, "spent": self.spent, "entries": entries}

    def _divergence(self) -> float:
        return sum(
            entry["steps"] * _step_divergence(entry["noise_multiplier"], entry["sample_rate"])
            for entry in self._entries
        )


def _step_divergence(noise_multiplier: float, sample_rate: float) -> float:
    from opacus.accountants.analysis.rdp import compute_rdp

    return float(
        compute_rdp(q=sample_rate, noise_multiplier=noise_multiplier, steps=1, orders=[ORDER])[0]
    )


def _epsilon(divergence: float) -> float:
    from opacus.accountants.analysis.rdp import get_privacy_spent

    # opacus warns when the best order is the first or last, so two that cannot win flank ours.
    orders, divergences = [ORDER - 1, ORDER, ORDER + 1], [np.inf, divergence, np.inf]
    return float(get_privacy_spent(orders=orders, rdp=divergences, delta=DELTA)[0])


@cache
def _whole_budget() -> float:
    return EPSILON - _epsilon(0)


@cache
def _noise_multiplier(share: float, sample_rate: float) -> float:
    allowed = share * _whole_budget()
    return float(brentq(lambda noise: _step_divergence(noise, sample_rate) - allowed, 0.05, 1e6))
