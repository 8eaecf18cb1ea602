"""All that a phone needs to draw its home screen."""

from datetime import datetime
from typing import Any

from django.utils import timezone

from matching.meetings import meetings_of
from matching.models import Round, Sitting
from matching.presence import check_in_opens, describe_presence, next_sitting
from matching.seat_views import describe_round, describe_seat, meeting_id
from seren.core.live.feed import cursor
from seren.core.models import Attendee


def current_state(attendee: Attendee) -> dict[str, Any]:
    event = attendee.event
    # Read first: whatever changes while the rest is read is then sent again on the stream.
    position = cursor(event.pk)
    round_ = event.rounds.exclude(published_at=None).last()
    seat = round_.seats.filter(attendee=attendee).first() if round_ else None
    sitting = next_sitting(event)
    unrated = meetings_of(attendee).filter(rating=None, absent=False)
    return {
        "server_time": timezone.now(),
        "cursor": position,
        "event_ended": event.has_ended,
        "presence": describe_presence(attendee),
        "check_in_opens_at": check_in_opens(event, sitting),
        "round": describe_round(round_) if round_ else None,
        "seat": describe_seat(seat, attendee) if seat else None,
        "next_round": {
            "number": round_.number + 1 if round_ else 1,
            "starts_at": _next_start(round_, sitting),
        },
        "unrated": [meeting_id(*key) for key in unrated.values_list("round__number", "table")],
    }


def _next_start(round_: Round | None, sitting: Sitting | None) -> datetime | None:
    """When the timetable has the next tables due; None when the organiser starts rounds by hand."""
    if sitting is None:
        return None
    if round_ is None or round_.sitting_id != sitting.pk:
        return sitting.starts_at
    if sitting.rounds.exclude(published_at=None).count() < sitting.round_count:
        return round_.ends_at
    later = sitting.event.sittings.filter(cancelled=False, starts_at__gt=sitting.starts_at).first()
    return later.starts_at if later else None
