"""An event's head start: what synthetic people taught its recommender before any tap."""

from django.db import transaction

from recsys.changes import items_changed
from recsys.hyperbolic.pretraining import HeadStart
from seren.core.artifacts.versions import load_current, store_version
from seren.core.events.access import lock_event
from seren.core.models import Event

HEAD_START = "recommender start"


def give_head_start(event: Event, topic_ids: list[int], people: list[list[int]]) -> None:
    """Every later version starts from this. People list their topics as indices of `topic_ids`."""
    arrays = vars(HeadStart.from_picks(people, len(topic_ids)))
    settings = {"topic_ids": topic_ids}
    with transaction.atomic():
        lock_event(event.pk)
        store_version(
            event,
            HEAD_START,
            arrays,
            settings,
            examples=len(people),
            error=None,
            previous_error=None,
        )
        items_changed(event)


def head_start_version(event: Event) -> int:
    return event.artifacts.filter(kind=HEAD_START).count()


def current_head_start(event: Event, topic_ids: list[int]) -> HeadStart | None:
    stored = load_current(event, HEAD_START)
    if stored is None:
        return None
    arrays, settings = stored
    rows = {topic: row for row, topic in enumerate(settings["topic_ids"])}
    return HeadStart(**arrays).rearranged([rows.get(topic) for topic in topic_ids])
