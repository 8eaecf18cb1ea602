"""Bad networks, played by a server on loopback that follows a script."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import islice

import pytest

from privacy.device.transport import ApiError, Transport, Unreachable, Update

OK = b"HTTP/1.0 200 OK\r\n\r\n"
HANG_UP, SILENCE = b"", None


@pytest.fixture
def server():
    over = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers["Content-Length"] or 0))
            server.seen.append(self.headers)
            answer = server.script.pop(0)
            if answer is SILENCE:
                over.wait()
            else:
                self.wfile.write(answer)

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.seen = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        over.set()
        server.shutdown()


def test_a_write_is_retried_with_one_key_and_the_next_has_another(server):
    server.script = [HANG_UP, b"HTTP/1.0 503 Busy\r\n\r\n", OK + b"<html>", OK + b"1", OK + b"2"]
    http = Transport(server.url, "secret", 10, 30)
    assert [http.call("POST", "x", {}) for _ in range(2)] == [1, 2]
    *tries, other = (headers["Idempotency-Key"] for headers in server.seen)
    assert tries == [tries[0]] * 4
    assert other != tries[0]


def test_a_silent_server_is_given_up_on(server):
    server.script = [SILENCE]
    with pytest.raises(Unreachable, match="timed out"):
        Transport(server.url, None, 0.2, 0).call("GET", "x")


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_no_redirect_is_followed(server, status):
    server.script = [
        f"HTTP/1.0 {status} Go\r\nLocation: {server.url}/b\r\n\r\n".encode(),
        OK + b"1",
    ]
    with pytest.raises(ApiError, match="redirected"):
        Transport(server.url, "secret", 10, 30).call("GET", "x")
    assert len(server.seen) == 1


def test_an_error_page_that_is_not_serens(server):
    server.script = [b"HTTP/1.0 404 No\r\n\r\n<html>"]
    with pytest.raises(ApiError, match="not from Seren"):
        Transport(server.url, None, 10, 30).call("GET", "x")


def test_a_cut_stream_resumes_after_its_last_whole_frame(server):
    cut = b"id: 4\nevent: seat\ndata: 1\n\n: heartbeat\nid: 6\n\nid: 7\nevent: round\ndata: 2\n"
    server.script = [OK + cut, HANG_UP, OK + b"id: 7\nevent: round\ndata: 2\n\n"]
    updates = list(islice(Transport(server.url, "secret", 10, 30).listen("x", 3), 2))
    assert updates == [Update("seat", 1, 4), Update("round", 2, 7)]
    assert [headers["Last-Event-ID"] for headers in server.seen] == ["3", "6", "6"]


def test_an_address_needs_its_scheme():
    with pytest.raises(ValueError, match="https://"):
        Transport("seren.example.org", None, 10, 30)
