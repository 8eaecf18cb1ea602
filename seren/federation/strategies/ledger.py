"""The privacy budget of one member, and the only source of noise.

Two data sets are neighbours when one has all the rows of one more attendee. Every release is a
sum over attendees, each clipped to a norm, plus Gaussian noise. Costs are Rényi divergences from
opacus at one order, fixed beforehand. They add up, so a cost is a plain share of the budget, and
stopping at the whole is sound even when later costs depend on earlier results (Feldman and Zrnic).
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq

EPSILON = 4.0
DELTA = 1e-5
ORDER = 6  # The whole order that allows the least noise at this ε and δ.
_ROUNDING = 1e-9

Total = NDArray[Any] | float
Release = Callable[[Total, float], NDArray[np.float64]]
"""`Ledger.release`, with its name and its price filled in."""


class BudgetSpent(Exception):
    """The release would take the member past ε, so it was not made."""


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
        """A bound at `DELTA`. It is tight for the whole budget, and far too high for a little."""
        return _epsilon(self._divergence()) if self._entries else 0.0

    def can_afford(self, share: float) -> bool:
        return self.spent + share * (1 - _ROUNDING) <= 1

    def release(self, what: str, share: float, total: Total, clip: float) -> NDArray[np.float64]:
        """Noises a sum, which no one attendee may move by more than `clip` in Euclidean norm.

        It pays a share of the whole budget for that, or raises `BudgetSpent`.
        """
        if not share > 0:
            raise ValueError("A release needs a share above 0.")
        if not self.can_afford(share):
            raise BudgetSpent(f"Sending {what} would take this event past ε = {EPSILON:g}.")
        noise = _noise_multiplier(share * (1 - 2 * _ROUNDING))
        kind = {"what": what, "noise_multiplier": noise}
        if entry := next((e for e in self._entries if kind.items() <= e.items()), None):
            entry["steps"] += 1
        else:
            self._entries.append(kind | {"steps": 1})
        return total + self._rng.normal(0, noise * clip, np.shape(total))

    def to_json(self) -> dict[str, Any]:
        """`spent` is for pages, which can then show it without opacus."""
        return {"spent": self.spent, "entries": [dict(entry) for entry in self._entries]}

    def _divergence(self) -> float:
        return sum(e["steps"] * _step_divergence(e["noise_multiplier"]) for e in self._entries)


def _step_divergence(noise_multiplier: float) -> float:
    from opacus.accountants.analysis.rdp import compute_rdp

    return float(compute_rdp(q=1, noise_multiplier=noise_multiplier, steps=1, orders=[ORDER])[0])


def _epsilon(divergence: float) -> float:
    from opacus.accountants.analysis.rdp import get_privacy_spent

    # opacus warns when the best order is the first or last, so two that cannot win flank ours.
    orders, divergences = [ORDER - 1, ORDER, ORDER + 1], [np.inf, divergence, np.inf]
    return float(get_privacy_spent(orders=orders, rdp=divergences, delta=DELTA)[0])


@cache
def _whole_budget() -> float:
    return EPSILON - _epsilon(0)


@cache
def _noise_multiplier(share: float) -> float:
    allowed = share * _whole_budget()
    return float(brentq(lambda noise: _step_divergence(noise) - allowed, 0.05, 1e6))
