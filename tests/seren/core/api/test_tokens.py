import pytest

from seren.core.accounts.tokens import issue_token
from tests.support.api import Api, refusal
from tests.support.factories import (
    make_attendees,
    make_event,
)

pytestmark = pytest.mark.django_db


def test_a_lost_phone_is_signed_out_from_another():
    me, stranger = make_attendees(make_event(), 2)
    laptop = Api(me, token=issue_token(me.user))
    phone, current = laptop.get("/account/tokens").json()["results"]
    assert (phone["current"], current["current"]) == (False, True)

    path = f"/account/tokens/{phone['id']}"
    assert refusal(Api(stranger).delete(path)) == (404, "unknown_token")
    assert laptop.delete(path).status_code == 204
    assert refusal(Api(me).get("me")) == (401, "not_authenticated")
