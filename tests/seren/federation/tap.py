"""A server on loopback that shows a coordinator's certificate, and reads all that members send."""

import json
import ssl
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import numpy as np
from flwr.proto.fleet_pb2 import PushMessagesRequest

from seren.federation.invitations import Address


@contextmanager
def serving(identity_file, respond):
    """`respond(path, headers, body)` returns a status, headers and a body."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            status, headers, content = respond(self.path, dict(self.headers), body)
            self.send_response_only(status)
            for name, value in {"content-length": len(content), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

        def handle(self):
            with suppress(OSError, httpx.TransportError):  # Either end may be gone.
                super().handle()

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(identity_file)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield Address(*server.server_address)
        finally:
            server.shutdown()


class Tap:
    """Passes one member's requests on unchanged. `on_message` is called as each one arrives."""

    def __init__(self):
        self.traffic = b""
        self.calls = set()
        self.messages = []
        self.on_message = lambda: None

    @contextmanager
    def before(self, invitation, identity_file):
        with client_for(invitation) as client:

            def forward(path, headers, body):
                self.traffic += f"{path}{headers}".encode() + body
                self.calls.add(path.rsplit("/", 1)[1])
                if path.endswith("push-messages"):
                    self.messages += map(_read, PushMessagesRequest.FromString(body).messages_list)
                    self.on_message()
                answer = client.post(path, headers=headers, content=body)
                return answer.status_code, {}, answer.content

            with serving(identity_file, forward) as address:
                yield address


def client_for(invitation):
    trust = ssl.create_default_context(cadata=invitation.certificate)
    trust.check_hostname = False
    url = f"https://{invitation.address}"
    # By default both ends give up an idle connection after 5 s, and a request can fall in between.
    limits = httpx.Limits(keepalive_expiry=1)
    return httpx.Client(base_url=url, verify=trust, trust_env=False, timeout=60, limits=limits)


def _read(message):
    """Without Seren's own decoder, which would overlook whatever it does not expect."""
    assert not message.HasField("error")
    text, arrays = message.content.items
    kind, facts = (item.value.string for item in text.config_record.items)
    numbers = {
        item.key: np.frombuffer(item.value.data, "<f4").reshape(item.value.shape).tolist()
        for item in arrays.array_record.items
    }
    return {"kind": kind, "facts": json.loads(facts), "arrays": numbers}
