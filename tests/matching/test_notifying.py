"""Web push, against a push service of the test's own on loopback."""

import base64
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import http_ece
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from matching.models import PushSubscription
from seren.core.jobs.running import run_pending
from tests.support.api import Api, refusal
from tests.support.factories import make_attendee, make_attendees, make_event, run_round

pytestmark = pytest.mark.django_db
KEY, AUTH = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
POINT = KEY.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
KEYS = {
    name: base64.urlsafe_b64encode(value).decode().rstrip("=")
    for name, value in (("p256dh", POINT), ("auth", AUTH))
}


class PushService(BaseHTTPRequestHandler):
    """Answers with the status that the path names."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append((self.headers, body))
        self.send_response(int(self.path[1:]))
        self.send_header("Location", "/201")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def service(settings):
    with ThreadingHTTPServer(("127.0.0.1", 0), PushService) as server:
        server.received, server.url = [], f"http://127.0.0.1:{server.server_port}"
        settings.PUSH_SERVICES = [server.url]
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def subscriber(endpoint):
    person, _other = make_attendees(make_event(name="PyNight"), 2)
    assert Api(person).put("push", {"endpoint": endpoint, **KEYS}).status_code == 204
    return person


def test_a_table_is_pushed_once_encrypted_and_signed(service):
    person = subscriber(f"{service.url}/201")
    run_round(person.event)
    make_attendee(person.event)
    run_pending()

    [(headers, body)] = service.received
    assert json.loads(http_ece.decrypt(body, private_key=KEY, auth_secret=AUTH)) == {
        "title": "Your table is ready",
        "body": "Table 1, at PyNight",
        "url": person.event.join_url,
    }
    assert f"k={Api(person).get('push').json()['public_key']}" in headers["Authorization"]


@pytest.mark.parametrize(("status", "kept"), [(410, False), (500, True), (307, True)])
def test_only_a_lapsed_subscription_is_dropped_and_no_redirect_is_followed(service, status, kept):
    run_round(subscriber(f"{service.url}/{status}").event)
    assert (len(service.received), PushSubscription.objects.exists()) == (1, kept)


def test_signing_out_ends_the_subscription(service):
    person = subscriber(f"{service.url}/201")
    Api(person).post("/sign-out")
    run_round(person.event)
    assert service.received == []


@pytest.mark.parametrize("tail", ["0/201", ".invalid/", "@elsewhere.invalid/", "\\@x.invalid/"])
def test_an_unlisted_push_service_is_refused(service, tail):
    api = Api(make_attendee(make_event()))
    response = api.put("push", {"endpoint": service.url + tail, **KEYS})
    assert refusal(response) == (400, "unknown_push_service")
