"""A head start from people who have picked topics but tapped nothing, such as synthetic ones."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from privacy.audit.cells import CROWD
from recsys.hyperbolic.data import Array, Catalogue, Space
from recsys.hyperbolic.layout import at_topics, incidence, untrained_space

# A topic that few people pick says more about them, so it lies further from the origin.
RARITY_POWER = 0.12


@dataclass(frozen=True, eq=False)
class HeadStart:
    pulls: Array
    """(topics, topics): the correlations between picks, less one standard error."""
    reach: Array
    """The log of the factor by which each topic moves outwards."""

    @classmethod
    def from_picks(cls, people: list[list[int]], topics: int) -> Self:
        """People list topic indices. Topics that under CROWD of them hold are all alike."""
        picks, count = incidence(people, topics), len(people)
        together = (picks.T @ picks).toarray().astype(np.float64)
        holders = together.diagonal()
        spread = np.sqrt(holders * (count - holders))
        spread[(holders < CROWD) | (holders == count)] = np.inf
        correlation = (count * together - np.outer(holders, holders)) / np.outer(spread, spread)
        np.fill_diagonal(correlation, 0)
        pulls = np.sign(correlation) * np.maximum(abs(correlation) - count**-0.5, 0)
        holders = np.maximum(holders, CROWD)
        return cls(pulls, RARITY_POWER * np.log(holders.mean() / holders))

    def rearranged(self, rows: list[int | None]) -> "HeadStart":
        """For another tree, given each topic's row here. A new one, with None, is left in place."""
        at = [len(self.reach) if row is None else row for row in rows]
        return HeadStart(np.pad(self.pulls, (0, 1))[np.ix_(at, at)], np.pad(self.reach, (0, 1))[at])

    def applied_to(self, space: Space, catalogue: Catalogue) -> Space:
        """Turn each topic towards those that go with it. Items follow their topics."""
        topics = space.topics + self.pulls @ space.topics
        radii = np.linalg.norm(space.topics, axis=1) * np.exp(self.reach)
        topics *= (radii / np.linalg.norm(topics, axis=1))[:, None]
        items = at_topics(catalogue.item_topics, topics, space.curvature)
        return replace(space, topics=topics, items=items)


def pretrain(catalogue: Catalogue, people: list[list[int]]) -> Space:
    """A space whose topics lie near those that the same people pick. People list topic indices."""
    start = HeadStart.from_picks(people, len(catalogue.areas))
    return start.applied_to(untrained_space(catalogue), catalogue)
