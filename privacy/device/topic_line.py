"""The topic line: a tree's leaves side by side, so that noise moves a pick to related topics."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from random import Random
from typing import Any

from .errors import ReportError
from .mechanism import LOW_WEIGHT, Mechanism, high_weight

MAX_PICKS = 8
MAX_LEAVES = 2000

TopicId = int | str


@dataclass(frozen=True)
class TopicLine:
    """One version of an event's topic ids, in tree order."""

    version: int
    topics: Sequence[TopicId]

    def __post_init__(self) -> None:
        object.__setattr__(self, "topics", tuple(self.topics))
        if not 1 <= len(self.topics) <= MAX_LEAVES:
            raise ReportError(f"A topic line must have 1 to {MAX_LEAVES} topics.")
        if len(self._position_of) != len(self.topics):
            raise ReportError("A topic line must not list a topic twice.")

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "TopicLine":
        return cls(data["version"], data["topics"])

    def positions(self, topics: Iterable[TopicId]) -> set[int]:
        try:
            return {self._position_of[topic] for topic in topics}
        except KeyError:
            raise ReportError("A picked topic is not on this event's topic line.") from None

    @cached_property
    def _position_of(self) -> dict[TopicId, int]:
        return {topic: position for position, topic in enumerate(self.topics)}


def centre_width(hundredths: int, leaves: int) -> int:
    """How many neighbouring leaves a report points at.

    The square-wave mechanism's share of the line, to the nearest leaf:
    (ε e^ε - e^ε + 1) / (e^ε (e^ε - 1 - ε)). To change it, see "Changing the mechanism" in
    docs/device-spec.md.
    """
    high = high_weight(hundredths)
    numerator = ((hundredths - 100) * high + 100 * LOW_WEIGHT) * LOW_WEIGHT
    denominator = high * (100 * high - (100 + hundredths) * LOW_WEIGHT)
    return max(1, (2 * leaves * numerator + denominator) // (2 * denominator))


@lru_cache(maxsize=1024)
def topic_mechanism(hundredths: int, leaves: int) -> Mechanism:
    """The table for a topics report: one row a leaf."""
    return Mechanism(leaves, centre_width(hundredths, leaves), high_weight(hundredths))


def distinct_picks(picks: Iterable[TopicId]) -> list[TopicId]:
    distinct = list(dict.fromkeys(picks))
    if len(distinct) > MAX_PICKS:
        raise ReportError(f"Pick at most {MAX_PICKS} topics.")
    return distinct


def fill_slots(
    picks: Iterable[TopicId], pinned: Iterable[TopicId], line: TopicLine, rng: Random
) -> list[int]:
    """The feature vector: a leaf's position in each of the MAX_PICKS slots.

    The picks repeat from a random start. That makes each equally likely in every slot even when
    their number does not divide the slots, so the reported slot says nothing.
    """
    picked, public = line.positions(distinct_picks(picks)), line.positions(pinned)
    candidates = sorted(picked - public or public) or [rng.randrange(len(line.topics))]
    start = rng.randrange(len(candidates))
    return [candidates[(start + slot) % len(candidates)] for slot in range(MAX_PICKS)]
