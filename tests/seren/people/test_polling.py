import asyncio
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from django.db import OperationalError

from matching.ratings import rate
from seren.core.accounts.tokens import COOKIE
from seren.core.live.batching import LARGEST_BATCH, Batcher
from seren.core.live.queries import Caller
from seren.people.blocking import block
from seren.people.polling import render_states
from seren.people.removal import remove
from tests.support.api import Api
from tests.support.factories import make_attendees, make_event, run_round, seat_of, table_mates


def test_a_batch_tells_each_phone_what_the_endpoint_would(db, time_machine):
    event, other = make_event(), make_event()
    people = make_attendees(event, 9) + make_attendees(event, 1, here=False)
    round_ = run_round(event)
    rate(people[0], seat_of(people[0], round_), 4)
    block(people[1], table_mates(people[1], round_)[0].pk)
    people += [people[0], *make_attendees(other, 2)]
    time_machine.move_to(round_.starts_at, tick=False)

    bodies = render_states([(Caller(each.token, each.event.slug), "en") for each in people])

    assert bodies == [Api(each).get("state").content for each in people]


def test_a_batch_tells_nothing_to_those_who_may_not_ask(db):
    event, other = make_event(), make_event()
    member, removed = make_attendees(event, 2)
    remove(removed)
    secrets = ["", "é", "wrong", removed.token, make_attendees(other, 1)[0].token, member.token]

    bodies = render_states([(Caller(secret, event.slug), "en") for secret in secrets])

    assert [body is not None for body in bodies] == [False] * 5 + [True]


def test_simultaneous_questions_share_a_batch_and_its_failure(transactional_db):
    sizes = []

    def double(numbers):
        sizes.append(len(numbers))
        if -1 in numbers:
            raise OperationalError
        return [2 * number for number in numbers]

    async def scenario():
        batcher = Batcher(double)
        with pytest.raises(OperationalError):
            await batcher.ask(-1)
        return await asyncio.gather(*map(batcher.ask, range(LARGEST_BATCH + 2)))

    with ThreadPoolExecutor() as apart:  # Playwright may have a loop running in this thread.
        answers = apart.submit(asyncio.run, scenario()).result()
    assert answers == list(range(0, 2 * LARGEST_BATCH + 4, 2))
    assert sizes == [1, LARGEST_BATCH, 2]


def test_the_server_answers_afresh_and_refuses_as_the_endpoint_does(stack):
    slug = uuid4().hex
    stack.run("Event.objects.create(name='Hall', slug=slug).pk", slug=slug)
    with stack.client(f"/api/v1/events/{slug}/") as phone:
        assert phone.get("state").json()["errors"][0]["code"] == "not_authenticated"
        token = phone.post("join", json={"name": "Ada"}).json()["token"]
        by_cookie = phone.get("state", headers={"Cookie": f"{COOKIE}={token}"})
        assert by_cookie.json()["presence"]["state"] == "away"
        assert by_cookie.headers["Cache-Control"] == "no-store"
        assert "Allow" not in by_cookie.headers  # Django did not answer.

        phone.headers["Authorization"] = f"Bearer {token}"
        phone.put("presence", json={"state": "here"})
        assert phone.get("state").json()["presence"]["state"] == "here"
        assert phone.post("state").status_code == 405
        assert phone.get("state", headers={"Accept": "text/html"}).status_code == 406
        assert phone.get("state", headers={"Host": "other.invalid"}).status_code == 400
        phone.post(f"{stack.url}/api/v1/sign-out")
        assert phone.get("state").status_code == 401
