"""From a bundle and what its owner has done, to cards that say why they are suggested."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from .ranking import DEFAULT_LIMIT, Id, Ranker

Json = dict[str, Any]

KINDS = ("people", "talk", "campaign")


class Suggester:
    def __init__(self, bundle: Mapping[str, Any]) -> None:
        self._ranker = Ranker(bundle)
        self.topics, self.items, self.people = (
            {card["id"]: card for card in bundle[part]} for part in ("topics", "items", "people")
        )

    def suggest(
        self,
        kind: str,
        owner: int,
        topics: Sequence[Id],
        discoveries: Mapping[str, Any],
        now: datetime,
        limit: int = DEFAULT_LIMIT,
    ) -> list[Json]:
        """Each has an `id`, a `score`, its `card`, and `why`: a `topic` or `item`, with a `name`.

        Left out are what is tapped or over, the owner, and those whom they have blocked or met.
        """
        if kind not in KINDS:
            raise ValueError(f"The kind is one of {', '.join(KINDS)}.")
        taps = discoveries["taps"]
        if kind == "people":
            hidden = [owner, *discoveries["leave_out"]]
            cards, ranked = self.people, self._ranker.rank_people(topics, taps, hidden, limit)
        else:
            hidden = [id_ for id_, item in self.items.items() if _is_over(item, now)]
            cards, ranked = self.items, self._ranker.rank_items(kind, topics, taps, hidden, limit)
        return [{**one, "card": cards[one["id"]], "why": self._named(one["why"])} for one in ranked]

    def _named(self, why: Json | None) -> Json | None:
        if why is None:
            return None
        if "topic" in why:
            return {**why, "name": self.topics[why["topic"]]["name"]}
        return {**why, "name": self.items[why["item"]]["title"]}


def _is_over(item: Json, now: datetime) -> bool:
    last = item["ends_at"] or (item["kind"] == "talk" and item["starts_at"])
    return bool(last) and datetime.fromisoformat(last) <= now
