"""Read a request's body before Django sees it, so that a slow phone holds no thread."""

import asyncio
from contextlib import AsyncExitStack
from http import HTTPStatus
from typing import Any

from django.conf import settings

from seren.core.live.wire import Receive, Scope, Send, send_error

SLOWEST_PIECE_SECONDS = 30.0
LARGE_BODIES_AT_ONCE = 4

# Anyone can send the admin a large body, since it is read before the sender is known.
_room_for_large = asyncio.Semaphore(LARGE_BODIES_AT_ONCE)


class TooLarge(Exception):
    pass


async def call_with_body(application: Any, scope: Scope, receive: Receive, send: Send) -> None:
    async with AsyncExitStack() as held:
        await _call(application, scope, receive, send, held)


async def _call(
    application: Any, scope: Scope, receive: Receive, send: Send, held: AsyncExitStack
) -> None:
    is_admin = scope["path"].startswith("/admin/")
    limit = settings.MAX_ADMIN_BODY_BYTES if is_admin else settings.MAX_BODY_BYTES
    try:
        body = await _read(scope, receive, limit, held)
    except TooLarge:
        detail = f"The request is larger than {limit // 1024:,} KB. Nothing was saved."
        await send_error(send, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "too_large", detail)
        return
    except TimeoutError:
        await send_error(send, HTTPStatus.REQUEST_TIMEOUT, "timeout", "The body did not arrive.")
        return
    if body is None:
        return

    async def replay() -> dict[str, Any]:
        return {"type": "http.request", "body": body}

    # Django reads only as much as Content-Length says, which a chunked request lacks. And WSGI
    # spells "_" and "-" alike, which would let a client pose as the proxy.
    headers = [pair for pair in scope["headers"] if pair[0] != b"content-length"]
    headers = [pair for pair in headers if b"_" not in pair[0]]
    headers.append((b"content-length", b"%d" % len(body)))
    await application({**scope, "headers": headers}, replay, send)


async def _read(scope: Scope, receive: Receive, limit: int, held: AsyncExitStack) -> bytes | None:
    """None when the client has gone: half a request must not be acted on."""
    if int(dict(scope["headers"]).get(b"content-length", 0)) > limit:
        raise TooLarge
    body = bytearray()
    while True:
        async with asyncio.timeout(SLOWEST_PIECE_SECONDS):
            message = await receive()
        if message["type"] == "http.disconnect":
            return None
        size_before = len(body)
        body += message.get("body", b"")
        if len(body) > limit:
            raise TooLarge
        if size_before <= settings.MAX_BODY_BYTES < len(body):
            async with asyncio.timeout(SLOWEST_PIECE_SECONDS):
                await held.enter_async_context(_room_for_large)
        if not message.get("more_body"):
            return bytes(body)
