"""The one endpoint to poll."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from matching.api import PresenceSerializer, RoundSerializer, SeatSerializer, section
from seren.chat.api import AnnouncementSerializer
from seren.core.api.views import AttendeeEndpoint
from seren.people.state import current_state


class NextRoundSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    starts_at = serializers.DateTimeField(allow_null=True, help_text="Null with no timetable.")


class StateSerializer(serializers.Serializer):
    server_time = serializers.DateTimeField(help_text="Count down by this, not the phone's clock.")
    cursor = serializers.IntegerField(help_text="Open the stream from here to miss nothing.")
    event_ended = serializers.BooleanField()
    presence = PresenceSerializer()
    check_in_opens_at = serializers.DateTimeField(allow_null=True, help_text="Null while open.")
    round = RoundSerializer(allow_null=True, help_text="The last to be published.")
    seat = SeatSerializer(allow_null=True, help_text="Yours in that round.")
    next_round = NextRoundSerializer()
    announcement = AnnouncementSerializer(allow_null=True, help_text="The newest.")
    unrated = serializers.ListField(child=serializers.CharField(), help_text="Ids of meetings.")


@section
class State(AttendeeEndpoint):
    @extend_schema(operation_id="get_state", responses=StateSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Your table, the server's time and the next round."""
        return Response(current_state(self.attendee))
