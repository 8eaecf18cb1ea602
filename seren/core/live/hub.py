"""One poller a process, which hands each update to the streams that it is meant for.

A stream that resumes is served by the same read as everyone else, so a hall that reconnects at
once costs a few reads of the backlog, not one for each phone.
"""

import asyncio
import logging
import time
from collections import defaultdict
from contextlib import suppress

from django.conf import settings
from django.db import Error as DatabaseError

from seren.core.live import doorbell, queries
from seren.core.live.feed import SIGNED_OUT
from seren.core.live.queries import Batch, Ticket
from seren.core.live.wire import event_frame, heartbeat_frame

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.2
POLL_SECONDS_WITH_DOORBELL = 1.0
SHORTEST_POLL_SECONDS = 0.1
HEARTBEAT_SECONDS = 15.0
TOKEN_CHECK_SECONDS = 3.0
STREAMS_PER_ACCOUNT = 8


class Listener:
    """One open stream, and the frames that it has yet to send."""

    def __init__(self, ticket: Ticket, cursor: int) -> None:
        self.ticket = ticket
        self.cursor = cursor
        self.has_caught_up = False
        self.is_ended = False
        self.last_sent_at = time.monotonic()
        self._frames: list[bytes] = []
        self._ready = asyncio.Event()

    def push(self, frame: bytes) -> None:
        if not self.is_ended:
            self._frames.append(frame)
            self._ready.set()

    def end(self) -> None:
        self.is_ended = True
        self._ready.set()

    async def next_chunk(self) -> bytes:
        """Wait for frames. Empty once the stream has ended."""
        if not self.is_ended:
            await self._ready.wait()
            self._ready.clear()
        chunk, self._frames = b"".join(self._frames), []
        self.last_sent_at = time.monotonic()
        return chunk


class Hub:
    def __init__(self) -> None:
        self._by_account: dict[int, list[Listener]] = {}
        self._wake = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    def join(self, listener: Listener) -> None:
        if not self._tasks:
            self._tasks.append(asyncio.create_task(self._poll_for_ever()))
            if settings.REDIS_URL:
                self._tasks.append(asyncio.create_task(doorbell.listen(self._wake)))
        streams = self._by_account.setdefault(listener.ticket.user_id, [])
        streams.append(listener)
        # The oldest go: on bad Wi-Fi they are dead, and refusing would lock their owner out.
        for oldest in streams[:-STREAMS_PER_ACCOUNT]:
            oldest.end()
        self._wake.set()

    def leave(self, listener: Listener) -> None:
        streams = self._by_account[listener.ticket.user_id]
        streams.remove(listener)
        if not streams:
            del self._by_account[listener.ticket.user_id]

    def end_all(self) -> None:
        for listener in self._listeners():
            listener.end()

    def _listeners(self) -> list[Listener]:
        return [listener for streams in self._by_account.values() for listener in streams]

    async def _poll_for_ever(self) -> None:
        checked_at = time.monotonic()
        while True:
            self._wake.clear()
            try:
                if time.monotonic() - checked_at > TOKEN_CHECK_SECONDS:
                    await self._end_revoked()
                    self._send_heartbeats()
                    checked_at = time.monotonic()
                await self._poll()
            except DatabaseError as error:
                logger.warning("Streams are waiting for the database (%s).", type(error).__name__)
                await asyncio.sleep(1)
            except Exception:
                logger.exception("The poller failed; its streams will reconnect.")
                self.end_all()
            await asyncio.sleep(SHORTEST_POLL_SECONDS)
            pause = POLL_SECONDS_WITH_DOORBELL if settings.REDIS_URL else POLL_SECONDS
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wake.wait(), pause - SHORTEST_POLL_SECONDS)

    async def _poll(self) -> None:
        rooms: dict[int, list[Listener]] = defaultdict(list)
        for listener in self._listeners():
            rooms[listener.ticket.event_id].append(listener)
        if cursors := {event: min(each.cursor for each in room) for event, room in rooms.items()}:
            batches = await queries.ask(queries.POLLER, queries.updates_after, cursors)
            for event_id, batch in batches.items():
                deliver(batch, rooms[event_id])

    async def _end_revoked(self) -> None:
        if listeners := self._listeners():
            in_use = {listener.ticket.token_id for listener in listeners}
            valid = await queries.ask(queries.POLLER, queries.valid_tokens, in_use)
            revoked = [listener for listener in listeners if listener.ticket.token_id not in valid]
            if revoked:
                await self._poll()  # The news of why comes before the end.
            for listener in revoked:
                listener.end()

    def _send_heartbeats(self) -> None:
        quiet_since = time.monotonic() - HEARTBEAT_SECONDS
        for listener in self._listeners():
            if listener.last_sent_at < quiet_since:
                listener.push(heartbeat_frame(listener.cursor))


def deliver(batch: Batch, room: list[Listener]) -> None:
    oldest_cursor = batch.items[0].number - 1 if batch.items else batch.last
    by_attendee: dict[int, list[Listener]] = defaultdict(list)
    for listener in room:
        if not oldest_cursor <= listener.cursor <= batch.last:
            _reset(listener, batch.last)
        elif listener.cursor < batch.last:
            by_attendee[listener.ticket.attendee_id].append(listener)
    for item in batch.items:
        for attendee_id in by_attendee if item.recipients is None else set(item.recipients):
            for listener in by_attendee.get(attendee_id, ()):
                if listener.cursor < item.number:
                    listener.push(item.frame)
                    if item.kind == SIGNED_OUT:
                        listener.end()
    for listener in room:
        listener.cursor, listener.has_caught_up = batch.last, True


def _reset(listener: Listener, last: int) -> None:
    listener.push(event_frame(last, "reset", {"cursor": last}))
    if listener.has_caught_up:
        listener.end()  # What it has just missed may have signed it out.
