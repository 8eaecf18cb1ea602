"""A richer prior, for when feedback hints at whole sets of picks: which topics go together.

The crowd falls into a few circles. Each has its own urn, which is drawn around the crowd's.
"""

import numpy as np

from privacy.device.topic_line import MAX_PICKS
from privacy.inference.crowd import USUAL_BREADTH, USUAL_DRAWS, Crowd, Floats, Habits, Integers

_CIRCLES = 6
_IMAGINED_PICKS = 3
_IMAGINED_PEOPLE = 8
_EARLIER = np.tri(MAX_PICKS, k=-1, dtype=np.bool_)


class Circles:
    """The prior's part of one Markov chain. `resample` takes one step, given everyone's draws."""

    def __init__(self, crowd: Crowd, picks: Integers, rng: np.random.Generator) -> None:
        self.crowd, self.rng = crowd, rng
        self.habits, self.popularity = crowd.habits, crowd.popularity
        self.within_area = np.tile(crowd.within_area, (_CIRCLES, 1))
        self.area_share = np.tile(crowd.area_share, (_CIRCLES, 1))
        # Neighbours on the line are related, so stretches of it make good first circles.
        rank = np.argsort(np.argsort(crowd.areas[picks[:, 0]] + rng.random(len(picks))))
        self.circle = rank * _CIRCLES // len(picks)

    def resample(self, picks: Integers, count: Integers) -> None:
        person, position = np.nonzero(np.arange(MAX_PICKS) < count[:, None])
        topic, areas = picks[person, position], self.crowd.areas[picks]
        area, circle = areas[person, position], self.circle[person]
        repeats = ((areas[person] == area[:, None]) & _EARLIER[position]).sum(axis=1)

        # A draw tells of its circle's taste only if it did not just follow an earlier draw.
        weight = self.habits.breadth * self.area_share[circle, area]
        fresh = weight / (weight + repeats)
        self._resample_urns(circle, topic, area, fresh)
        self.habits = _refit_habits(self.habits.breadth, count, position, fresh)

        urns = self.habits.breadth * self.area_share[:, area] + repeats
        chances = np.log(self.within_area[:, topic] * urns)
        fit = np.add.reduceat(chances, np.flatnonzero(position == 0), axis=1)
        fit += np.log(np.bincount(self.circle, minlength=_CIRCLES) + _IMAGINED_PEOPLE)[:, None]
        self.circle = (fit + self.rng.gumbel(size=fit.shape)).argmax(axis=0)

    def _resample_urns(
        self, circle: Integers, topic: Integers, area: Integers, fresh: Floats
    ) -> None:
        crowd = self.crowd
        by_topic = _count(circle, topic, len(crowd.areas), np.ones(len(topic)))
        overall = self._sample_within_areas(by_topic.sum(axis=0) + 1)
        self.popularity = overall * crowd.area_share[crowd.areas]
        imagined = _IMAGINED_PICKS * overall * np.bincount(crowd.areas)[crowd.areas]
        self.within_area = self._sample_within_areas(by_topic + imagined)

        areas = len(crowd.area_share)
        imagined = _IMAGINED_PICKS * areas * crowd.area_share
        shares = self.rng.gamma(_count(circle, area, areas, fresh) + imagined) + 1e-4
        self.area_share = shares / shares.sum(axis=1, keepdims=True)

    def _sample_within_areas(self, counts: Floats) -> Floats:
        """One Dirichlet draw for each area."""
        weights = self.rng.gamma(counts) + 1e-4
        return weights / (weights @ self.crowd.membership)[..., self.crowd.areas]


def _count(circle: Integers, item: Integers, items: int, weights: Floats) -> Floats:
    counts = np.bincount(circle * items + item, weights, _CIRCLES * items)
    return counts.astype(np.float64).reshape(_CIRCLES, items)


def _refit_habits(breadth: float, count: Integers, position: Integers, fresh: Floats) -> Habits:
    """One fixed-point step for the breadth, and the histogram of draws."""
    later = position > 0
    exposure = (1 / (breadth + position[later])).sum()
    breadth = float((fresh[later].sum() + 1) / (exposure + 1 / USUAL_BREADTH))
    draws = np.bincount(count, minlength=MAX_PICKS + 1) + _IMAGINED_PEOPLE * USUAL_DRAWS
    return Habits(breadth, draws / draws.sum())
