"""All that a phone needs to draw its home screen."""

from typing import Any

from django.utils import timezone

from matching.meetings import meetings_of
from matching.presence import describe_presence
from matching.seat_views import describe_round, describe_seat, meeting_id
from matching.timetable import describe_timetable
from seren.chat.announcements import announcements_of, describe_announcement
from seren.core.live.feed import cursor
from seren.core.models import Attendee


def current_state(attendee: Attendee) -> dict[str, Any]:
    event = attendee.event
    # Read first: whatever changes while the rest is read is then sent again on the stream.
    position = cursor(event.pk)
    round_ = event.rounds.exclude(published_at=None).last()
    seat = round_.seats.filter(attendee=attendee).first() if round_ else None
    announcement = announcements_of(event).first()
    unrated = meetings_of(attendee).filter(rating=None, absent=False)
    return {
        "server_time": timezone.now(),
        "cursor": position,
        "event_ended": event.has_ended,
        "presence": describe_presence(attendee),
        "round": describe_round(round_) if round_ else None,
        "seat": describe_seat(seat, attendee) if seat else None,
        **describe_timetable(event),
        "announcement": describe_announcement(announcement) if announcement else None,
        "unrated": [
            meeting_id(n, t) for n, t in unrated.values_list("round__number", "table") if t
        ],
    }
