"""An attendee's own meetings, past and present."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from matching.models import Mark, Seat
from matching.seat_views import describe_seat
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
    """The seat, with the viewer's own answers."""
    rating = getattr(seat, "rating", None)
    marks = list(rating.marks.order_by("person")) if rating else []
    answers = rating and {
        "value": rating.value,
        **{kind: [m.person_id for m in marks if m.kind == kind] for kind in Mark.Kind.values},
    }
    return {**describe_seat(seat, viewer), "rating": answers}
