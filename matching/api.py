"""The endpoints for checking in, meetings and ratings."""

from functools import partial

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from matching.meetings import access_meeting, describe_meeting, describe_meetings, meetings_of
from matching.models import Format, Presence, Round, Seat
from matching.presence import describe_presence, set_presence
from matching.ratings import rate
from matching.trouble import report_empty_table
from seren.core.api.bodies import Body, id_list
from seren.core.api.events import TopicSerializer
from seren.core.api.views import AttendeeEndpoint

section = extend_schema(tags=["Rounds"])
_MOST_MARKS = 100


class PresenceSerializer(serializers.Serializer):
    state = serializers.ChoiceField(Presence.State.choices)
    until = serializers.DateTimeField(allow_null=True, help_text="When the check-in lapses.")


class PresenceChangeSerializer(Body):
    state = serializers.ChoiceField(
        [choice for choice in Presence.State.choices if choice[0] != Presence.State.ASKED]
    )


class RoundSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    state = serializers.ChoiceField([Round.State.PUBLISHED.value, Round.State.CLOSED.value])
    format = serializers.ChoiceField(Format.choices)
    starts_at = serializers.DateTimeField()
    ends_at = serializers.DateTimeField()


class CardSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    organisation = serializers.CharField()
    role = serializers.CharField()
    languages = serializers.ListField(child=serializers.CharField())
    newcomer = serializers.BooleanField()
    about = serializers.CharField()
    spot_me = serializers.CharField()
    pins = TopicSerializer(many=True)
    mentor = serializers.BooleanField()
    simulated = serializers.BooleanField()


class TableSerializer(serializers.Serializer):
    meeting = serializers.CharField(help_text="The meeting's id, for rating it.")
    number = serializers.IntegerField()
    room = serializers.CharField()
    directions = serializers.CharField()
    people = CardSerializer(many=True, help_text="You included.")
    opener = serializers.ListField(child=serializers.CharField())


class ReasonSerializer(serializers.Serializer):
    code = serializers.ChoiceField(Seat.Reason.values)
    text = serializers.CharField()


class SeatSerializer(serializers.Serializer):
    round = RoundSerializer()
    table = TableSerializer(allow_null=True)
    reason = ReasonSerializer(allow_null=True, help_text="Why there is no table.")


class RatingSerializer(Body):
    value = serializers.IntegerField(
        min_value=1, max_value=5, allow_null=True, default=None, help_text="Null if nobody came."
    )
    keep_in_touch = id_list(_MOST_MARKS, help_text="Ids of table-mates.")
    absent = id_list(_MOST_MARKS, help_text="Ids of table-mates who did not come.")


class MeetingSerializer(SeatSerializer):
    rating = RatingSerializer(allow_null=True, help_text="Your own answers.")


@section
class MyPresence(AttendeeEndpoint):
    @extend_schema(
        operation_id="set_presence", request=PresenceChangeSerializer, responses=PresenceSerializer
    )
    def put(self, request: Request, slug: str) -> Response:
        """Check in for one sitting, skip its next round, pause, or leave."""
        set_presence(self.attendee, self.read(PresenceChangeSerializer)["state"])
        return Response(describe_presence(self.attendee))


@section
class Meetings(AttendeeEndpoint):
    @extend_schema(operation_id="list_meetings", responses=MeetingSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Your meetings, newest first."""
        describe = partial(describe_meetings, viewer=self.attendee)
        return self.page(meetings_of(self.attendee), describe)


@section
class Meeting(AttendeeEndpoint):
    @extend_schema(operation_id="get_meeting", responses=MeetingSerializer)
    def get(self, request: Request, slug: str, meeting: str) -> Response:
        """One of your meetings."""
        return Response(describe_meeting(access_meeting(self.attendee, meeting), self.attendee))


@section
class MeetingRating(AttendeeEndpoint):
    @extend_schema(operation_id="rate", request=RatingSerializer, responses=MeetingSerializer)
    def put(self, request: Request, slug: str, meeting: str) -> Response:
        """Give or replace all your answers about a meeting, until the event ends."""
        seat = access_meeting(self.attendee, meeting)
        rate(self.attendee, seat, **self.read(RatingSerializer))
        return Response(describe_meeting(seat, self.attendee))


@section
class NobodyCame(AttendeeEndpoint):
    @extend_schema(operation_id="nobody_came", request=None, responses={204: None})
    def post(self, request: Request, slug: str, meeting: str) -> Response:
        """Ask for another table, once, after the round starts. It arrives on the stream."""
        report_empty_table(self.attendee, access_meeting(self.attendee, meeting))
        return Response(status=204)
