import pytest

from tests.support.api import Api
from tests.support.factories import make_attendee, make_event

pytestmark = pytest.mark.django_db


def test_only_the_accounts_events_the_last_to_end_first():
    first, second, other = (make_event() for _ in range(3))
    make_attendee(other)
    api = Api(make_attendee(first), event=second)
    api.post("join", {"name": "Ada"})
    events = api.get("/account/events").json()["results"]
    assert [event["slug"] for event in events] == [second.slug, first.slug]
