"""An event's tree of topics, and the versions of the line that its leaves are laid along."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from seren.core.errors import Conflict, Refusal
from seren.core.events.access import lock_event
from seren.core.models import Event, Topic, TopicLine
from seren.core.prepared import Prepared

MAX_TOPICS = 2000


@transaction.atomic
def save_tree(event: Event, leaves: Sequence[tuple[str, str]]) -> None:
    """Make these distinct (area, topic) pairs the tree, keeping the id of each topic that stays."""
    check_tree_size(leaves)
    lock_event(event.pk)
    existing = list(event.topics.all())
    topics = [topic or Topic(event=event) for topic in _match(existing, leaves)]
    for topic in existing:
        topic.position = None
    for position, (topic, (area, name)) in enumerate(zip(topics, leaves, strict=True)):
        topic.area, topic.name, topic.position = area, name, position
    Topic.objects.bulk_update(existing, ["area", "name", "position"], batch_size=200)
    Topic.objects.bulk_create([topic for topic in topics if topic.pk is None])

    order = [topic.pk for topic in topics]
    line = event.topic_lines.order_by("version").last()
    if line is None or line.topics != order:
        event.topic_lines.create(version=line.version + 1 if line else 1, topics=order)


def check_tree_size(leaves: Sequence[tuple[str, str]]) -> None:
    if not 1 <= len(leaves) <= MAX_TOPICS:
        raise Refusal("tree_size", _("A tree has from 1 to %d topics.") % MAX_TOPICS)


@transaction.atomic
def rename_topic(topic: Topic, name: str) -> None:
    """The id stays, and with it every pick, pin and report that names the topic."""
    lock_event(topic.event_id)
    topic.name = " ".join(name.split())
    others = Topic.objects.filter(event=topic.event_id, area=topic.area).exclude(pk=topic.pk)
    if any(o.name.casefold() == topic.name.casefold() for o in others.exclude(position=None)):
        raise Conflict("topic_exists", _("That area already has a topic of this name."))
    topic.save(update_fields=["name"])


def current_line(event: Event) -> TopicLine:
    line = event.topic_lines.order_by("version").last()
    if line is None:
        raise Conflict("no_topics", _("The organiser has not chosen this event's topics yet."))
    return line


def pinned_names(pin_lists: Iterable[list[int]]) -> dict[int, str]:
    """Removed topics included, since cards may still pin them."""
    return dict(_names({pin for pins in pin_lists for pin in pins}))


@Prepared
def _names(topic_ids: set[int]) -> QuerySet[Topic, tuple[int, str]]:
    return Topic.objects.filter(pk__in=topic_ids).order_by().values_list("pk", "name")


def describe_tree(event: Event) -> dict[str, Any]:
    """The same for every attendee, so that fetching it says nothing about their picks."""
    line = current_line(event)
    leaves = event.topics.exclude(position=None)
    return {
        "line": {"version": line.version, "topics": line.topics},
        "areas": [
            {"name": area, "topics": [{"id": topic.pk, "name": topic.name} for topic in topics]}
            for area, topics in groupby(leaves, attrgetter("area"))
        ],
    }


def _match(existing: list[Topic], leaves: Sequence[tuple[str, str]]) -> list[Topic | None]:
    """A topic stays if its area and name do, or if its name is unique and it changed area."""
    by_path = {(topic.area.casefold(), topic.name.casefold()): topic for topic in existing}
    matched = [by_path.pop((area.casefold(), name.casefold()), None) for area, name in leaves]
    uses = Counter(name for _area, name in by_path)
    by_name = {name: topic for (_area, name), topic in by_path.items() if uses[name] == 1}
    return [
        topic or by_name.pop(name.casefold(), None)
        for topic, (_area, name) in zip(matched, leaves, strict=True)
    ]
