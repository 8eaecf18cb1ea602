"""An event's recommender as it is stored: a space, and the ids that name its rows."""

from dataclasses import dataclass
from typing import Self

from recsys.hyperbolic.data import Catalogue, Space
from seren.core.artifacts.versions import load_current
from seren.core.models import Event

RECOMMENDER = "recommender"


@dataclass(frozen=True)
class Rows:
    """The tree and the items at one time, in the order of a space's rows."""

    topic_ids: list[int]
    areas: list[str]
    item_ids: list[int]
    item_topics: list[list[int]]

    @classmethod
    def of(cls, event: Event) -> Self:
        areas = dict(event.topics.exclude(position=None).values_list("pk", "area"))
        items = dict(event.items.order_by("pk").values_list("pk", "topics"))
        return cls(list(areas), list(areas.values()), list(items), list(items.values()))

    def has_tree_of(self, other: "Rows") -> bool:
        return (self.topic_ids, self.areas) == (other.topic_ids, other.areas)

    def catalogue(self) -> Catalogue:
        return Catalogue(self.areas, indices(self.item_topics, self.topic_ids))


def indices(lists: list[list[int]], ids: list[int]) -> list[list[int]]:
    """Turn ids into row numbers, dropping those that have no row."""
    rows = {id_: row for row, id_ in enumerate(ids)}
    return [[rows[id_] for id_ in listed if id_ in rows] for listed in lists]


def current_space(event: Event, now: Rows) -> tuple[Space, Rows] | None:
    """None if there is no model yet, or if it was made for another tree."""
    stored = load_current(event, RECOMMENDER)
    if stored is None:
        return None
    arrays, settings = stored
    rows = Rows(**settings["rows"])
    return (Space.from_arrays(arrays, settings), rows) if rows.has_tree_of(now) else None
