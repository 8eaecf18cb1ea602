"""An event, joining it, and one's own profile there."""

from django.conf import settings
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from seren.core.api.accounts import ShownNoticeSerializer, SignedInSerializer
from seren.core.api.bodies import Body, id_list
from seren.core.api.views import AttendeeEndpoint, Endpoint, PublicEndpoint
from seren.core.events import federating
from seren.core.events.access import access_event
from seren.core.events.cards import PROFILE_FIELDS, update_profile
from seren.core.events.joining import join
from seren.core.events.languages import LANGUAGES
from seren.core.events.mailed_codes import request_code
from seren.core.events.models import MAX_PINS
from seren.core.events.topics import describe_tree
from seren.core.models import Attendee, Event

section = extend_schema(tags=["Events"])


class EventSerializer(serializers.ModelSerializer):
    languages = serializers.ListField(child=serializers.CharField(), help_text="A card's default.")
    has_ended = serializers.BooleanField()

    class Meta:
        model = Event
        fields = ("slug", "name", "time_zone", "ends_at", "has_ended", "access", "languages")
        read_only_fields = fields


class NoticeSerializer(serializers.Serializer):
    id = serializers.CharField(help_text="Send it as `shown_notice` once the text was displayed.")
    text = serializers.CharField()


class EventDetailSerializer(EventSerializer):
    language_names = serializers.SerializerMethodField(help_text="All that a card may list.")
    mails_codes = serializers.SerializerMethodField()
    federation_notice = serializers.SerializerMethodField(
        help_text="Display it before someone joins or uses an invitation."
    )

    class Meta:
        model = Event
        fields = (
            *EventSerializer.Meta.fields,
            *("retention_days", "language_names", "mails_codes", "federation_notice"),
        )
        read_only_fields = fields

    def get_language_names(self, event: Event) -> dict[str, str]:
        return LANGUAGES

    def get_mails_codes(self, event: Event) -> bool:
        return bool(settings.EMAIL_HOST)

    @extend_schema_field(NoticeSerializer(allow_null=True))
    def get_federation_notice(self, event: Event) -> dict[str, str] | None:
        notice = federating.notice_for(event)
        return vars(notice) if notice else None


class TopicSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()


class AreaSerializer(serializers.Serializer):
    name = serializers.CharField()
    topics = TopicSerializer(many=True)


class TopicLineSerializer(serializers.Serializer):
    version = serializers.IntegerField()
    topics = serializers.ListField(child=serializers.IntegerField(), help_text="In tree order.")


class TreeSerializer(serializers.Serializer):
    line = TopicLineSerializer()
    areas = AreaSerializer(many=True)


class ProfileSerializer(Body, serializers.ModelSerializer):
    languages = serializers.ListField(
        child=serializers.ChoiceField(list(LANGUAGES)), max_length=len(LANGUAGES), required=False
    )
    pins = id_list(MAX_PINS, help_text="Topics shown on the card. Never send private picks.")

    class Meta:
        model = Attendee
        fields = ("id", *PROFILE_FIELDS)


class JoinSerializer(ShownNoticeSerializer, ProfileSerializer):
    class Meta:
        model = Attendee
        fields = (*ProfileSerializer.Meta.fields, "shown_notice")


class FederationSerializer(Body):
    included = serializers.BooleanField(help_text="Whether shared models learn from you.")
    told = serializers.BooleanField(read_only=True, help_text="Without it you cannot opt in.")


class JoinedSerializer(SignedInSerializer):
    me = ProfileSerializer()


class MailboxSerializer(Body):
    email = serializers.EmailField(max_length=254)


@section
class MyEvents(Endpoint):
    @extend_schema(operation_id="list_my_events", responses=EventSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The events that this account has joined, the last to end first."""
        events = Event.objects.filter(attendees__user=self.user, attendees__removed_at=None)
        return self.page(
            events.order_by("-ends_at", "pk"), lambda page: EventSerializer(page, many=True).data
        )


@section
class Description(PublicEndpoint):
    @extend_schema(operation_id="get_event", responses=EventDetailSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """What anyone with the event's link may know."""
        return Response(EventDetailSerializer(access_event(slug)).data)


@section
class Topics(PublicEndpoint):
    @extend_schema(operation_id="get_topics", responses=TreeSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """The whole tree. Search it on the device, so that no request hints at a pick."""
        return Response(describe_tree(access_event(slug)))


@section
class Join(PublicEndpoint):
    @extend_schema(operation_id="join", request=JoinSerializer, responses={201: JoinedSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Join with a new account or, if a token is sent, with that one."""
        event, profile = access_event(slug), self.read(JoinSerializer)
        shown_notice = profile.pop("shown_notice", "")
        self.attendee, signed_in = join(event, profile, self.caller, self.address, shown_notice)
        self.user = signed_in.user
        return Response(JoinedSerializer({**vars(signed_in), "me": self.attendee}).data, 201)


@section
class MailedCode(PublicEndpoint):
    @extend_schema(operation_id="mail_code", request=MailboxSerializer, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        """Mail a sign-in code. The answer is the same whether or not the address is known."""
        request_code(access_event(slug), self.read(MailboxSerializer)["email"], self.address)
        return Response(status=204)


@section
class Me(AttendeeEndpoint):
    @extend_schema(operation_id="get_me", responses=ProfileSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Your card, and the details that are not on it."""
        return Response(ProfileSerializer(self.attendee).data)

    @extend_schema(operation_id="update_me", request=ProfileSerializer, responses=ProfileSerializer)
    def patch(self, request: Request, slug: str) -> Response:
        """Change the fields that are sent, and keep the others."""
        update_profile(self.attendee, self.read(ProfileSerializer))
        return self.get(request, slug)


@section
class Federation(AttendeeEndpoint):
    @extend_schema(operation_id="get_federation", responses=FederationSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Whether the models that this event trains with other events learn from you."""
        included = federating.is_included(self.attendee)
        return Response({"included": included, "told": self.attendee.told_of_federation})

    @extend_schema(
        operation_id="set_federation", request=FederationSerializer, responses=FederationSerializer
    )
    def put(self, request: Request, slug: str) -> Response:
        """Opt out, or back in."""
        federating.choose(self.attendee, **self.read(FederationSerializer))
        return self.get(request, slug)
