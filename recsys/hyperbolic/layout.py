"""Spaces for web processes: one that needs no training, and any space as JSON for the bundle."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

from recsys.hyperbolic.data import Array, Catalogue, Space
from recsys.hyperbolic.geometry import midpoints
from recsys.hyperbolic.tree import draw_disc, exact_directions, fold

DIMENSIONS = 32
TOPIC_RADIUS = 1.0
CURVATURE = 0.5
SHARPNESS = 12.0
PICK_WEIGHT = 1.0
ORIGIN_WEIGHT = 0.3
# Just enough to put an item without topics at the origin.
ITEM_ORIGIN_WEIGHT = 1e-3
DECIMALS = 2

TopicId = TypeVar("TopicId", bound=Hashable)
ItemId = TypeVar("ItemId", bound=Hashable)


def untrained_space(
    catalogue: Catalogue, dimensions: int = DIMENSIONS, curvature: float = CURVATURE
) -> Space:
    """Topics laid out from the tree, and items at their topics. The same tree, the same space."""
    topics = TOPIC_RADIUS * fold(exact_directions(catalogue.areas), dimensions)
    return Space(
        topics=topics,
        disc=draw_disc(catalogue.areas),
        items=at_topics(catalogue.item_topics, topics, curvature),
        bias=np.zeros(len(catalogue.item_topics)),
        learned=np.zeros(len(catalogue.item_topics), dtype=bool),
        curvature=curvature,
        sharpness=SHARPNESS,
        pick_weight=PICK_WEIGHT,
        origin_weight=ORIGIN_WEIGHT,
    )


def describe_space(
    space: Space,
    topic_ids: Sequence[TopicId],
    item_ids: Sequence[ItemId],
    item_topics: Mapping[ItemId, Iterable[TopicId]],
) -> dict[str, Any]:
    """For the bundle: {"space": {...}, "topics": {id: {at, disc}}, "items": {id: {at, bias}}}.

    `topic_ids` and `item_ids` name the space's rows: they are the ids in the order of the catalogue
    that it was made from, so store them with it. `item_topics` maps the id of every item to
    publish *now* to its topic ids, and the result has exactly those items. One that has not learned
    from taps, or that came after training, is placed from these topics; unknown topics are ignored.
    """
    if (len(topic_ids), len(item_ids)) != (len(space.topics), len(space.items)):
        raise ValueError(
            f"The space has {len(space.topics)} topics and {len(space.items)} items, "
            f"but {len(topic_ids)} and {len(item_ids)} ids were given."
        )
    topic_rows = {topic: row for row, topic in enumerate(topic_ids)}
    learned_rows = {item: row for row, item in enumerate(item_ids) if space.learned[row]}
    known = [[topic_rows[t] for t in topics if t in topic_rows] for topics in item_topics.values()]
    points, bias = at_topics(known, space.topics, space.curvature), np.zeros(len(known))
    for at, item in enumerate(item_topics):
        if (row := learned_rows.get(item)) is not None:
            points[at], bias[at] = space.items[row], space.bias[row]
    topics = zip(topic_ids, _rounded(space.topics), _rounded(space.disc, 3), strict=True)
    items = zip(item_topics, _rounded(points), _rounded(bias), strict=True)
    return {
        "space": {name: round(value, 4) for name, value in space.settings().items()},
        "topics": {topic: {"at": at, "disc": disc} for topic, at, disc in topics},
        "items": {item: {"at": at, "bias": lift} for item, at, lift in items},
    }


def at_topics(item_topics: list[list[int]], topics: Array, curvature: float) -> Array:
    return midpoints(incidence(item_topics, len(topics)), topics, curvature, ITEM_ORIGIN_WEIGHT)


def incidence(rows: list[list[int]], columns: int) -> csr_array:
    """A matrix with a 1 at each index that a row lists."""
    distinct = [sorted(set(row)) for row in rows]
    indices = np.fromiter(chain.from_iterable(distinct), dtype=np.int64)
    starts = np.cumsum([0, *map(len, distinct)])
    return csr_array((np.ones(len(indices), np.float32), indices, starts), (len(rows), columns))


def _rounded(values: Array, decimals: int = DECIMALS) -> list[Any]:
    # Adding zero turns -0.0 into 0.0.
    return (values.round(decimals) + 0.0).tolist()
