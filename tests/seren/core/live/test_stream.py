import json
from contextlib import ExitStack, contextmanager
from uuid import uuid4

import httpx
import pytest

from seren.core.accounts.tokens import COOKIE
from seren.core.live.hub import STREAMS_PER_ACCOUNT
from tests.support.services import ON_SERVICES
from tests.support.stack import PATIENCE


class Hall:
    """An event on the stack, with two attendees: 0 and 1."""

    def __init__(self, stack):
        self.stack, slug = stack, uuid4().hex
        self.url = f"{stack.url}/api/v1/events/{slug}/stream"
        self.id, self.people, self.tokens = stack.run(
            """
            from seren.core.accounts.tokens import issue_token
            from seren.core.live.feed import News, broadcast, forget
            event = Event.objects.create(name="Hall", slug=slug)
            users = [User.objects.create(username=slug + name) for name in "ab"]
            people = [Attendee.objects.create(event=event, user=user, name="A") for user in users]
            event.pk, [each.pk for each in people], [issue_token(user) for user in users]
            """,
            slug=slug,
        )

    def tell(self, kind, payload=None, to=None):
        news = [kind, payload or {}, None if to is None else [self.people[to]]]
        self.stack.run(f"broadcast({self.id}, [News(*news)])", news=news)

    def bearer(self, person):
        return {"Authorization": f"Bearer {self.tokens[person]}"}

    @contextmanager
    def listen(self, person=0, query="", headers=None):
        headers = headers or self.bearer(person)
        with httpx.stream("GET", self.url + query, headers=headers, timeout=PATIENCE) as response:
            assert response.headers["content-type"] == "text/event-stream"
            yield events(response)


def events(response):
    fields = {}
    for line in response.iter_lines():
        if line:
            name, _, fields[name] = line.partition(": ")
        elif "data" in fields:
            yield int(fields["id"]), fields["event"], json.loads(fields.pop("data"))


@pytest.fixture
def hall(stack):
    return Hall(stack)


def test_each_phone_gets_its_own_news_in_order(hall):
    hall.tell("before")
    cookie = {"Cookie": f"{COOKIE}={hall.tokens[1]}"}
    with hall.listen(0) as first, hall.listen(headers=cookie) as second:
        hall.tell("table", {"name": "Zoë\n\nevent: fake"}, to=0)
        hall.tell("closed")
        assert next(first) == (2, "table", {"name": "Zoë\n\nevent: fake"})
        assert next(first) == next(second) == (3, "closed", {})


def test_a_stream_resumes_after_its_cursor(hall):
    for kind, to in [("a", None), ("b", 0), ("c", 1), ("d", 0)]:
        hall.tell(kind, to=to)
    with hall.listen(query="?cursor=1") as stream:
        assert [next(stream)[1], next(stream)[1]] == ["b", "d"]
    with hall.listen(query="?cursor=0", headers={**hall.bearer(0), "Last-Event-ID": "2"}) as stream:
        assert next(stream) == (4, "d", {})


@pytest.mark.parametrize("cursor", [0, 99])
def test_a_cursor_that_cannot_be_served_gets_a_reset(hall, cursor):
    hall.tell("erased")
    hall.stack.run(f"forget({hall.id})")
    with hall.listen(query=f"?cursor={cursor}") as stream:
        assert next(stream) == (1, "reset", {"cursor": 1})
        hall.tell("next")
        assert next(stream) == (2, "next", {})


def test_signing_out_ends_only_that_persons_stream(hall):
    with hall.listen(0) as leaving, hall.listen(1) as staying:
        hall.tell("signed_out", to=0)
        hall.tell("secret")
        assert list(leaving) == [(1, "signed_out", {})]
        assert next(staying) == (2, "secret", {})


def test_a_revoked_token_stops_streaming(hall):
    with hall.listen() as stream:
        hall.stack.run("AuthToken.objects.filter(user=users[0]).delete()")
        assert list(stream) == []
    assert httpx.get(hall.url, headers=hall.bearer(0), timeout=PATIENCE).status_code == 401


@pytest.mark.skipif(ON_SERVICES, reason="Each web process counts its own, and there are two.")
def test_one_stream_too_many_ends_the_oldest(hall):
    with ExitStack() as open_streams:
        oldest, *others = [
            open_streams.enter_context(hall.listen()) for _ in range(STREAMS_PER_ACCOUNT + 1)
        ]
        hall.tell("hello")
        assert list(oldest) == []
        assert {next(stream)[1] for stream in others} == {"hello"}


def test_refusals_have_the_apis_shape(hall, stack):
    with stack.client() as phone:
        answers = [
            phone.get(hall.url),
            phone.get(hall.url, headers=Hall(stack).bearer(0)),
            phone.get(hall.url + "?cursor=-1", headers=hall.bearer(0)),
            phone.post(hall.url, headers=hall.bearer(0)),
        ]
    assert [(each.status_code, each.json()["errors"][0]["code"]) for each in answers] == [
        (401, "not_authenticated"),
        (404, "not_joined"),
        (400, "invalid_cursor"),
        (405, "method_not_allowed"),
    ]
    assert answers[0].json() == {
        "type": "client_error",
        "errors": [{"code": "not_authenticated", "detail": "Sign in first.", "attr": None}],
    }
