import pytest
from django.utils import timezone

from seren.core.accounts import tokens
from seren.core.accounts.limits import Limit
from tests.support.api import Api, refusal
from tests.support.factories import (
    make_attendee,
    make_attendees,
    make_event,
    make_organiser,
)

pytestmark = pytest.mark.django_db

ATTENDEE_CALLS = [
    *(("GET", path) for path in ("me", "state", "privacy", "meetings", "meetings/1-1")),
    ("PATCH", "me"),
    ("POST", "reports"),
    ("PUT", "presence"),
    ("PUT", "meetings/1-1/rating"),
    ("POST", "meetings/1-1/nobody-came"),
]


@pytest.mark.parametrize(("method", "path"), ATTENDEE_CALLS)
def test_only_an_events_own_attendees_get_in(method, path):
    event = make_event()
    outsider, removed = make_attendee(make_event()), make_attendee(event)
    event.attendees.update(removed_at=timezone.now())
    assert refusal(Api(event=event).call(method, path)) == (401, "not_authenticated")
    assert refusal(Api(outsider, event=event).call(method, path)) == (404, "not_joined")
    assert refusal(Api(removed).call(method, path)) == (403, "removed")


def test_a_cookie_reads_but_writes_only_with_csrf():
    me = make_attendee(make_event())
    browser, csrf = Api(event=me.event), "c" * 32
    browser.client.cookies.load({tokens.COOKIE: me.token, "csrftoken": csrf})
    assert browser.get("me").status_code == 200
    assert refusal(browser.patch("me", {"role": "Chef"})) == (403, "permission_denied")
    assert browser.patch("me", {"role": "Chef"}, **{"X-CSRFToken": csrf}).status_code == 200


def test_an_organisers_session_is_no_token():
    api = Api()
    api.client.force_login(make_organiser())
    assert refusal(api.get("/account/events")) == (401, "not_authenticated")


def test_writes_are_limited_by_account_and_reads_are_not(monkeypatch):
    monkeypatch.setattr("seren.core.api.views.WRITES_BY_ACCOUNT", Limit("write", 1, 10**9))
    busy, neighbour = map(Api, make_attendees(make_event(), 2))
    assert busy.patch("me", {}).status_code == 200
    assert refusal(busy.patch("me", {})) == (429, "rate_limited")
    assert (busy.get("me").status_code, neighbour.patch("me", {}).status_code) == (200, 200)


def test_wrong_paths_and_methods_have_the_one_shape():
    api = Api(make_attendee(make_event()))
    assert refusal(api.get("state/")) == refusal(api.post("/nothing")) == (404, "not_found")
    assert refusal(api.delete("state")) == (405, "method_not_allowed")


@pytest.mark.parametrize(
    ("text", "media_type", "expected"),
    [
        ("{", "application/json", (400, "parse_error")),
        ("[" * 50_000, "application/json", (400, "parse_error")),
        ("name=Ada", "text/plain", (415, "unsupported_media_type")),
    ],
    ids=["broken", "nested", "text"],
)
def test_a_body_that_is_not_json(client, text, media_type, expected):
    assert refusal(client.post("/api/v1/sign-in", text, content_type=media_type)) == expected
