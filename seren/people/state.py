"""All that a phone needs to draw its home screen."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from matching.meetings import unrated_meetings
from matching.models import Round, Seat
from matching.presence import describe_presences
from matching.reseating import last_published_round
from matching.seat_views import describe_round, describe_seats
from matching.timetable import describe_timetable
from seren.chat.announcements import describe_announcement, latest_announcement
from seren.core.live.feed import cursor
from seren.core.models import Attendee
from seren.core.prepared import Prepared


def current_state(attendee: Attendee) -> dict[str, Any]:
    return current_states([attendee])[0]


def current_states(attendees: Sequence[Attendee]) -> list[dict[str, Any]]:
    """For some people at one event, in as few queries as one of them would take."""
    event, people = attendees[0].event, {attendee.pk: attendee for attendee in attendees}
    # Read first: whatever changes while the rest is read is then sent again on the stream.
    position = cursor(event.pk)
    round_, announcement = last_published_round(event.pk), latest_announcement(event)
    seats = _describe_seats_in(round_, people) if round_ else {}
    presences, unrated = describe_presences(set(people)), unrated_meetings(set(people))
    shared = {
        "server_time": timezone.now(),
        "cursor": position,
        "event_ended": event.has_ended,
        "round": describe_round(round_) if round_ else None,
        **describe_timetable(event),
        "announcement": describe_announcement(announcement) if announcement else None,
    }
    return [
        {**shared, "presence": presences[pk], "seat": seats.get(pk), "unrated": unrated[pk]}
        for pk in (attendee.pk for attendee in attendees)
    ]


def _describe_seats_in(round_: Round, people: dict[int, Attendee]) -> dict[int, dict[str, Any]]:
    seats = _seats(round_.pk, set(people))
    for seat in seats:
        seat.round = round_
    described = describe_seats([(seat, people[seat.attendee_id]) for seat in seats])
    return {seat.attendee_id: each for seat, each in zip(seats, described, strict=True)}


@Prepared
def _seats(round_id: int, attendee_ids: set[int]) -> QuerySet[Seat]:
    return Seat.objects.filter(round=round_id, attendee__in=attendee_ids)
