"""An attendee's own meetings, past and present."""

from collections.abc import Sequence
from typing import Any, cast

from django.db.models import QuerySet, prefetch_related_objects
from django.utils.translation import gettext as _

from matching.models import Mark, Seat
from matching.seat_views import describe_tables
from seren.core.errors import NotFound
from seren.core.models import Attendee

MEETING_ID = r"[0-9]{1,9}-[0-9]{1,9}"


def meetings_of(attendee: Attendee) -> QuerySet[Seat]:
    """Newest first."""
    seats = attendee.seats.filter(round__published_at__isnull=False, table__isnull=False)
    return seats.select_related("round", "rating").order_by("-round__number")


def access_meeting(attendee: Attendee, meeting: str) -> Seat:
    """The attendee's own seat at a meeting, whose id matches MEETING_ID."""
    number, table = meeting.split("-")
    seat = meetings_of(attendee).filter(round__number=number, table=table).first()
    if seat is None:
        raise NotFound("not_your_meeting", _("You did not sit at this meeting."))
    return seat


def describe_meeting(seat: Seat, viewer: Attendee) -> dict[str, Any]:
    return describe_meetings([seat], viewer)[0]


def describe_meetings(seats: Sequence[Seat], viewer: Attendee) -> list[dict[str, Any]]:
    """Seats from `meetings_of`, each with the viewer's own answers."""
    tables = describe_tables([(seat.round, cast(int, seat.table)) for seat in seats], viewer)
    prefetch_related_objects(seats, "rating__marks")
    return [{**table, "rating": _answers(seat)} for seat, table in zip(seats, tables, strict=True)]


def _answers(seat: Seat) -> dict[str, Any] | None:
    rating = getattr(seat, "rating", None)
    if rating is None:
        return None
    marks = rating.marks.all()
    marked = {
        kind: sorted(m.person_id for m in marks if m.kind == kind) for kind in Mark.Kind.values
    }
    return {"value": rating.value, **marked}
