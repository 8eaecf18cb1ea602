"""Blocking someone. They are never told, and nothing on their phone changes."""

from django.db import transaction
from django.db.models import QuerySet

from matching.acquaintances import access_acquaintance
from matching.meetings import meetings_of
from matching.models import PairPreference, Seat
from matching.preferences import blocks, separate
from matching.seat_views import describe_seat, meeting_id
from seren.core.live.feed import News, broadcast
from seren.core.models import Attendee


@transaction.atomic
def block(attendee: Attendee, person_id: int) -> str | None:
    """Returns the meeting that the two are in now, if any, so as to offer a discreet move."""
    person = access_acquaintance(attendee, person_id)
    separate(attendee, person, PairPreference.Kind.BLOCK)
    _redraw_shared_table(attendee, person)
    return meeting_shared_now(attendee, person)


@transaction.atomic
def unblock(attendee: Attendee, person_id: int) -> None:
    person = access_acquaintance(attendee, person_id)
    blocks(attendee.event_id).filter(owner=attendee, other=person).delete()
    _redraw_shared_table(attendee, person)


def blocked_people(attendee: Attendee) -> QuerySet[Attendee]:
    blocked = blocks(attendee.event_id).filter(owner=attendee).values("other")
    return Attendee.objects.filter(pk__in=blocked).order_by("name", "pk")


def meeting_shared_now(attendee: Attendee, person: Attendee) -> str | None:
    seat = _seat_beside(attendee, person)
    if seat is None or not seat.round.is_running:
        return None
    return meeting_id(seat.round.number, seat.table or 0)


def _redraw_shared_table(attendee: Attendee, person: Attendee) -> None:
    if seat := _seat_beside(attendee, person):
        broadcast(attendee.event_id, [News("seat", describe_seat(seat, attendee), [attendee.pk])])


def _seat_beside(attendee: Attendee, person: Attendee) -> Seat | None:
    seat = meetings_of(attendee).filter(round__state="published").first()
    if seat is None or not seat.round.seats.filter(attendee=person, table=seat.table).exists():
        return None
    return seat
