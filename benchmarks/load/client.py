"""An HTTP client light enough to share two cores with the server that it loads."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any

from httptools import HttpResponseParser

HOST = "127.0.0.1"
PATIENCE_SECONDS = 60


class WrongAnswer(Exception):
    pass


class Connection(asyncio.Protocol):
    """One request at a time. The `on_` methods are the parser's."""

    transport: asyncio.Transport

    def __init__(self) -> None:
        self.is_open = True
        self._parser = HttpResponseParser(self)
        self._body = b""
        self._answer: asyncio.Future[int] = asyncio.Future()

    async def request(
        self, line: str, headers: Mapping[str, str], body: bytes = b"", expect: int = 200
    ) -> bytes:
        """`line` is a method and a path."""
        fields = {"Host": HOST, "Content-Length": len(body), **headers}
        head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
        self._body, self._answer = b"", asyncio.Future()
        self.transport.write(f"{line} HTTP/1.1\r\n{head}\r\n".encode() + body)
        async with asyncio.timeout(PATIENCE_SECONDS):
            status = await self._answer
        if status != expect:
            raise WrongAnswer(f"{line.rpartition('/')[2]}: status {status}")
        return self._body

    def connection_made(self, transport: Any) -> None:
        self.transport = transport

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self.is_open = False
        if not self._answer.done():
            self._answer.set_exception(ConnectionResetError("closed with no answer"))

    def on_body(self, body: bytes) -> None:
        self._body += body

    def on_message_complete(self) -> None:
        if not self._answer.done():
            self._answer.set_result(self._parser.get_status_code())


class Stream(Connection):
    """Its request returns with the headers. Server-sent events then go to `hear`."""

    def __init__(self, hear: Callable[[str, Any], None]) -> None:
        super().__init__()
        self._hear = hear

    def on_headers_complete(self) -> None:
        self.on_message_complete()

    def on_body(self, body: bytes) -> None:
        *frames, self._body = (self._body + body).split(b"\n\n")
        for frame in frames:
            fields = dict(line.split(": ", 1) for line in frame.decode().split("\n"))
            if "event" in fields:
                self._hear(fields["event"], json.loads(fields["data"]))


async def connect(port: int, connection: Connection) -> None:
    await asyncio.get_running_loop().create_connection(lambda: connection, HOST, port)


@asynccontextmanager
async def connected(port: int) -> AsyncIterator[Connection]:
    connection = Connection()
    await connect(port, connection)
    try:
        yield connection
    finally:
        connection.transport.close()
