"""The life of a round: started, drafted by a worker, published, closed."""

import secrets
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from matching.hall import current_seats, load_hall
from matching.jobs import request_push, request_repair, request_retraining, request_seating
from matching.models import Format, Presence, Round, Seat
from matching.presence import carry_over, change_states, checked_in, ready_ids
from matching.reseating import live_round, turn_away_the_waiting
from matching.seat_views import describe_round, seat_news
from seren.core.errors import Conflict
from seren.core.events.access import lock_event, require_open
from seren.core.events.topics import current_line
from seren.core.live.feed import News, broadcast
from seren.core.models import Event

State = Round.State


def unpublished_round(event: Event) -> Round | None:
    return event.rounds.filter(published_at=None).first()


@transaction.atomic
def start_round(event: Event, **settings: Any) -> Round:
    """Ask a worker for a draft. While one is under way, pressing again returns that same round.

    `settings` are any of table_size, minutes, walking_minutes, format, method, sitting and seed.
    """
    lock_event(event.pk)
    if under_way := unpublished_round(event):
        return under_way
    require_open(event)
    current_line(event)
    settings.setdefault("seed", secrets.randbits(31))
    round_ = Round(event=event, number=event.rounds.count() + 1, **settings)
    round_.clean_fields()
    _require_people(round_)
    round_.save()
    carry_over(round_)
    request_seating(round_)
    return round_


@transaction.atomic
def discard(round_: Round) -> None:
    if lock_round(round_).published_at:
        raise Conflict("published", _("A published round cannot be discarded."))
    round_.delete()


@transaction.atomic
def publish(round_: Round) -> None:
    """Show everyone their table. A worker first repairs a draft that has gone stale."""
    if lock_round(round_).state == State.SEATING:
        raise Conflict("no_draft", _("The tables are not ready yet."))
    if round_.state != State.DRAFT:
        return
    had_people = round_.seats.exists()
    ready = drop_those_who_left(round_)
    if had_people and not ready:
        raise Conflict("nobody_here", _("Nobody is checked in any more, so nothing was published."))
    seated = current_seats(round_)
    if load_hall(round_, seated, past=False).allows(seated):
        go_live(round_)
        if len(ready) > len(seated):
            request_repair(round_)
    else:
        round_.state = State.PUBLISHING
        round_.save(update_fields=["state"])
        request_repair(round_)


@transaction.atomic
def extend(round_: Round, minutes: int, seen_end: datetime | None = None) -> None:
    """`seen_end` is the end that the organiser was shown, so that a retry adds nothing."""
    if lock_round(round_).state != State.PUBLISHED or round_.ends_at is None:
        raise Conflict("not_running", _("Only the current round can be extended."))
    if seen_end and seen_end != round_.ends_at:
        raise Conflict("extended", _("Time has already been added. Press again to add more."))
    round_.ends_at = max(round_.ends_at, timezone.now()) + timedelta(minutes=minutes)
    round_.revision += 1
    round_.save(update_fields=["ends_at", "revision"])
    carry_over(round_)
    _announce(round_)


@transaction.atomic
def close(round_: Round) -> None:
    if lock_round(round_).state != State.PUBLISHED:
        return
    round_.state = State.CLOSED
    round_.ends_at = min(filter(None, [round_.ends_at, timezone.now()]))
    round_.save(update_fields=["state", "ends_at"])
    turn_away_the_waiting(round_)
    _announce(round_)
    request_retraining(round_.event_id)


@transaction.atomic
def end_sitting(event: Event) -> None:
    """Close the current round, and have everyone check in again for the next."""
    lock_event(event.pk)
    if round_ := live_round(event.pk):
        close(round_)
    change_states(event, checked_in(event), Presence.State.AWAY)


def lock_round(round_: Round) -> Round:
    """Take the event's lock, and reload the round as it now stands."""
    lock_event(round_.event_id)
    try:
        round_.refresh_from_db()
    except Round.DoesNotExist:
        raise Conflict("discarded", _("This draft has been discarded.")) from None
    return round_


def drop_those_who_left(round_: Round) -> set[int]:
    """Take off a draft whoever no longer wants a seat, and return all who do."""
    ready = ready_ids(round_.event)
    gone = set(round_.seats.values_list("attendee", flat=True)) - ready
    round_.seats.filter(attendee__in=gone).delete()
    return ready


def go_live(round_: Round) -> None:
    """Publish seats that have been checked against the rules, under the event's lock."""
    event = round_.event
    if previous := live_round(event.pk):
        close(previous)
    round_.state, round_.published_at = State.PUBLISHED, timezone.now()
    round_.starts_at = round_.published_at + timedelta(minutes=round_.walking_minutes)
    round_.ends_at = round_.starts_at + timedelta(minutes=round_.minutes)
    round_.save(update_fields=["state", "published_at", "starts_at", "ends_at"])
    carry_over(round_)
    skipping = checked_in(event).filter(state=Presence.State.SKIPPING)
    Seat.objects.bulk_create(
        Seat(round=round_, attendee_id=attendee, reason=Seat.Reason.SKIPPED)
        for attendee in change_states(event, skipping, Presence.State.HERE)
    )
    request_push(round_)
    broadcast(event.pk, seat_news(round_))
    _announce(round_)


def _announce(round_: Round) -> None:
    broadcast(round_.event_id, [News("round", describe_round(round_), None)])


def _require_people(round_: Round) -> None:
    ready = checked_in(round_.event).filter(state=Presence.State.HERE)
    if round_.format == Format.MENTORS and not ready.filter(attendee__mentor_capacity__gt=0):
        raise Conflict("no_mentors", _("No mentor is checked in."))
    if round_.format == Format.HOSTED and not ready.filter(attendee__table__isnull=False):
        raise Conflict("no_hosts", _("No table's host is checked in."))
