"""Changing an event's talks. Each change is made under the event's lock."""

from collections.abc import Iterable, Mapping
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from recsys.changes import items_changed
from recsys.models import Item
from recsys.talks.proposing import Proposer
from seren.core.errors import NotFound
from seren.core.events.access import lock_event
from seren.core.events.topics import save_tree
from seren.core.formats.topic_trees import Leaf
from seren.core.models import Event

_PLACE = ("starts_at", "ends_at", "room")


def talks_of(event: Event) -> QuerySet[Item]:
    return Item.objects.filter(event=event, kind=Item.Kind.TALK)


def access_talk(event: Event, talk_id: int) -> Item:
    talk = talks_of(event).filter(pk=talk_id).first()
    if talk is None:
        raise NotFound("unknown_talk", _("This event has no such talk."))
    return talk


def new_talk(event: Event) -> Item:
    """Its uid never changes, so a calendar moves its entry instead of adding a second."""
    return Item(event=event, kind=Item.Kind.TALK, uid=str(uuid4()))


def assign(talk: Item, values: Mapping[str, Any]) -> set[str]:
    """Set these fields, without saving, and name those that differed."""
    changed = {name for name, value in values.items() if getattr(talk, name) != value}
    for name in changed:
        setattr(talk, name, values[name])
    if talk.pk and not changed.isdisjoint(_PLACE):
        talk.sequence += 1
    return changed


def proposer_for(event: Event) -> Proposer:
    return Proposer(event.topics.exclude(position=None).values_list("pk", "area", "name"))


@transaction.atomic
def save_talk(event: Event, talk_id: int | None, values: Mapping[str, Any]) -> Item:
    """Saving confirms the topics, except that a new talk without any gets a proposal."""
    lock_event(event.pk)
    talk = new_talk(event) if talk_id is None else access_talk(event, talk_id)
    assign(talk, values)
    talk.topics_confirmed = bool(talk.pk or talk.topics)
    if not talk.topics_confirmed:
        talk.topics = proposer_for(event).propose(talk.title, talk.track, talk.text)
    talk.save()
    items_changed(event)
    return talk


@transaction.atomic
def delete_talks(event: Event, talk_ids: Iterable[int]) -> None:
    lock_event(event.pk)
    talks_of(event).filter(pk__in=talk_ids).delete()
    items_changed(event)


@transaction.atomic
def propose_again(event: Event) -> int:
    """Redo the proposals that nobody has confirmed, and count those that changed."""
    lock_event(event.pk)
    proposer = proposer_for(event)
    changed = 0
    for talk in talks_of(event).filter(topics_confirmed=False):
        if assign(talk, {"topics": proposer.propose(talk.title, talk.track, talk.text)}):
            talk.save(update_fields=["topics", "updated_at"])
            changed += 1
    items_changed(event)
    return changed


@transaction.atomic
def adopt_tree(event: Event, leaves: list[Leaf]) -> None:
    save_tree(event, leaves)
    propose_again(event)
