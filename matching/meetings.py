"""An attendee's own meetings, past and present."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from matching.models import Mark, Rating, Seat
from matching.seat_views import describe_seats, meeting_id
from seren.core.errors import NotFound
from seren.core.models import Attendee
from seren.core.prepared import Prepared

MEETING_ID = r"[0-9]{1,9}-[0-9]{1,9}"
_KINDS = Mark.Kind.values


def meetings_of(attendee: Attendee) -> QuerySet[Seat]:
    """Newest first."""
    return _meetings(attendee.seats.all()).select_related("round", "rating")


def unrated_meetings(attendee_ids: set[int]) -> dict[int, list[str]]:
    """The ids of each person's, newest first."""
    unrated: dict[int, list[str]] = {pk: [] for pk in attendee_ids}
    for attendee_id, number, table in _unrated(attendee_ids):
        unrated[attendee_id].append(meeting_id(number, table))
    return unrated


def access_meeting(attendee: Attendee, meeting: str) -> Seat:
    """The attendee's own seat at a meeting, whose id matches MEETING_ID."""
    number, table = meeting.split("-")
    seat = _own_seat.first(attendee.pk, int(number), int(table))
    if seat is None:
        raise NotFound("not_your_meeting", _("You did not sit at this meeting."))
    seat.attendee = attendee
    return seat


def describe_meeting(seat: Seat, viewer: Attendee) -> dict[str, Any]:
    return describe_meetings([seat], viewer)[0]


def describe_meetings(seats: Sequence[Seat], viewer: Attendee) -> list[dict[str, Any]]:
    """Seats from `meetings_of`, each with the viewer's own answers."""
    tables = describe_seats([(seat, viewer) for seat in seats])
    answers = answers_at({seat.pk for seat in seats})
    return [{**at, "rating": answers.get(seat.pk)} for seat, at in zip(seats, tables, strict=True)]


def answers_at(seat_ids: set[int]) -> dict[int, dict[str, Any]]:
    """For each seat that has been rated, the value, and whom it marks in each way."""
    answers: dict[int, dict[str, Any]] = {}
    for seat_id, value, kind, person in _answer_rows(seat_ids):
        given = answers.setdefault(seat_id, {"value": value, **{k: [] for k in _KINDS}})
        if kind:
            given[kind].append(person)
    return answers


def _meetings(seats: QuerySet[Seat]) -> QuerySet[Seat]:
    met = seats.filter(round__published_at__isnull=False, table__isnull=False)
    return met.order_by("-round__number")


@Prepared
def _own_seat(attendee_id: int, number: int, table: int) -> QuerySet[Seat]:
    seats = Seat.objects.filter(attendee=attendee_id, round__number=number, table=table)
    return _meetings(seats).select_related("round")


@Prepared
def _unrated(attendee_ids: set[int]) -> QuerySet[Seat, Any]:
    seats = Seat.objects.filter(attendee__in=attendee_ids, rating=None, absent=False)
    return _meetings(seats).values_list("attendee", "round__number", "table")


@Prepared
def _answer_rows(seat_ids: set[int]) -> QuerySet[Rating, Any]:
    ratings = Rating.objects.filter(seat__in=seat_ids).order_by("marks__person")
    return ratings.values_list("seat", "value", "marks__kind", "marks__person")
