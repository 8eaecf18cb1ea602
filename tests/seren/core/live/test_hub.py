import asyncio
from concurrent.futures import ThreadPoolExecutor

from hypothesis import given, settings
from hypothesis import strategies as st

from seren.core.live import hub, queries, stream
from seren.core.live.batching import Batcher
from seren.core.live.queries import Batch, Item, Ticket

PEOPLE = st.integers(0, 3)


def run(coroutine):
    """On a thread of its own, as Playwright may have a loop running on this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result(30)


def listener_for(person, cursor=0):
    return hub.Listener(Ticket(1, person, person, "token", 0), cursor)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.none() | st.lists(PEOPLE), max_size=8), st.data())
def test_everyone_gets_exactly_their_news_after_their_cursor(audiences, data):
    items = [Item(n, "news", to, b"%d," % n) for n, to in enumerate(audiences, start=1)]
    starts = data.draw(st.lists(st.tuples(PEOPLE, st.integers(0, len(items))), max_size=6))
    room = [listener_for(*start) for start in starts]
    for _ in range(2):
        hub.deliver(Batch(len(items), items), room)
    for (person, cursor), listener in zip(starts, room, strict=True):
        listener.end()
        theirs = [i.frame for i in items[cursor:] if i.recipients is None or person in i.recipients]
        assert run(listener.next_chunk()) == b"".join(theirs)


def test_a_live_stream_that_missed_news_must_authenticate_again():
    listener = listener_for(0)
    hub.deliver(Batch(0, []), [listener])
    hub.deliver(Batch(2, []), [listener])
    assert listener.is_ended
    assert run(listener.next_chunk()) == b'id: 2\nevent: reset\ndata: {"cursor":2}\n\n'


def test_a_quiet_stream_gets_heartbeats_until_its_phone_stops_reading(monkeypatch):
    monkeypatch.setattr(hub, "HEARTBEAT_SECONDS", 0)
    monkeypatch.setattr(hub, "TOKEN_CHECK_SECONDS", 0)
    monkeypatch.setattr(stream, "SLOWEST_SEND_SECONDS", 0.05)
    monkeypatch.setattr(stream, "_admissions", Batcher(lambda _: [Ticket(1, 1, 1, "token", 7)]))
    monkeypatch.setattr(queries, "updates_after", lambda _: {1: Batch(7, [])})
    monkeypatch.setattr(queries, "valid_tokens", lambda tokens: tokens)
    sent = []

    async def send(message):
        sent.append(message.get("body"))
        if len(sent) == 3:
            await asyncio.Event().wait()

    scope = {"method": "GET", "headers": [], "query_string": b""}
    run(stream.serve(hub.Hub(), "hall", scope, asyncio.Event().wait, send))
    assert sent[2:] == [b": heartbeat\nid: 7\n\n"]
