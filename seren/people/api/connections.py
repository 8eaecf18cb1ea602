"""The endpoints for what someone takes home: connections, their vCards, and a calendar."""

from typing import Any

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from matching.api import CardSerializer
from matching.connections import access_connection, connections_of, describe_connections
from seren.core.api.views import AttendeeEndpoint
from seren.people.api.blocks import section
from seren.people.downloads import meetings_calendar, vcard


class ConnectionSerializer(CardSerializer):
    contact_email = serializers.CharField()
    contact_phone = serializers.CharField()
    contact_url = serializers.CharField()


class Download(AttendeeEndpoint):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """An Accept header that names the file's own type must not be refused for lack of JSON."""
        return super().perform_content_negotiation(request, force=True)

    def file(self, content: bytes, kind: str, name: str) -> HttpResponse:
        headers = {"Content-Disposition": content_disposition_header(True, name)}
        return HttpResponse(content, content_type=f"{kind}; charset=utf-8", headers=headers)


@section
class Connections(AttendeeEndpoint):
    @extend_schema(operation_id="list_connections", responses=ConnectionSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Those whom you ticked and who ticked you, with the details that they chose to share."""
        return self.page(connections_of(self.attendee), describe_connections)


@section
class VCard(Download):
    @extend_schema(operation_id="get_vcard", responses={(200, "text/vcard"): str})
    def get(self, request: Request, slug: str, person: int) -> HttpResponse:
        """A connection, for an address book."""
        return self.file(vcard(access_connection(self.attendee, person)), "text/vcard", "card.vcf")


@section
class Calendar(Download):
    @extend_schema(operation_id="get_calendar", responses={(200, "text/calendar"): str})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """Your meetings, as an iCalendar file."""
        return self.file(meetings_calendar(self.attendee), "text/calendar", "meetings.ics")
