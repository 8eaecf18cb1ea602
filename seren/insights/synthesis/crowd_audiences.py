"""How many people care about any of some topics, with a 95% interval."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from privacy.inference.crowd import Floats
from seren.insights.synthesis.crowd import FittedCrowd

# Reports hide how many topics a person picks. Unless we are told, the mean is somewhere in here.
_UNKNOWN_PICKS = (1.3, 7.0)
# Standard deviations of logs: of how many topics one audience's people pick, against the crowd's
# mean, and of the odds that a second pick of theirs falls among the same topics.
_PICKS_DOUBT = 0.03
_OVERLAP_DOUBT = 0.55
# The Dirichlet weight with which the topics of a pool are taken to share its people.
_POOL_EVENNESS = 2.0


class Audience(NamedTuple):
    size: int
    low: int
    high: int


class Audiences:
    """`picks` is the mean number of topics a person, if known. The same crowd, the same answers."""

    def __init__(self, crowd: FittedCrowd, picks: float | None) -> None:
        rng, draws = np.random.default_rng(0), len(crowd.private)
        evenly = (np.arange(draws)[:, None] + 0.5) / draws
        if picks is None:
            least, most = np.maximum(_UNKNOWN_PICKS, crowd.pins.sum() / crowd.people)
            means = least * (most / least) ** evenly
        else:
            means = np.full_like(evenly, picks)
        self._crowd = crowd
        self._holders = crowd.holders(means * np.exp(_PICKS_DOUBT * ndtri(rng.permutation(evenly))))
        for cell in np.flatnonzero(np.bincount(crowd.cells) > 1):
            pool = np.flatnonzero(crowd.cells == cell)
            split = rng.dirichlet(np.full(len(pool), _POOL_EVENNESS), draws)
            self._holders[:, pool] *= len(pool) * split
        self._picks = np.maximum(self._holders.sum(axis=1, keepdims=True) / crowd.people, 1)
        self._overlap = np.exp(_OVERLAP_DOUBT * ndtri(rng.permutation(evenly)))

    def of(self, topics: Sequence[int]) -> Audience:
        chosen = sorted(set(topics))
        sizes = self._holders[:, chosen] * (self._counted_once(chosen) if len(chosen) > 1 else 1)
        sizes = np.minimum(sizes.sum(axis=1), self._crowd.people)
        low, size, high = np.quantile(sizes, [0.025, 0.5, 0.975], method="weibull")
        return Audience(round(size), round(low), round(high))

    def _counted_once(self, chosen: list[int]) -> Floats:
        """For a holder of each topic, the mean of 1 / (how many of the chosen topics they hold).

        With k picks, of which each other one is among the chosen with chance r, that is
        (1 − (1 − r)^k) / kr.
        """
        lifts = self._crowd.lifts[:, chosen]
        within = self._holders[:, chosen] @ lifts[chosen]
        without = np.maximum(self._holders @ lifts - within, 0)
        chance = np.clip(within / (within + without / self._overlap + 1e-12), 1e-9, 1)
        return (1 - (1 - chance) ** self._picks) / (self._picks * chance)
