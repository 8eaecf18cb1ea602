"""The prior over someone's topics, fitted to the whole crowd's reports and pins.

A person makes 1 to MAX_PICKS draws from an urn. Each draw takes an area, favouring those that they
have drawn already, and then one of its topics by popularity. A topic drawn twice counts once.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar

from privacy.device.topic_line import MAX_PICKS

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]
Flags = NDArray[np.bool_]

_EM_STEPS = 30
_MAX_FITTED_CELLS = 4_000_000
USUAL_BREADTH = 5.0
USUAL_DRAWS = np.r_[0, 0.8 ** np.arange(MAX_PICKS)]
USUAL_DRAWS /= USUAL_DRAWS.sum()


@dataclass(frozen=True)
class Habits:
    """How people pick, whatever the tree."""

    breadth: float = USUAL_BREADTH
    """The urn's concentration. After m draws, the next one ignores them with odds breadth : m."""
    draws: Floats = field(default_factory=USUAL_DRAWS.copy)
    """The share of people who make 0, 1, ... MAX_PICKS draws."""


@dataclass(frozen=True)
class Crowd:
    areas: Integers
    popularity: Floats
    """The chance of each topic in a first draw."""
    habits: Habits

    @cached_property
    def area_share(self) -> Floats:
        return np.bincount(self.areas, self.popularity).astype(np.float64)

    @cached_property
    def within_area(self) -> Floats:
        return self.popularity / self.area_share[self.areas]

    @cached_property
    def membership(self) -> Floats:
        """(topics, areas): multiplying by it sums over each area."""
        return np.eye(len(self.area_share), dtype=np.float32)[self.areas]

    def next_draw(self, drawn: Floats) -> Floats:
        """(people, topics): the chance of each topic, after the given number of draws by area."""
        weights = drawn + (self.habits.breadth * self.area_share).astype(np.float32)
        weights /= weights.sum(axis=1, keepdims=True)
        return weights[:, self.areas] * self.within_area.astype(np.float32)

    def explain(self, likelihood: Floats, pinned: Flags) -> tuple[Floats, Floats]:
        """The chance of each report together with each explanation of it.

        Either it is about a private pick, (people, topics), or every draw is pinned and it is about
        one of those, (people,).
        """
        pins = pinned.sum(axis=1)
        following = self.next_draw(pinned @ self.membership)
        counts = np.arange(MAX_PICKS + 1)
        draws = self.habits.draws * (counts >= pins[:, None])
        repeat = np.einsum("it,it->i", following, pinned).clip(max=1)
        all_repeats = repeat[:, None] ** np.maximum(counts - pins[:, None], 0)
        nothing_private = (draws * all_repeats).sum(axis=1) / draws.sum(axis=1)

        following[pinned] = 0
        following *= ((1 - nothing_private) / np.maximum(1 - repeat, 1e-6))[:, None]
        about_pins = np.einsum("it,it->i", likelihood, pinned) / np.maximum(pins, 1)
        return following * likelihood, nothing_private * about_pins


def fit_crowd(areas: Integers, likelihood: Floats, pinned: Flags, habits: Habits) -> Crowd:
    """Fit popularity to reports and pins. Without pins, reports say nothing about `habits`."""
    stride = 1 + likelihood.size // _MAX_FITTED_CELLS
    likelihood, pinned = likelihood[::stride], pinned[::stride]
    crowd = Crowd(areas, _fit_popularity(areas, likelihood, pinned), habits)
    pinners = np.flatnonzero(pinned.any(axis=1))[: _MAX_FITTED_CELLS // 20 // len(areas)]
    return _fit_habits(crowd, likelihood[pinners], pinned[pinners]) if len(pinners) else crowd


def _fit_popularity(areas: Integers, likelihood: Floats, pinned: Flags) -> Floats:
    """EM, with one imagined pick for each topic, shared out in favour of the popular areas."""
    topics = len(areas)
    pins, area_size = pinned.sum(axis=0), np.bincount(areas)[areas]
    popularity = np.full(topics, 1 / topics)
    for _ in range(_EM_STEPS):
        evidence = likelihood @ popularity.astype(likelihood.dtype)
        picks = pins + popularity * ((1 / evidence) @ likelihood)
        area_mean = 1 + np.bincount(areas, picks)[areas] / area_size
        popularity = picks + area_mean / area_mean.mean()
        popularity /= popularity.sum()
    return popularity


def _fit_habits(crowd: Crowd, likelihood: Floats, pinned: Flags) -> Crowd:
    """How near reports land to pins tells the breadth; how often on them, the number of draws."""

    def variant(log_breadth: float, tilt: float) -> Crowd:
        draws = crowd.habits.draws * np.exp(tilt * np.arange(MAX_PICKS + 1))
        habits = Habits(float(np.exp(log_breadth)), draws / draws.sum())
        return Crowd(crowd.areas, crowd.popularity, habits)

    def cost(log_breadth: float, tilt: float) -> float:
        private, public = variant(log_breadth, tilt).explain(likelihood, pinned)
        fit = np.log(private.sum(axis=1) + public).sum()
        return 2 * tilt**2 + (log_breadth - np.log(USUAL_BREADTH)) ** 2 / 2 - fit

    search = {"method": "bounded", "options": {"xatol": 0.05}}
    log_breadth, tilt = np.log(crowd.habits.breadth), 0.0
    for _ in range(2):
        log_breadth = minimize_scalar(cost, bounds=(-2, 5), args=(tilt,), **search).x
        tilt = minimize_scalar(
            lambda t, b: cost(b, t), bounds=(-2, 1), args=(log_breadth,), **search
        ).x
    return variant(log_breadth, tilt)
