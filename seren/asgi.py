"""Streams and polls go to bare ASGI handlers, and the rest to Django as WSGI, which is faster."""

import gc
from typing import Any

from a2wsgi import WSGIMiddleware
from django.urls import get_resolver

from seren import wsgi  # Sets Django up, which the imports below need.

# isort: split
from seren.core.jobs import broker, errands
from seren.core.live import stream
from seren.core.live.hub import Hub
from seren.core.live.wire import Receive, Scope, Send
from seren.people import polling
from seren.runtime.bodies import call_with_body

# Each keeps one database connection.
THREADS = 8

hub = Hub()
# With no limit on the send queue, a thread never waits for a slow download.
_django: Any = WSGIMiddleware(wsgi.application, workers=THREADS, send_queue_size=0)  # type: ignore[arg-type]


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "lifespan":
        # Spare the first request and the first job the time that these take to load.
        get_resolver().check()
        errands.run_later(broker.declare_queues)
        # A full collection stops every request, and takes longer with each open stream.
        gc.freeze()
        gc.set_threshold(20_000)
    if scope["type"] != "http":
        await _django(scope, receive, send)
    elif match := stream.PATH.fullmatch(scope["path"]):
        await stream.serve(hub, match[1], scope, receive, send)
    elif not await polling.try_to_serve(scope, send):
        await call_with_body(_django, scope, receive, send)
