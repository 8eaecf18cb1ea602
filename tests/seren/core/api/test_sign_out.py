import pytest

from seren.core.accounts import tokens
from tests.support.api import Api
from tests.support.factories import (
    make_attendee,
    make_event,
)

pytestmark = pytest.mark.django_db


def test_only_this_device_is_signed_out():
    me = make_attendee(make_event())
    other_device = Api(me, token=tokens.issue_token(me.user))
    response = Api(me).post("/sign-out")
    assert response.cookies[tokens.COOKIE]["max-age"] == 0
    assert (Api(me).get("me").status_code, other_device.get("me").status_code) == (401, 200)
