"""The endpoints for downloading and erasing one's data, and seeing what staff have done."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from seren.core.api.views import AttendeeEndpoint, Endpoint
from seren.core.events.access import access_attendee
from seren.people.erasure import erase
from seren.people.holdings import export
from seren.people.models import StaffAction
from seren.people.recovery import describe_staff_actions

section = extend_schema(tags=["Your data"])


class StaffActionSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(StaffAction.Kind.values)
    text = serializers.CharField()
    organiser = serializers.CharField()
    done_at = serializers.DateTimeField()


@section
class MyData(Endpoint):
    """Open also to someone whom the organiser has removed."""

    @extend_schema(operation_id="export", responses=dict)
    def get(self, request: Request, slug: str) -> Response:
        """All that is held about you at this event, less what other people said of you."""
        data = export(access_attendee(self.user, slug, even_removed=True))
        return Response(data, headers={"Content-Disposition": 'attachment; filename="seren.json"'})

    @extend_schema(operation_id="erase", responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        """Erase it for good, with the account if it has no other event. Retries get 401 or 404."""
        erase(access_attendee(self.user, slug, even_removed=True))
        del self.user
        return Response(status=204)


@section
class StaffActions(AttendeeEndpoint):
    @extend_schema(operation_id="list_staff_actions", responses=StaffActionSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Each sign-in code that an organiser issued for you, and each merge; newest first."""
        return self.page(describe_staff_actions(self.attendee), list)
