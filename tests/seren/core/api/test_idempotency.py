import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.utils import timezone
from rest_framework.response import Response

from seren.core.api import idempotency
from seren.core.api.events import Me
from seren.core.models import Attendee, Receipt, User
from tests.support.api import Api, refusal
from tests.support.factories import (
    make_attendee,
    make_attendees,
    make_event,
)

pytestmark = pytest.mark.django_db

KEY = str(uuid.uuid4())


def test_a_retry_gets_the_same_answer_and_another_request_an_error():
    api = Api(event=make_event())
    first = api.post("join", {"name": "Ada", "role": "Chef"}, key=KEY)
    again = api.post("join", {"role": "Chef", "name": "Ada"}, key=KEY)
    assert (again.status_code, again.content) == (201, first.content)
    assert again["Idempotent-Replayed"] == "true"
    assert refusal(api.post("join", {"name": "Bo"}, key=KEY)) == (409, "idempotency_key_reused")
    assert Attendee.objects.count() == 1


def test_a_late_retry_does_not_undo_a_later_write():
    api = Api(make_attendee(make_event()))
    for key, state in [("a", "here"), ("b", "paused"), ("a", "here")]:
        assert api.put("presence", {"state": state}, key=key).json()["state"] == state
    assert api.get("state").json()["presence"]["state"] == "paused"


def test_accounts_do_not_share_keys():
    for person in make_attendees(make_event(), 2):
        assert Api(person).patch("me", {}, key="1").json()["id"] == person.pk


@pytest.mark.django_db(transaction=True)
def test_simultaneous_twins_join_once():
    event = make_event()

    def join(_):
        try:
            return Api(event=event).post("join", {"name": "Ada"}, key=KEY).json()["token"]
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as threads:
        assert len(set(threads.map(join, range(6)))) == 1
    assert Attendee.objects.count() == 1


def test_a_crash_before_the_receipt_undoes_the_write(monkeypatch):
    def crash(*_):
        raise OSError("secret path")

    api = Api(event=make_event())
    api.client.raise_request_exception = False
    with monkeypatch.context() as patch:
        patch.setattr(idempotency.Attempt, "finish", crash)
        response = api.post("join", {"name": "Ada"}, key=KEY)
    assert (response.status_code, response.json()["type"]) == (500, "server_error")
    assert "secret" not in response.text
    assert api.post("join", {"name": "Ada"}, key=KEY).status_code == 201
    assert Attendee.objects.count() == 1


def test_a_receipt_shows_no_secret():
    joined = Api(event=make_event()).post("join", {"name": "Ada Lovelace"}, key=KEY).json()
    receipt = Receipt.objects.get()
    stored = receipt.digest.encode() + bytes(receipt.sealed)
    for secret in (KEY, "Lovelace", joined["token"], joined["personal_code"]):
        assert secret.encode() not in stored


@pytest.mark.parametrize("key", ["1", "0" * 32])
def test_keys_that_guard_secrets_must_be_unguessable(key):
    me = make_attendee(make_event())
    for response in (
        Api(event=me.event).post("join", {"name": "Ada"}, key=key),
        Api().post("/sign-in", {"code": me.code}, key=key),
        Api(me).post("/account/code", key=key),
    ):
        assert refusal(response) == (403, "guessable_idempotency_key")


@pytest.mark.parametrize("owner", [Attendee, User])
def test_erasure_reaches_receipts(owner):
    Api(event=make_event()).post("join", {"name": "Ada"}, key=KEY)
    assert Receipt.objects.exists()
    owner.objects.get().delete()
    assert not Receipt.objects.exists()


def test_a_write_that_erases_its_author_leaves_no_receipt(monkeypatch):
    def erase(view, request, slug):
        Attendee.objects.all().delete()
        return Response(status=204)

    me = make_attendee(make_event())
    monkeypatch.setattr(Me, "delete", erase, raising=False)
    response = Api(me).client.delete(f"/api/v1/events/{me.event.slug}/me", HTTP_IDEMPOTENCY_KEY=KEY)
    assert response.status_code == 204
    assert not Receipt.objects.exists()


def test_receipts_last_a_day():
    Api(make_attendee(make_event())).patch("me", {}, key=KEY)
    for hours, left in [(23, 1), (25, 0)]:
        with time_machine.travel(timezone.now() + timedelta(hours=hours)):
            idempotency.forget_old_receipts()
        assert Receipt.objects.count() == left
