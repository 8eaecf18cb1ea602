"""The endpoint for web push."""

from drf_spectacular.utils import extend_schema
from knox.models import AuthToken
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from matching import push
from seren.core.api.bodies import Body
from seren.core.api.views import AttendeeEndpoint


class PushSerializer(serializers.Serializer):
    public_key = serializers.CharField(help_text="The applicationServerKey to subscribe with.")
    subscribed = serializers.BooleanField(help_text="Whether this device is.")


class SubscriptionSerializer(Body):
    endpoint = serializers.CharField(max_length=2000)
    p256dh = serializers.CharField(max_length=100)
    auth = serializers.CharField(max_length=30)


@extend_schema(tags=["Rounds"])
class Push(AttendeeEndpoint):
    @extend_schema(operation_id="get_push", responses=PushSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """What a browser needs to subscribe to "your table is ready"."""
        mine = push.subscriptions(self.attendee.event_id).filter(token=self.token.pk)
        return Response({"public_key": push.public_key(), "subscribed": mine.exists()})

    @extend_schema(operation_id="subscribe", request=SubscriptionSerializer, responses={204: None})
    def put(self, request: Request, slug: str) -> Response:
        """Subscribe this device, until it signs out."""
        push.subscribe(self.attendee, self.token, **self.read(SubscriptionSerializer))
        return Response(status=204)

    @extend_schema(operation_id="unsubscribe", responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        """Stop pushing to this device."""
        push.unsubscribe(self.attendee, self.token)
        return Response(status=204)

    @property
    def token(self) -> AuthToken:
        return self.request.auth
