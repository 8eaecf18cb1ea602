"""The shapes that the endpoints for suggestions take and give."""

from typing import Any

from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema_field
from rest_framework import serializers

from privacy.device.ranking import DEFAULT_LIMIT
from privacy.device.suggesting import KINDS
from recsys.models import Item
from seren.core.api.bodies import Body


def _ids(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), **options)


def _point(help_text: str = "Its place in the space.") -> serializers.ListField:
    return serializers.ListField(child=serializers.FloatField(), help_text=help_text)


class PlacedTopicSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    area = serializers.CharField()
    at = _point()
    disc = _point("Its place on the map, in the unit disc.")


class ItemSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Item.Kind.values)
    title = serializers.CharField()
    text = serializers.CharField(help_text="Shortened for talks.")
    url = serializers.CharField()
    topics = _ids()
    starts_at = serializers.DateTimeField(allow_null=True)
    ends_at = serializers.DateTimeField(allow_null=True)
    at = _point()
    bias = serializers.FloatField()
    uid = serializers.CharField(required=False, help_text="Talks: a stable calendar UID.")
    sequence = serializers.IntegerField(required=False, help_text="Talks: goes up on a move.")
    speakers = serializers.CharField(required=False, help_text="Talks.")
    room = serializers.CharField(required=False, help_text="Talks.")
    track = serializers.CharField(required=False, help_text="Talks.")
    sponsor = serializers.CharField(required=False, help_text="Campaigns. Label them as sponsored.")
    image = serializers.CharField(
        required=False, allow_null=True, help_text="Campaigns. Fetch every image, or none."
    )


class ListedPersonSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    organisation = serializers.CharField()
    role = serializers.CharField()
    about = serializers.CharField()
    newcomer = serializers.BooleanField()
    mentor = serializers.BooleanField()
    simulated = serializers.BooleanField()
    pins = _ids()


class BundleSerializer(serializers.Serializer):
    space = serializers.DictField(help_text="The ranking's constants.")
    topics = PlacedTopicSerializer(many=True)
    items = ItemSerializer(many=True)
    people = ListedPersonSerializer(many=True)


class DiscoveriesSerializer(serializers.Serializer):
    taps = _ids(help_text="Items that you are interested in.")
    shared = _ids(help_text="Campaigns whose sponsor may contact you.")
    wishes = _ids(help_text="People whom you would like to meet.")
    leave_out = _ids(help_text="People whom you have blocked or already met.")


class SharedContactSerializer(Body):
    email = serializers.EmailField(max_length=254)


class SlotSerializer(serializers.Serializer):
    impression = serializers.IntegerField(allow_null=True)
    item = serializers.IntegerField(allow_null=True)


class SuggestionQuery(serializers.Serializer):
    kind = serializers.ChoiceField(KINDS)
    limit = serializers.IntegerField(min_value=1, max_value=100, default=DEFAULT_LIMIT)


class WhySerializer(serializers.Serializer):
    topic = serializers.IntegerField(required=False, help_text="A topic that you pinned.")
    item = serializers.IntegerField(required=False, help_text="Or an item that you tapped.")
    name = serializers.CharField()


@extend_schema_field(
    PolymorphicProxySerializer("SuggestedCard", [ItemSerializer, ListedPersonSerializer], None)
)
class SuggestedCardField(serializers.DictField):
    """A person or an item, as in the bundle."""


class SuggestionSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    score = serializers.FloatField()
    card = SuggestedCardField()
    why = WhySerializer(allow_null=True)


class SuggestionsSerializer(serializers.Serializer):
    suggestions = SuggestionSerializer(many=True, help_text="Best first.")
