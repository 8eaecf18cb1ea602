import re

import pytest

from seren.core.jobs.running import run_pending
from tests.support.api import Api, refusal
from tests.support.factories import (
    make_attendee,
    make_event,
)

pytestmark = pytest.mark.django_db


def test_only_a_known_address_gets_a_code_but_the_answer_is_the_same(settings, mailoutbox):
    settings.EMAIL_HOST = "mail.example.org"
    me = make_attendee(make_event(), email="ada@example.org")
    for address in ("Ada@example.org", "nobody@example.org"):
        assert Api(event=me.event).post("mailed-code", {"email": address}).status_code == 204
    run_pending()
    (mail,) = mailoutbox
    code = re.search(r"\w{4}-\w{4}-\w{4}", mail.body)[0]
    token = Api().post("/sign-in", {"code": code}).json()["token"]
    assert Api(me, token=token).get("me").json()["id"] == me.pk


def test_a_server_without_mail_says_so():
    response = Api(event=make_event()).post("mailed-code", {"email": "ada@example.org"})
    assert refusal(response) == (409, "no_mail")
