"""The yardstick: a one-query DRF view under Django's own ASGI handler.

It is spared all middleware and authentication. As Django's manual asks under ASGI, where each
request has a new thread, its database connections are not persistent.
"""

import socket
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.conf import settings
from django.core.asgi import get_asgi_application
from django.urls import path

from benchmarks.load.client import HOST
from seren.scratch import python_command

urlpatterns: list[Any] = []


def application() -> Any:
    settings.ROOT_URLCONF, settings.MIDDLEWARE = __name__, []
    settings.DATABASES["default"]["CONN_MAX_AGE"] = 0
    handler = get_asgi_application()

    from rest_framework.response import Response
    from rest_framework.views import APIView

    from matching.models import Seat

    class Table(APIView):
        authentication_classes = permission_classes = ()

        def get(self, request: Any, attendee: int) -> Response:
            return Response(Seat.objects.filter(attendee=attendee).values("table").get())

    urlpatterns.append(path("<int:attendee>", Table.as_view()))
    return handler


@contextmanager
def serving_stock(processes: int) -> Iterator[int]:
    """Its port."""
    with socket.create_server((HOST, 0)) as listener, ExitStack() as stack:
        options = ["--factory", "--no-access-log", "--log-level=warning", "--lifespan=off"]
        command = python_command("uvicorn", f"{__name__}:application", *options)
        # uvicorn takes a given socket for a Unix one, and so would leave Nagle's delay on.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        command.append(f"--fd={listener.fileno()}")
        for _ in range(processes):
            server = subprocess.Popen(command, pass_fds=[listener.fileno()])
            stack.enter_context(server)
            stack.callback(server.terminate)
        yield listener.getsockname()[1]
