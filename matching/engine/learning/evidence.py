"""Everything the server knows about one event, as plain arrays. People are numbered from 0."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Meetings:
    """One row for each seat taken in a past round, in any order. Absentees have no row."""

    seat: Integers
    """An id that the seat keeps for good. It decides which ratings are held out."""
    person: Integers
    round: Integers
    meeting: Integers
    """Equal for those who really sat together, and different across rounds."""
    rating: Integers
    """1 to 5, or 0 for no answer."""
    ticks: Integers
    """(ticks, 2): a row here and a person whom it ticked. Other mates of a rated row are a no."""

    @classmethod
    def none(cls) -> "Meetings":
        empty = np.zeros(0, np.int64)
        return cls(empty, empty, empty, empty, empty, empty.reshape(0, 2))


@dataclass(frozen=True)
class Evidence:
    areas: Integers
    """(topics,): the area of each leaf, in the order of the topic line."""
    likelihood: Floats
    """(people, topics): the chance of the report if its slot held that topic; ones without one."""
    pinned: Flags
    """(people, topics)"""
    roles: Integers
    """(people,): an index into `role_names`, or -1."""
    role_names: tuple[str, ...]
    newcomers: Flags
    sliders: Floats
    """(people, questions): posterior means in [-1, 1]. There may be no questions."""
    meetings: Meetings

    @property
    def size(self) -> int:
        return len(self.likelihood)

    def with_a_topic(self) -> "Evidence":
        """An event without topics is one in which everyone holds the same."""
        if len(self.areas):
            return self
        alike = np.ones((self.size, 1), np.float32)
        return replace(self, areas=np.zeros(1, np.int64), likelihood=alike, pinned=alike == 0)
