"""The bytes that the bare ASGI handlers send."""

import json
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Any

Scope = dict[str, Any]
Receive = Callable[[], Awaitable[dict[str, Any]]]
Send = Callable[[dict[str, Any]], Awaitable[None]]


def event_frame(number: int, kind: str, payload: object) -> bytes:
    # JSON escapes line breaks, so nobody's text can start a field of its own.
    data = json.dumps(payload, separators=(",", ":"))
    return f"id: {number}\nevent: {kind}\ndata: {data}\n\n".encode()


def heartbeat_frame(number: int) -> bytes:
    """With no data it is no event, but it moves the client's cursor past other people's news."""
    return f": heartbeat\nid: {number}\n\n".encode()


async def send_error(send: Send, status: HTTPStatus, code: str, detail: str) -> None:
    """Answer in the shape of every other error of the API."""
    body = json.dumps(
        {
            "type": "server_error" if status >= 500 else "client_error",
            "errors": [{"code": code, "detail": detail, "attr": None}],
        }
    ).encode()
    await send_json(send, status, body)


async def send_json(send: Send, status: int, body: bytes) -> None:
    headers = [
        (b"content-type", b"application/json"),
        (b"content-length", b"%d" % len(body)),
        (b"cache-control", b"no-store"),
        (b"x-content-type-options", b"nosniff"),
    ]
    if status == HTTPStatus.UNAUTHORIZED:
        headers.append((b"www-authenticate", b"Bearer"))
    await send({"type": "http.response.start", "status": int(status), "headers": headers})
    await send({"type": "http.response.body", "body": body})
