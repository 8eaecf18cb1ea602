import pytest

from tests.support.api import Api, refusal
from tests.support.factories import make_attendee, make_event

pytestmark = pytest.mark.django_db


def test_checking_in_pausing_and_leaving():
    api = Api(make_attendee(make_event(), here=False))
    for state in ("here", "paused", "skipping", "away"):
        answer = api.put("presence", {"state": state}).json()
        assert answer["state"] == state
        assert answer == api.get("state").json()["presence"]


@pytest.mark.parametrize(
    ("state", "expected"), [("paused", (409, "not_checked_in")), ("asked", (400, "invalid_choice"))]
)
def test_states_that_cannot_be_chosen(state, expected):
    api = Api(make_attendee(make_event(), here=False))
    assert refusal(api.put("presence", {"state": state})) == expected
