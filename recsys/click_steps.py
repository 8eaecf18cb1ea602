"""The clicks that may be learned from so far. They move in steps, like any released aggregate."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from privacy.release import CROWD, release
from recsys.click_history import View
from seren.core.models import Event

STEP = "slot-clicks"


@dataclass(frozen=True)
class Step:
    """The slot as it stood when ten more people had clicked."""

    last_view: int
    until: str
    base_rate: float

    def covered(self, views: list[View]) -> list[View]:
        until = datetime.fromisoformat(self.until)
        return [
            view._replace(clicked=False) if view.updated_at > until else view
            for view in _in_whole_crowds([view for view in views if view.id <= self.last_view])
        ]


def take_step(event: Event, views: list[View]) -> Step | None:
    """A new step if enough people have clicked since the last, and otherwise that one again."""
    counted = _in_whole_crowds(views)
    clicks = [(view.person, view.updated_at, view) for view in counted if view.clicked]

    def summarise(clicked: list[View]) -> dict[str, Any]:
        until = max(view.updated_at for view in clicked)
        # Whole tens, or the sponsors' reports could be subtracted from it to leave one click.
        rate = round(len(clicked) / CROWD) * CROWD / len(counted)
        return vars(Step(views[-1].id, until.isoformat(), min(max(round(rate, 3), 0.001), 0.999)))

    step = release(event, STEP, clicks, summarise).value
    return Step(**step) if step else None


def _in_whole_crowds(views: list[View]) -> list[View]:
    """Each campaign's views, up to the last time that ten more people had seen it."""
    waiting: dict[int, list[View]] = defaultdict(list)
    viewers: dict[int, set[int]] = defaultdict(set)
    counted = []
    for view in views:
        waiting[view.campaign].append(view)
        viewers[view.campaign].add(view.person)
        if len(viewers[view.campaign]) == CROWD:
            counted += waiting.pop(view.campaign)
            del viewers[view.campaign]
    return sorted(counted)
