"""The endpoints for blocking someone, and moving away from them."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from matching.meetings import access_meeting
from matching.trouble import move_discreetly
from seren.chat.api import NameSerializer
from seren.core.api.views import AttendeeEndpoint
from seren.people.blocking import block, blocked_people, unblock

section = extend_schema(tags=["People"])


class BlockedSerializer(serializers.Serializer):
    meeting = serializers.CharField(
        allow_null=True, help_text="The meeting that you are both in now. Offer to `move` from it."
    )


@section
class Blocks(AttendeeEndpoint):
    @extend_schema(operation_id="list_blocks", responses=NameSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Whom you have blocked."""
        return self.page(blocked_people(self.attendee).values("id", "name"), list)


@section
class Block(AttendeeEndpoint):
    @extend_schema(operation_id="block", request=None, responses=BlockedSerializer)
    def put(self, request: Request, slug: str, person: int) -> Response:
        """Never share a table or a chat with this person again. They are not told."""
        return Response({"meeting": block(self.attendee, person)})

    @extend_schema(operation_id="unblock", responses={204: None})
    def delete(self, request: Request, slug: str, person: int) -> Response:
        """Lift a block."""
        unblock(self.attendee, person)
        return Response(status=204)


@section
class Move(AttendeeEndpoint):
    @extend_schema(operation_id="move", request=None, responses={204: None})
    def post(self, request: Request, slug: str, meeting: str) -> Response:
        """Move away from a table-mate whom you have blocked. Nobody is told why."""
        move_discreetly(self.attendee, access_meeting(self.attendee, meeting))
        return Response(status=204)
