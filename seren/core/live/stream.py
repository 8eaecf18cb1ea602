"""GET /api/v1/events/<slug>/stream: server-sent events, with no thread or connection a phone."""

import asyncio
import random
import re
from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import parse_qs

from django.db import Error as DatabaseError
from django.http import parse_cookie

from seren.core.accounts import tokens
from seren.core.errors import Refusal
from seren.core.live import queries
from seren.core.live.batching import Batcher
from seren.core.live.hub import Hub, Listener
from seren.core.live.wire import Receive, Scope, Send, send_error

PATH = re.compile(r"/api/v1/events/([-\w]{1,100})/stream/?", re.ASCII)
SLOWEST_SEND_SECONDS = 20.0
HEADERS = [
    (b"content-type", b"text/event-stream"),
    (b"cache-control", b"no-store"),
    (b"x-content-type-options", b"nosniff"),
    (b"x-accel-buffering", b"no"),
]
_admissions = Batcher(queries.admit)


async def serve(hub: Hub, slug: str, scope: Scope, receive: Receive, send: Send) -> None:
    if scope["method"] != "GET":
        await send_error(send, HTTPStatus.METHOD_NOT_ALLOWED, "method_not_allowed", "Use GET.")
        return
    headers = {name.decode("latin1"): value.decode("latin1") for name, value in scope["headers"]}
    try:
        cursor = _cursor(headers, scope["query_string"].decode("latin1"))
        ticket = await _admissions.ask(queries.Caller(token_in(headers), slug))
        if isinstance(ticket, Refusal):
            raise ticket
    except Refusal as refusal:
        await send_error(send, refusal.status, refusal.code, str(refusal.message))
    except DatabaseError:
        await send_error(send, HTTPStatus.SERVICE_UNAVAILABLE, "unavailable", "Try again shortly.")
    else:
        if ticket is None:
            await send_error(send, HTTPStatus.UNAUTHORIZED, "not_authenticated", "Sign in first.")
        else:
            listener = Listener(ticket, ticket.latest if cursor is None else cursor)
            await _stream(hub, listener, receive, send)


def token_in(headers: Mapping[str, str]) -> str:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token.strip()
    return parse_cookie(headers.get("cookie", "")).get(tokens.COOKIE, "")


def _cursor(headers: dict[str, str], query: str) -> int | None:
    # A browser reconnects to the URL that it began with, so the header is the newer of the two.
    text = headers.get("last-event-id") or parse_qs(query).get("cursor", [""])[0]
    if not re.fullmatch("[0-9]{0,18}", text):
        raise Refusal("invalid_cursor", "The cursor must be the id of an event on this stream.")
    return int(text) if text else None


async def _stream(hub: Hub, listener: Listener, receive: Receive, send: Send) -> None:
    # Spread out, so that a hall does not reconnect in one instant.
    chunk = f"retry: {random.randint(500, 2500)}\nid: {listener.cursor}\n\n".encode()
    hub.join(listener)
    watcher = asyncio.create_task(_end_on_disconnect(listener, receive))
    try:
        await send({"type": "http.response.start", "status": 200, "headers": HEADERS})
        # A phone that takes nothing for this long is dropped. It will resume from its cursor.
        with suppress(TimeoutError):
            while True:
                async with asyncio.timeout(SLOWEST_SEND_SECONDS):
                    await send(
                        {"type": "http.response.body", "body": chunk, "more_body": bool(chunk)}
                    )
                if not chunk:
                    break
                chunk = await listener.next_chunk()
    finally:
        watcher.cancel()
        hub.leave(listener)


async def _end_on_disconnect(listener: Listener, receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    listener.end()
