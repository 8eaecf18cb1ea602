"""All that a live page draws, in one piece: embedded when it loads, fetched after a gap."""

from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from matching.connections import connections_of
from matching.meetings import access_meeting, meetings_of
from matching.preferences import blocked_by
from seren.chat.messages import describe_message, messages_at
from seren.core.api.views import AttendeeEndpoint
from seren.core.events.cards import CONTACT_FIELDS
from seren.core.models import Attendee
from seren.insights.closing import describe_closing_question
from seren.people.recovery import describe_staff_actions
from seren.people.state import current_state

_MOST_MESSAGES = 500


def snapshot(attendee: Attendee, meeting: str | None = None) -> dict[str, Any]:
    """With the chat of `meeting`, or else of the latest one."""
    state, event = current_state(attendee), attendee.event  # First, since it reads the cursor.
    seat = access_meeting(attendee, meeting) if meeting else meetings_of(attendee).first()
    newest = list(messages_at(seat, attendee)[:_MOST_MESSAGES]) if seat else []
    return {
        **state,
        "event_ends_at": event.ends_at,
        "messages": [describe_message(message) for message in reversed(newest)],
        "blocked": sorted(blocked_by(attendee)),
        "connections": list(connections_of(attendee).values("id", "name")),
        "staff_action": next(iter(describe_staff_actions(attendee)), None),
        "has_met": seat is not None,
        "has_closed": describe_closing_question(attendee)["answer"] is not None,
        "has_contact": has_contact(attendee),
        "needs_topics": not attendee.reports.exists() and event.topic_lines.exists(),
    }


def has_contact(attendee: Attendee) -> bool:
    return any(getattr(attendee, name) for name in CONTACT_FIELDS)


class Snapshot(AttendeeEndpoint):
    """It changes with the pages' scripts, so it is no part of the published API."""

    schema = None

    def get(self, request: Request, slug: str, meeting: str | None = None) -> Response:
        return Response(snapshot(self.attendee, meeting))
