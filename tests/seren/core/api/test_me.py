import pytest

from tests.support.api import Api, refusal
from tests.support.factories import make_attendee, make_event

pytestmark = pytest.mark.django_db


def test_a_patch_changes_only_what_it_names():
    api = Api(make_attendee(make_event(), role="Chef", languages=["fr"]))
    pins = list(api.event.topics.values_list("pk", flat=True)[:2])
    before = api.get("me").json()
    changed = api.patch("me", {"about": "Hello", "pins": pins[::-1]}).json()
    assert changed == api.get("me").json() == before | {"about": "Hello", "pins": pins}


def test_another_events_topic_cannot_be_pinned():
    api = Api(make_attendee(make_event()))
    response = api.patch("me", {"pins": [make_event().topics.first().pk]})
    assert (response.status_code, response.json()["errors"][0]["attr"]) == (400, "pins")


@pytest.mark.parametrize("field", ["id", "mentor_capacity", "user"])
def test_what_is_not_ones_own_to_set(field):
    api = Api(make_attendee(make_event()))
    assert refusal(api.patch("me", {field: 1})) == (400, "unknown_field")
