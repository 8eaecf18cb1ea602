"""HTTP for the client: timeouts, safe retries, the API's errors, and server-sent events."""

import gzip
import json
import random
import secrets
import time
from collections.abc import Iterator
from http.client import HTTPException, HTTPResponse
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

_SILENT_STREAM_SECONDS = 45  # Three missed heartbeats.
_LONGEST_PAUSE_SECONDS = 5


class ApiError(Exception):
    """The server said no. `code` is the first of `errors`, each a {code, detail, attr}."""

    def __init__(self, status: int, errors: list[dict[str, Any]]) -> None:
        self.status, self.errors, self.code = status, errors, errors[0]["code"]
        problems = [": ".join(filter(None, (each["attr"], each["detail"]))) for each in errors]
        super().__init__(f"{' '.join(problems)} ({status} {self.code})")


class Unreachable(ConnectionError):
    """No usable answer came in time. A write may or may not have been done."""


class Update(NamedTuple):
    kind: str
    data: Any
    cursor: int


class Transport:
    def __init__(self, server: str, token: str | None, timeout: float, patience: float) -> None:
        parts = urlsplit(server)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("Give the server's address, such as https://seren.example.org.")
        self.server, self.token = server.rstrip("/"), token
        self._timeout, self._patience = timeout, patience
        self._opener = build_opener(_NoRedirects)
        self._tagged: dict[str, tuple[str, bytes]] = {}  # By path: an ETag, and what it names.

    def call(self, method: str, path: str, body: object = None, key: str | None = None) -> Any:
        """Every try at a write carries the same key, so that it is done once."""
        headers = {}
        if method != "GET":
            headers["Idempotency-Key"] = key or secrets.token_hex(16)
            headers["Content-Type"] = "application/json"
        return self._exchange(method, path, headers, body)

    def download(self, path: str) -> Any:
        """Like a GET, for something large: it comes compressed, and only if it has changed."""
        etag, content = self._tagged.get(path, ("", b""))
        headers = {"Accept-Encoding": "gzip", "If-None-Match": etag}
        try:
            return self._exchange("GET", path, headers, None)
        except ApiError as error:
            if error.status != 304:
                raise
            return json.loads(content)

    def _exchange(self, method: str, path: str, headers: dict[str, str], body: object) -> Any:
        data = None if body is None else json.dumps(body).encode()
        retries = _Retries(self.server, self._patience)
        while True:
            try:
                with self._open(method, path, headers, data, self._timeout) as response:
                    return None if response.status == 204 else self._read(path, response)
            # A venue's Wi-Fi login page answers 200, with HTML.
            except (OSError, HTTPException, json.JSONDecodeError, UnicodeDecodeError) as failure:
                retries.pause(failure)

    def listen(self, path: str, cursor: int) -> Iterator[Update]:
        """The events after `cursor`, each once, however often the connection drops."""
        retries = _Retries(self.server, self._patience)
        while True:
            headers = {"Last-Event-ID": str(cursor)}
            try:
                with self._open("GET", path, headers, None, _SILENT_STREAM_SECONDS) as response:
                    for frame in _frames(response):
                        retries = _Retries(self.server, self._patience)
                        cursor = int(frame["id"])
                        if "data" in frame:
                            yield Update(frame["event"], json.loads(frame["data"]), cursor)
                raise ConnectionError("the stream ended")
            except (OSError, HTTPException) as failure:
                retries.pause(failure)

    def _read(self, path: str, response: HTTPResponse) -> Any:
        content = response.read()
        if response.headers["Content-Encoding"] == "gzip":
            content = gzip.decompress(content)
        answer = json.loads(content)
        if etag := response.headers["ETag"]:
            self._tagged[path] = etag, content
        return answer

    def _open(
        self, method: str, path: str, headers: dict[str, str], data: bytes | None, timeout: float
    ) -> HTTPResponse:
        """Raises ApiError for a final answer, and OSError where another try may help."""
        if self.token:
            headers = {**headers, "Authorization": f"Bearer {self.token}"}
        request = Request(f"{self.server}/api/v1/{path}", data, headers, method=method)
        try:
            return self._opener.open(request, timeout=timeout)
        except HTTPError as answer:
            with answer:
                if answer.code >= 500 or answer.code == 408:
                    raise
                raise _refusal(answer) from None


class _NoRedirects(HTTPRedirectHandler):
    """urllib would carry the token to wherever a redirect points."""

    def redirect_request(self, *arguments: Any) -> None:
        return None


class _Retries:
    """Pauses that grow, at random so that a hall does not retry in step, until patience ends."""

    def __init__(self, server: str, patience: float) -> None:
        self._server, self._patience = server, patience
        self._deadline: float | None = None
        self._seconds = 0.25

    def pause(self, failure: Exception) -> None:
        self._deadline = self._deadline or time.monotonic() + self._patience
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise Unreachable(f"No usable answer from {self._server}: {failure}") from failure
        time.sleep(min(left, self._seconds * random.uniform(0.5, 1)))
        self._seconds = min(2 * self._seconds, _LONGEST_PAUSE_SECONDS)


def _refusal(answer: HTTPError) -> ApiError:
    if answer.code < 400:
        code = "redirected"
        detail = f"The server points to {answer.headers['Location']}. Check its address."
    else:
        try:
            return ApiError(answer.code, json.load(answer)["errors"])
        except (ValueError, LookupError, TypeError):
            code, detail = "unexpected_answer", "This answer is not from Seren. Check the address."
    return ApiError(answer.code, [{"code": code, "detail": detail, "attr": None}])


def _frames(response: HTTPResponse) -> Iterator[dict[str, str]]:
    """Whole frames only: one that is cut short comes again after reconnecting."""
    frame: dict[str, str] = {}
    for line in response:
        if line == b"\n":
            if "id" in frame:
                yield frame
            frame = {}
        elif line.endswith(b"\n"):
            name, _colon, value = line.decode().partition(":")
            frame[name] = value.strip()
