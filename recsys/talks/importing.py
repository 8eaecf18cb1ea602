"""Bringing an event's talks into line with a programme."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.utils.translation import gettext as _

from recsys.changes import items_changed
from recsys.models import Item
from recsys.talks.editing import assign, delete_talks, new_talk, proposer_for, talks_of
from seren.core.events.access import lock_event, require_open
from seren.core.formats.programmes import Programme, Talk
from seren.core.models import Event

_COPIED = ("title", "source_id", "text", "url", "track", "speakers", "room", "starts_at", "ends_at")
_SHORTEST_SAFE_ID = 5

Clue = Callable[[Talk | Item], tuple[Hashable, ...]]
# Strongest first; a clue with an empty part says nothing. A short id alone is none: it may be a
# row number, which the next version of a spreadsheet gives to another talk.
_CERTAIN: list[Clue] = [
    lambda talk: (talk.source_id, talk.title, talk.starts_at),
    lambda talk: (len(talk.source_id) >= _SHORTEST_SAFE_ID and talk.source_id,),
    lambda talk: (talk.source_id, talk.title),
    lambda talk: (talk.title.casefold(), talk.starts_at, talk.room),
    lambda talk: (talk.title.casefold(), talk.starts_at),
]
_LIKELY: list[Clue] = [
    lambda talk: (talk.title.casefold(), talk.speakers),
    lambda talk: (talk.title.casefold(), talk.starts_at and talk.starts_at.date()),
    lambda talk: (talk.title.casefold(),),
    lambda talk: (talk.source_id, talk.speakers),
    lambda talk: (talk.source_id, talk.starts_at),
    lambda talk: (talk.speakers, talk.starts_at),
]


@dataclass
class Plan:
    """Its talks hold their new values, not yet saved."""

    new: list[Item] = field(default_factory=list)
    updated: list[Item] = field(default_factory=list)
    unchanged: list[Item] = field(default_factory=list)
    cancelled: list[Item] = field(default_factory=list)
    gone: list[Item] = field(default_factory=list)
    """Imported before, and no longer in the file, which may be only a part of the programme."""

    @property
    def summary(self) -> str:
        return _(
            "%(new)d added, %(updated)d updated, %(unchanged)d unchanged, "
            "%(cancelled)d cancelled, %(gone)d no longer in the file."
        ) % {name: len(talks) for name, talks in vars(self).items()}


def plan_import(event: Event, programme: Programme) -> Plan:
    """What importing would do right now."""
    unclaimed = {talk.pk: talk for talk in talks_of(event).order_by("starts_at", "pk")}
    found: dict[int, Item] = {}
    cancelled: dict[int, Item] = {}
    for clues in (_CERTAIN, _LIKELY):
        _recognise(programme.talks, clues, unclaimed, found)
        _recognise(programme.cancelled, _CERTAIN, unclaimed, cancelled)
    gone = [talk for talk in unclaimed.values() if talk.is_imported]
    plan = Plan(cancelled=list(cancelled.values()), gone=gone)
    proposer = proposer_for(event)
    for index, listed in enumerate(programme.talks):
        talk = found.get(index) or new_talk(event)
        values = {name: getattr(listed, name) for name in _COPIED} | {"is_imported": True}
        if not talk.topics_confirmed:
            values["topics"] = proposer.propose(listed.title, listed.track, listed.text)
        changed = assign(talk, values)
        (plan.new if not talk.pk else plan.updated if changed else plan.unchanged).append(talk)
    return plan


@transaction.atomic
def import_programme(event: Event, programme: Programme, *, delete_gone: bool = False) -> Plan:
    require_open(event)
    lock_event(event.pk)
    plan = plan_import(event, programme)
    Item.objects.bulk_create(plan.new, batch_size=500)
    for talk in plan.updated:
        talk.save()
    if deleted := plan.cancelled + (plan.gone if delete_gone else []):
        delete_talks(event, [talk.pk for talk in deleted])
    elif plan.new or plan.updated:
        items_changed(event)
    return plan


def _recognise(
    listed: Sequence[Talk], clues: list[Clue], unclaimed: dict[int, Item], found: dict[int, Item]
) -> None:
    """Move stored talks from `unclaimed` to `found`, under their positions in `listed`."""
    for clue in clues:
        candidates: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for stored in unclaimed.values():
            if all(key := clue(stored)):
                candidates[key].append(stored.pk)
        for index, talk in enumerate(listed):
            if index not in found and (ids := candidates.get(clue(talk))):
                found[index] = unclaimed.pop(ids.popleft())
