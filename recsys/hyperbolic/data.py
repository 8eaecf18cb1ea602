"""What the recommender learns from, and what it returns."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Catalogue:
    """Each topic's area path ("Science › Physics", or ""), and each item's topic indices."""

    areas: list[str]
    item_topics: list[list[int]]

    def __post_init__(self) -> None:
        _check_indices(self.item_topics, len(self.areas), "topic")


@dataclass(frozen=True)
class Likes:
    """For each person, the indices of the items that they tapped and of their known topics."""

    items: list[list[int]]
    topics: list[list[int]]

    def __post_init__(self) -> None:
        if len(self.items) != len(self.topics):
            raise ValueError(
                f"There are taps of {len(self.items)} people, but topics of {len(self.topics)}."
            )

    def check_against(self, catalogue: Catalogue) -> None:
        _check_indices(self.items, len(catalogue.item_topics), "item")
        _check_indices(self.topics, len(catalogue.areas), "topic")

    def shared_by(self, min_people: int) -> "Likes":
        """Only the items, and then the topics, that at least `min_people` people have in common.

        Topics count too: pins are public, so a topic that moved towards the taps of its only
        holder would give those taps away. People who are left without a tap are dropped.
        """
        items = _common(self.items, min_people)
        tappers = [person for person, taps in enumerate(items) if taps]
        topics = _common([self.topics[person] for person in tappers], min_people)
        return Likes([items[person] for person in tappers], topics)


@dataclass(frozen=True, eq=False)
class Space:
    """A model, with rows in the order of its catalogue. It holds nothing about any one person.

    Points are in the coordinates of `geometry`, except `disc`, which is the topics' map in the
    unit Poincaré disc. An item that is not `learned` lies at its topics' midpoint with no bias.
    """

    topics: Array
    disc: Array
    items: Array
    bias: Array
    learned: NDArray[np.bool_]
    curvature: float
    sharpness: float
    pick_weight: float
    origin_weight: float

    def settings(self) -> dict[str, float]:
        """The numbers that are not arrays, ready for JSON."""
        return {f.name: getattr(self, f.name) for f in fields(self) if f.type is float}

    def to_arrays(self) -> tuple[dict[str, NDArray[Any]], dict[str, float]]:
        """The arrays and the settings: the two arguments of `from_arrays`."""
        arrays = {f.name: getattr(self, f.name) for f in fields(self) if f.type is not float}
        return arrays, self.settings()

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], settings: Mapping[str, Any]) -> Self:
        """Keys that are not the space's own, such as ids stored beside it, are ignored."""
        stored = {**settings, **arrays}
        return cls(**{f.name: stored[f.name] for f in fields(cls)})


def _common(rows: list[list[int]], min_people: int) -> list[list[int]]:
    people = Counter(chain.from_iterable(map(set, rows)))
    return [sorted({index for index in row if people[index] >= min_people}) for row in rows]


def _check_indices(rows: Iterable[list[int]], count: int, noun: str) -> None:
    if not all(0 <= index < count for row in rows for index in row):
        raise ValueError(f"One {noun} index is outside the catalogue's {count} {noun}s.")
