"""Changing the seats of a round that has some. Callers hold the event's lock."""

from collections.abc import Collection, Mapping

from django.db.models import F, QuerySet
from django.utils import timezone

from matching.jobs import request_push, request_repair
from matching.models import Rating, Round, Seat
from matching.seat_views import seat_news
from seren.core.live.feed import broadcast
from seren.core.models import Attendee
from seren.core.prepared import Prepared

Places = Mapping[int, tuple[int | None, str]]
"""For each attendee, a table number, or None and the reason."""


def live_round(event_id: int) -> Round | None:
    return _live.first(event_id)


def last_published_round(event_id: int) -> Round | None:
    return _last_published.first(event_id)


@Prepared
def _live(event_id: int) -> QuerySet[Round]:
    return Round.objects.filter(event=event_id, state=Round.State.PUBLISHED)


@Prepared
def _last_published(event_id: int) -> QuerySet[Round]:
    return Round.objects.filter(event=event_id).exclude(published_at=None).reverse()[:1]


def reseat(round_: Round, places: Places) -> None:
    """Store the places that differ, and tell every phone that a published change concerns."""
    stored = round_.seats.filter(attendee__in=places) if len(places) < 500 else round_.seats.all()
    rows = list(stored.values_list("attendee", "table", "reason", "left_table"))
    before = {pk: (table, reason) for pk, table, reason, _left in rows}
    changes = {pk: place for pk, place in places.items() if before.get(pk) != place}
    if not changes:
        return
    last_tables = {pk: table or left for pk, table, _reason, left in rows}
    control = set(round_.seats.filter(at_random=True).values_list("table", flat=True)) - {None}
    seats = [
        Seat(round=round_, attendee_id=pk, table=table, reason=reason, at_random=table in control)
        for pk, (table, reason) in changes.items()
    ]
    if round_.published_at:
        for seat in seats:
            seat.moved_at, seat.left_table = timezone.now(), last_tables.get(seat.attendee_id)
    Seat.objects.bulk_create(
        seats,
        update_conflicts=True,
        unique_fields=["round", "attendee"],
        update_fields=["table", "reason", "moved_at", "left_table", "absent", "at_random"],
    )
    touched = [*changes.values(), *(before[pk] for pk in changes if pk in before)]
    tables = {table for table, _reason in touched if table is not None}
    # Joining the queue spoils no repair that is under way; in a rush, none would ever finish.
    if tables or set(changes.values()) != {(None, Seat.Reason.MOVING)}:
        Round.objects.filter(pk=round_.pk).update(revision=F("revision") + 1)
    if round_.published_at:
        # A rating is of a table, so it does not follow its rater to another.
        Rating.objects.filter(seat__in=seats).delete()
        request_push(round_)
        broadcast(round_.event_id, seat_news(round_, tables, unseated=changes))


def settled(round_: Round, tables: Collection[int | None] | None = None) -> set[int]:
    """Who has had their meeting, since someone at their table has rated it with them there."""
    seats = round_.seats.all() if tables is None else round_.seats.filter(table__in=tables)
    rated = seats.filter(rating__value__isnull=False).values("table")
    return set(seats.filter(table__in=rated, absent=False).values_list("attendee", flat=True))


def offer_seat(attendee: Attendee) -> None:
    """Have a latecomer, or someone who is back, fitted into the round that is running."""
    round_ = live_round(attendee.event_id)
    if round_ is None or not round_.takes_latecomers:
        return
    if not round_.seats.filter(attendee=attendee, table__isnull=False).exists():
        reseat(round_, {attendee.pk: (None, Seat.Reason.MOVING)})
        request_repair(round_)


def give_up_seat(attendee: Attendee, *, for_good: bool = False) -> None:
    """Drop out of the running round, unless the meeting has been rated or is nearly over.

    Someone who goes `for_good` leaves a rated table too, and so strands nobody at it.
    """
    round_ = live_round(attendee.event_id)
    if round_ is None or not round_.takes_latecomers:
        return
    seat = round_.seats.filter(attendee=attendee).first()
    if seat and (for_good or attendee.pk not in settled(round_, [seat.table])):
        reseat(round_, {attendee.pk: (None, Seat.Reason.LEFT)})
        request_repair(round_)


def turn_away_the_waiting(round_: Round) -> None:
    """The round is over, so no repair will find them a table."""
    waiting = round_.seats.filter(reason=Seat.Reason.MOVING).values_list("attendee", flat=True)
    reseat(round_, dict.fromkeys(waiting, (None, Seat.Reason.TOO_LATE)))
