import pytest

from tests.support.api import Api, refusal
from tests.support.factories import make_attendee, make_event

pytestmark = pytest.mark.django_db


def test_the_new_code_replaces_the_old():
    me = make_attendee(make_event())
    code = Api(me).post("/account/code").json()["personal_code"]
    assert refusal(Api().post("/sign-in", {"code": me.code})) == (400, "wrong_code")
    assert Api().post("/sign-in", {"code": code}).status_code == 200
