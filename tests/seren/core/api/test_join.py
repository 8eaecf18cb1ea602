import pytest

from seren.core.models import Attendee, User
from tests.support.api import Api, refusal
from tests.support.factories import (
    make_attendee,
    make_event,
)

pytestmark = pytest.mark.django_db


def test_joining_gives_a_token_and_a_personal_code():
    event = make_event()
    joined = Api(event=event).post("join", {"name": " Ada  L ", "newcomer": True}).json()
    assert (joined["me"]["name"], joined["me"]["languages"]) == ("Ada L", ["en"])
    assert Api(event=event, token=joined["token"]).get("me").json() == joined["me"]
    assert Api().post("/sign-in", {"code": joined["personal_code"]}).status_code == 200


def test_one_account_joins_each_event_once():
    api = Api(make_attendee(make_event()), event=make_event())
    assert api.post("join", {"name": "Ada"}).json()["personal_code"] is None
    assert refusal(api.post("join", {"name": "Ada"})) == (409, "already_joined")
    assert (User.objects.count(), Attendee.objects.count()) == (1, 2)


def test_a_roster_event_takes_no_strangers():
    api = Api(event=make_event(access="roster"))
    assert refusal(api.post("join", {"name": "Ada"})) == (403, "roster_only")


@pytest.mark.parametrize(
    ("profile", "field"),
    [
        ({}, "name"),
        ({"name": "A\x00"}, "name"),
        ({"name": "A", "newcomer": "no"}, "newcomer"),
        ({"name": "A", "languages": ["tlh"]}, "languages.0"),
        ({"name": "A", "pins": [10**6]}, "pins"),
        ({"name": "A", "picks": [1]}, "non_field_errors"),
        (["A"], "non_field_errors"),
    ],
)
def test_a_bad_profile_names_its_field(profile, field):
    answer = Api(event=make_event()).post("join", profile).json()
    assert (answer["type"], answer["errors"][0]["attr"]) == ("validation_error", field)
    assert not User.objects.exists()
