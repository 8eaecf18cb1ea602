"""Rooms and numbered tables. A change reaches the draft and the running round through a repair."""

from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from matching.jobs import request_repair
from matching.models import Room, Round, Table
from matching.reseating import live_round
from matching.seat_views import seat_news
from seren.core.errors import Conflict, NotFound, Refusal
from seren.core.events.access import lock_event
from seren.core.live.feed import broadcast
from seren.core.models import Event

HIGHEST_NUMBER = 20_000


@transaction.atomic
def save_room(room: Room) -> None:
    lock_event(room.event_id)
    if room.event.rooms.filter(name__iexact=room.name).exclude(pk=room.pk).exists():
        raise Conflict("room_exists", _("There is already a room called %s.") % room.name)
    room.save()
    _tell_phones(room.event, set(room.tables.values_list("number", flat=True)))


@transaction.atomic
def delete_room(room: Room) -> None:
    """Its tables go with it."""
    lock_event(room.event_id)
    room.delete()
    _repair_rounds(room.event)


@transaction.atomic
def add_tables(room: Room, numbers: range, seats: int, step_free: bool) -> None:
    event = room.event
    lock_event(event.pk)
    if taken := _numbered(event, numbers).first():
        raise Conflict("table_exists", _("%s already exists, so none were added.") % taken)
    _require_running_round_to_fit(event, numbers)
    Table.objects.bulk_create(
        Table(event=event, room=room, number=number, seats=seats, step_free=step_free)
        for number in numbers
    )
    _repair_rounds(event, numbers)
    _tell_phones(event, set(numbers))


@transaction.atomic
def change_tables(event: Event, numbers: range, **changes: Any) -> int:
    """`changes` are any of room, seats, step_free and, for a single table, host."""
    lock_event(event.pk)
    tables = _existing(event, numbers)
    host = changes.get("host")
    if host and (hosted := event.tables.filter(host=host).exclude(pk__in=tables).first()):
        details = {"name": host, "number": hosted.number}
        raise Conflict("hosts_another", _("%(name)s already hosts table %(number)d.") % details)
    count = tables.update(**changes)
    _repair_rounds(event, numbers)
    _tell_phones(event, set(numbers))
    return count


@transaction.atomic
def delete_tables(event: Event, numbers: range) -> int:
    lock_event(event.pk)
    count, _by_model = _existing(event, numbers).delete()
    _repair_rounds(event)
    return count


def _numbered(event: Event, numbers: range) -> QuerySet[Table]:
    if not numbers:
        raise Refusal("backwards", _("The last table's number is below the first's."))
    return event.tables.filter(number__range=(numbers[0], numbers[-1]))


def _existing(event: Event, numbers: range) -> QuerySet[Table]:
    tables = _numbered(event, numbers)
    if not tables.exists():
        raise NotFound("no_such_tables", _("No table has any of those numbers."))
    return tables


def _require_running_round_to_fit(event: Event, numbers: range) -> None:
    """The first tables to be listed become the only ones, which would empty all the others."""
    live = live_round(event.pk)
    if live is None or not live.is_running or event.tables.exists():
        return
    outside = live.seats.exclude(table=None).exclude(table__range=(numbers[0], numbers[-1]))
    if seat := outside.order_by("-table").first():
        message = _("People are sitting at table %d. Include it, or wait for the round to end.")
        raise Conflict("tables_in_use", message % seat.table)


def _repair_rounds(event: Event, changed: range = range(0)) -> None:
    """Repair each open round in which someone has a changed table, a deleted one, or none."""
    untouched = event.tables.exclude(number__gte=changed.start, number__lt=changed.stop)
    open_rounds = event.rounds.exclude(state=Round.State.CLOSED)
    # A repair that is already under way sees the new revision, and starts again.
    open_rounds.update(revision=F("revision") + 1)
    for round_ in open_rounds:
        concerned = round_.seats.exclude(table__in=untouched.values("number"))
        if round_.state == Round.State.SEATING or concerned.exists():
            request_repair(round_)


def _tell_phones(event: Event, numbers: set[int]) -> None:
    """A seat carries its room's name and directions."""
    if numbers and (live := live_round(event.pk)):
        broadcast(event.pk, seat_news(live, numbers))
