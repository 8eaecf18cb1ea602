"""The endpoints for table chat, announcements and complaints."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from matching.meetings import access_meeting
from seren.chat.announcements import announcements_of, describe_announcement
from seren.chat.complaints import complain_about_message, complain_about_person
from seren.chat.messages import describe_message, messages_at, send_message
from seren.chat.models import LONGEST_TEXT
from seren.core.api.bodies import LARGEST_ID, Body
from seren.core.api.views import AttendeeEndpoint

section = extend_schema(tags=["Chat"])


class NameSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()


class AnnouncementSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    text = serializers.CharField()
    sent_at = serializers.DateTimeField()


class MessageSerializer(AnnouncementSerializer):
    meeting = serializers.CharField()
    author = NameSerializer()


class NewMessageSerializer(Body):
    text = serializers.CharField(max_length=LONGEST_TEXT)


class ComplaintSerializer(Body):
    person = serializers.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)
    message = serializers.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)
    text = serializers.CharField(max_length=LONGEST_TEXT, allow_blank=True, default="")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("person" in attrs) == ("message" in attrs):
            raise serializers.ValidationError(_("Give either a person or a message."))
        return attrs


@section
class Messages(AttendeeEndpoint):
    @extend_schema(operation_id="list_messages", responses=MessageSerializer(many=True))
    def get(self, request: Request, slug: str, meeting: str) -> Response:
        """A table's chat, newest first."""
        messages = messages_at(access_meeting(self.attendee, meeting), self.attendee)
        return self.page(messages, lambda page: list(map(describe_message, page)))

    @extend_schema(
        operation_id="send_message",
        request=NewMessageSerializer,
        responses={201: MessageSerializer},
    )
    def post(self, request: Request, slug: str, meeting: str) -> Response:
        """Write to your table. Send an Idempotency-Key, so that a retry is stored once."""
        seat = access_meeting(self.attendee, meeting)
        message = send_message(self.attendee, seat, self.read(NewMessageSerializer)["text"])
        return Response(describe_message(message), status=201)


@section
class Announcements(AttendeeEndpoint):
    @extend_schema(operation_id="list_announcements", responses=AnnouncementSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The organiser's announcements, newest first."""
        announcements = announcements_of(self.attendee.event)
        return self.page(announcements, lambda page: list(map(describe_announcement, page)))


@section
class Complaints(AttendeeEndpoint):
    @extend_schema(operation_id="complain", request=ComplaintSerializer, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        """Alert the organisers to a person or a message. They see your name, and that message."""
        given = self.read(ComplaintSerializer)
        if "message" in given:
            complain_about_message(self.attendee, given["message"], given["text"])
        else:
            complain_about_person(self.attendee, given["person"], given["text"])
        return Response(status=204)
