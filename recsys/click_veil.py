"""Hiding from the click model every input that fewer than ten people have clicked with.

Otherwise the weight of a topic that one person has pinned would be a record of their clicks, and
an organiser could read it out by drafting a campaign on that topic.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from privacy.release import CROWD
from recsys.clicks.data import NOTHING, Clicks


@dataclass(frozen=True)
class Veil:
    categories: dict[str, list[int]]
    """For each field, those that may be seen."""
    constants: list[tuple[int, float]]
    """The numbers in which too few people stand out, each with the value that all get instead."""

    @classmethod
    def over(cls, clicks: Clicks) -> Self:
        hits = clicks[clicks.clicked]
        constants = []
        for column, values in enumerate(hits.numbers.T):
            usual = _commonest(values)
            if len(set(hits.attendees[values != usual])) < CROWD:
                constants.append((column, float(usual)))
        seen = {name: _crowded(held, hits.attendees) for name, held in hits.categories.items()}
        return cls(seen, constants)

    def applied_to(self, clicks: Clicks) -> Clicks:
        numbers = clicks.numbers.copy()
        for column, value in self.constants:
            numbers[:, column] = value
        categories = {
            name: np.where(np.isin(held, self.categories[name]), held, NOTHING)
            for name, held in clicks.categories.items()
        }
        return replace(clicks, numbers=numbers, categories=categories)


def _commonest(values: NDArray[np.float32]) -> Any:
    distinct, counts = np.unique(values, return_counts=True)
    return distinct[counts.argmax()] if len(values) else 0


def _crowded(held: NDArray[np.int64], attendees: NDArray[np.int64]) -> list[int]:
    rows, places = np.nonzero(held != NOTHING)
    pairs = np.unique(np.column_stack([held[rows, places], attendees[rows]]), axis=0)
    return np.flatnonzero(np.bincount(pairs[:, 0]) >= CROWD).tolist()
