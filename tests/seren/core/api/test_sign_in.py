import pytest

from seren.core.accounts.limits import Limit
from tests.support.api import Api, refusal
from tests.support.factories import (
    make_attendee,
    make_event,
)

pytestmark = pytest.mark.django_db


def test_a_code_as_people_type_it():
    me = make_attendee(make_event())
    answer = Api().post("/sign-in", {"code": me.code.lower().replace("-", " ")}).json()
    assert Api(me, token=answer["token"]).get("me").json()["id"] == me.pk


@pytest.mark.parametrize("key", [None, "0123456789abcdef0123456789abcdef"])
def test_failed_tries_count_towards_the_limit(monkeypatch, key):
    monkeypatch.setattr("seren.core.events.joining.CODES_BY_ADDRESS", Limit("code", 2, 10**9))
    answers = [refusal(Api().post("/sign-in", {"code": "NOPE"}, key=key)) for _ in range(3)]
    assert answers == [(400, "wrong_code"), (400, "wrong_code"), (429, "rate_limited")]
