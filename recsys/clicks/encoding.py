"""Impressions as the model's input, alike at all events that share a topic tree.

`areas` names each topic's area, in the tree's order, and a topic is its index in that list.
Every scale is a constant, so that a row depends on nobody but its own attendee.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from recsys.clicks.data import NOTHING, Clicks, Features, Field, padded, stable_hash

ROLES = 32
CAMPAIGNS = 1024
NUMBERS = 9
CAMPAIGN_FACTS = slice(-3, None)
"""The numbers that say whether it has an image, a link and a text."""


@dataclass(frozen=True)
class Person:
    """What an attendee's public card says. `key` lasts, and decides if they are held out."""

    key: int
    pins: Sequence[int] = ()
    role: str = ""
    newcomer: bool = False


@dataclass(frozen=True)
class Campaign:
    """With a lasting `key`, the event learns this campaign's own appeal, and never shares it."""

    topics: Sequence[int] = ()
    has_image: bool = False
    has_link: bool = False
    has_text: bool = False
    key: int | None = None


def features(topic_count: int) -> Features:
    return Features(
        NUMBERS,
        (
            Field("pins", topic_count),
            Field("topics", topic_count),
            Field("common", topic_count),
            Field("role", ROLES),
            Field("campaign", CAMPAIGNS, local=True),
        ),
    )


def encode(
    areas: Sequence[str],
    people: Sequence[Person],
    campaigns: Sequence[Campaign],
    shown: ArrayLike,
    clicked: ArrayLike | None = None,
) -> Clicks:
    """`shown` lists pairs of indices: (person, campaign). For a forecast, leave `clicked` out."""
    who, what = np.asarray(shown, np.int64).reshape(-1, 2).T
    pins = _topics([person.pins for person in people], len(areas))[who]
    topics = _topics([campaign.topics for campaign in campaigns], len(areas))[what]
    is_common = _is_among(pins, topics)
    area_of = np.append(np.unique(areas, return_inverse=True)[1], NOTHING)
    pin_count, topic_count = (pins != NOTHING).sum(1), (topics != NOTHING).sum(1)
    facts = np.array([(c.has_image, c.has_link, c.has_text) for c in campaigns]).reshape(-1, 3)
    numbers = [
        2 * is_common.sum(1) / np.sqrt(np.maximum(pin_count * topic_count, 1)) - 0.5,
        is_common.any(1) - 0.5,
        _is_among(area_of[pins], area_of[topics]).sum(1) / np.maximum(pin_count, 1) - 0.5,
        np.log1p(pin_count) / 2 - 0.5,
        np.log1p(topic_count) - 1,
        np.array([person.newcomer for person in people])[who],
        facts[what],
    ]
    roles = [" ".join(person.role.casefold().split()) for person in people]
    categories = {
        "pins": pins,
        "topics": topics,
        "common": np.where(is_common, pins, NOTHING),
        "role": padded([[stable_hash(role, ROLES)] if role else [] for role in roles])[who],
        "campaign": padded([[] if c.key is None else [c.key % CAMPAIGNS] for c in campaigns])[what],
    }
    return Clicks(
        features(len(areas)),
        np.column_stack(numbers).astype(np.float32),
        categories,
        np.zeros(len(who), bool) if clicked is None else np.asarray(clicked, bool),
        np.array([person.key for person in people], np.int64)[who],
    )


def _topics(lists: Sequence[Sequence[int]], count: int) -> NDArray[np.int64]:
    if not all(0 <= topic < count for topics in lists for topic in topics):
        raise ValueError(f"A topic is outside the tree's {count} topics.")
    return padded([sorted(set(topics)) for topics in lists])


def _is_among(these: NDArray[np.int64], those: NDArray[np.int64]) -> NDArray[np.bool_]:
    return (these[:, :, None] == those[:, None, :]).any(2) & (these != NOTHING)
