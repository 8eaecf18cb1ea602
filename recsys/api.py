"""The endpoints for suggestions. None of them takes a private pick, or a ranking made from one."""

from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.utils import timezone
from django.utils.cache import get_conditional_response
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from matching.wishes import wish, withdraw_wish
from recsys import serializers, slot, taps
from recsys.bundles import bundle_of
from recsys.items import access_item
from recsys.models import Picture
from seren.core.api.views import AttendeeEndpoint
from seren.core.errors import NotFound

section = extend_schema(tags=["Suggestions"])
DONE = {204: None}


@section
class Bundle(AttendeeEndpoint):
    @extend_schema(
        operation_id="get_bundle", responses={200: serializers.BundleSerializer, 304: None}
    )
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """Everything that can be suggested, the same for everyone. Send `If-None-Match`."""
        bundle = bundle_of(self.attendee.event)
        self.headers |= {
            "ETag": bundle.etag,
            "Cache-Control": "private, no-cache",
            "Vary": "Accept-Encoding",
        }
        if unchanged := get_conditional_response(request, bundle.etag):
            return unchanged
        if "gzip" not in request.headers.get("Accept-Encoding", ""):
            return HttpResponse(bundle.json(), "application/json")
        self.headers["Content-Encoding"] = "gzip"
        return HttpResponse(bundle.gzipped, "application/json")


@section
class Image(AttendeeEndpoint):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        operation_id="get_image",
        parameters=[OpenApiParameter("v", description="Changes with the image.")],
        responses={(200, "image/webp"): bytes},
    )
    def get(self, request: Request, slug: str, item: int) -> HttpResponse:
        """A campaign's image, at the address that the bundle gives. Fetching it logs nothing."""
        picture = Picture.objects.filter(item=access_item(self.attendee.event, item)).first()
        if picture is None:
            raise NotFound("no_image", _("This has no image."))
        self.headers["Cache-Control"] = "private, max-age=31536000, immutable"
        return HttpResponse(bytes(picture.webp), "image/webp")


@section
class Discoveries(AttendeeEndpoint):
    @extend_schema(operation_id="get_discoveries", responses=serializers.DiscoveriesSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Your own taps and wishes, and whom not to suggest."""
        return Response(taps.discoveries(self.attendee))


@section
class Suggestions(AttendeeEndpoint):
    @extend_schema(
        operation_id="get_suggestions",
        parameters=[serializers.SuggestionQuery],
        responses=serializers.SuggestionsSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        """Ranked from your pins and taps. A client that holds picks ranks the bundle instead."""
        query = serializers.SuggestionQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        me = self.attendee
        suggestions = bundle_of(me.event).suggester.suggest(
            owner=me.pk,
            topics=me.pins,
            discoveries=taps.discoveries(me),
            now=timezone.now(),
            **query.validated_data,
        )
        return Response({"suggestions": suggestions})


@section
class Tap(AttendeeEndpoint):
    @extend_schema(operation_id="tap", request=None, responses=DONE)
    def put(self, request: Request, slug: str, item: int) -> Response:
        """Say "Interested". It nearly always gives one pick away: say so before the first."""
        taps.tap(self.attendee, item)
        return Response(status=204)

    @extend_schema(operation_id="withdraw_tap", responses=DONE)
    def delete(self, request: Request, slug: str, item: int) -> Response:
        """Take it back, along with any contact that you shared."""
        taps.withdraw_tap(self.attendee, item)
        return Response(status=204)


@section
class Contact(AttendeeEndpoint):
    @extend_schema(
        operation_id="share_contact", request=serializers.SharedContactSerializer, responses=DONE
    )
    def put(self, request: Request, slug: str, item: int) -> Response:
        """Give your name, organisation and this address to a tapped campaign's sponsor."""
        email = self.read(serializers.SharedContactSerializer)["email"]
        taps.share_contact(self.attendee, item, email)
        return Response(status=204)

    @extend_schema(operation_id="withdraw_contact", responses=DONE)
    def delete(self, request: Request, slug: str, item: int) -> Response:
        """Leave the sponsor's report. A copy that was already downloaded cannot be recalled."""
        taps.withdraw_contact(self.attendee, item)
        return Response(status=204)


@section
class Wish(AttendeeEndpoint):
    @extend_schema(operation_id="wish", request=None, responses=DONE)
    def put(self, request: Request, slug: str, person: int) -> Response:
        """Make it likelier that you share a table. They are never told."""
        wish(self.attendee, person)
        return Response(status=204)

    @extend_schema(operation_id="withdraw_wish", responses=DONE)
    def delete(self, request: Request, slug: str, person: int) -> Response:
        """Take a wish back."""
        withdraw_wish(self.attendee, person)
        return Response(status=204)


@section
class Slot(AttendeeEndpoint):
    @extend_schema(operation_id="fill_slot", request=None, responses=serializers.SlotSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """A campaign drawn at random, and logged as shown. It stays for up to 15 minutes."""
        shown = slot.fill_slot(self.attendee)
        return Response({"impression": shown and shown.pk, "item": shown and shown.item_id})


@section
class Click(AttendeeEndpoint):
    @extend_schema(operation_id="click_slot", request=None, responses=DONE)
    def post(self, request: Request, slug: str, impression: int) -> Response:
        """Log a click on the random slot. Never report clicks on ranked suggestions."""
        slot.click(self.attendee, impression)
        return Response(status=204)
