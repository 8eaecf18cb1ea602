"""Changing the seats of a round that has some. Callers hold the event's lock."""

from collections.abc import Mapping

from django.db.models import F
from django.utils import timezone

from matching.jobs import request_push, request_repair
from matching.models import Rating, Round, Seat
from matching.seat_views import seat_news
from seren.core.live.feed import broadcast
from seren.core.models import Attendee

Places = Mapping[int, tuple[int | None, str]]
"""For each attendee, a table number, or None and the reason."""


def live_round(event_id: int) -> Round | None:
    return Round.objects.filter(event=event_id, state=Round.State.PUBLISHED).first()


def reseat(round_: Round, places: Places) -> None:
    """Store the places that differ, and tell every phone that a published change concerns."""
    stored = round_.seats.filter(attendee__in=places) if len(places) < 500 else round_.seats.all()
    before = {
        pk: (table, why) for pk, table, why in stored.values_list("attendee", "table", "reason")
    }
    changes = {pk: place for pk, place in places.items() if before.get(pk) != place}
    if not changes:
        return
    moved_at = timezone.now() if round_.published_at else None
    seats = Seat.objects.bulk_create(
        [
            Seat(round=round_, attendee_id=pk, table=table, reason=reason, moved_at=moved_at)
            for pk, (table, reason) in changes.items()
        ],
        update_conflicts=True,
        unique_fields=["round", "attendee"],
        update_fields=["table", "reason", "moved_at", "absent"],
    )
    Round.objects.filter(pk=round_.pk).update(revision=F("revision") + 1)
    if round_.published_at:
        # A rating is of a table, so it does not follow its rater to another.
        Rating.objects.filter(seat__in=seats).delete()
        touched = [*changes.values(), *(before[pk] for pk in changes if pk in before)]
        tables = {table for table, _reason in touched if table is not None}
        request_push(round_)
        broadcast(round_.event_id, seat_news(round_, tables, unseated=changes))


def offer_seat(attendee: Attendee) -> None:
    """Have a latecomer, or someone who is back, fitted into the round that is running."""
    round_ = live_round(attendee.event_id)
    if round_ is None or not round_.takes_latecomers:
        return
    if not round_.seats.filter(attendee=attendee, table__isnull=False).exists():
        reseat(round_, {attendee.pk: (None, Seat.Reason.MOVING)})
        request_repair(round_)


def give_up_seat(attendee: Attendee) -> None:
    """Drop out of the running round. Whoever rated it, or saw it out, has met their table."""
    round_ = live_round(attendee.event_id)
    if round_ is None or not round_.takes_latecomers:
        return
    if round_.seats.filter(attendee=attendee, rating=None).exists():
        reseat(round_, {attendee.pk: (None, Seat.Reason.LEFT)})
        request_repair(round_)
