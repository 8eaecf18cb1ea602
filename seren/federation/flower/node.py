"""A member's end: it fetches messages and answers them, and never asks for an app."""

import ssl
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from typing import TypeVar

import httpx
from flwr.app import Message
from flwr.common.constant import HEARTBEAT_MIN_INTERVAL, HEARTBEAT_PATIENCE
from flwr.common.serde import message_from_proto, message_to_proto
from flwr.proto.fleet_pb2 import (
    ActivateNodeRequest,
    DeactivateNodeRequest,
    PullMessagesRequest,
    PushMessagesRequest,
)
from flwr.proto.heartbeat_pb2 import SendNodeHeartbeatRequest
from flwr.proto.message_pb2 import ObjectTree
from flwr.proto.node_pb2 import Node as NodeId
from flwr.supercore.primitives.asymmetric import public_key_to_bytes
from flwr.supernode.fleet_http_client import FleetHttpClient
from flwr.supernode.node_auth_http_interceptor import NodeAuthHttpInterceptor

from seren.core.errors import Conflict, NotAllowed, Refusal
from seren.federation.flower.wire import pack, unpack
from seren.federation.invitations import Invitation
from seren.federation.letters import MAX_BYTES, Garbled, Letter

PATIENCE_SECONDS = 60.0
"""For how long a member that has joined goes on calling a coordinator that does not answer."""
SEAT_HELD_SECONDS = HEARTBEAT_PATIENCE * HEARTBEAT_MIN_INTERVAL
"""For how long a coordinator believes that a killed member is still there."""

T = TypeVar("T")


class _Client(FleetHttpClient):
    def __init__(self, invitation: Invitation) -> None:
        trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        trust.load_verify_locations(cadata=invitation.certificate)
        trust.check_hostname = False  # One certificate is trusted, so its name would add nothing.
        signer = NodeAuthHttpInterceptor(invitation.key, invitation.key.public_key())
        super().__init__(f"https://{invitation.address}", interceptors=[signer], verify=trust)
        # Flower's own client follows redirects and proxies, and reads an answer of any size.
        self._client.close()
        self._client = httpx.Client(
            verify=trust, timeout=30, trust_env=False, event_hooks={"response": [_check_size]}
        )


class Node:
    def __init__(self, invitation: Invitation) -> None:
        self._invitation = invitation
        self._client = _Client(invitation)
        self._id = NodeId()
        self._question: Message | None = None

    @contextmanager
    def connected(self, say: Callable[[str], None]) -> Iterator[None]:
        with self._client:
            self._id = NodeId(node_id=self._activate(say))
            left = threading.Event()
            heart = threading.Thread(target=self._beat, args=(left,), daemon=True)
            heart.start()
            try:
                yield
            finally:
                left.set()
                heart.join()
                with suppress(httpx.HTTPError, ValueError, Garbled):
                    self._client.DeactivateNode(DeactivateNodeRequest(node_id=self._id.node_id))

    def receive(self) -> Letter | None:
        pull = PullMessagesRequest(node=self._id)
        messages = self._call(lambda: self._client.PullMessages(pull)).messages_list
        if not messages:
            return None
        try:
            self._question = message_from_proto(messages[0])
            return unpack(self._question.content)
        except (ValueError, TypeError, KeyError) as error:
            raise Garbled("it is not a message of Seren's") from error

    def reply(self, letter: Letter, before_each_try: Callable[[], None]) -> None:
        """Answer what was received last. A second try sends the same bytes."""
        assert self._question is not None
        message = Message(pack(letter), reply_to=self._question)
        proto = message_to_proto(message)
        proto.metadata.message_id = message.object_id
        push = PushMessagesRequest(
            node=self._id, messages_list=[proto], message_object_trees=[ObjectTree()]
        )

        def send() -> None:
            before_each_try()
            self._client.PushMessages(push)

        self._call(send)

    def _activate(self, say: Callable[[str], None]) -> int:
        request = ActivateNodeRequest(
            public_key=public_key_to_bytes(self._invitation.key.public_key()),
            heartbeat_interval=HEARTBEAT_MIN_INTERVAL,
        )
        for waited in range(SEAT_HELD_SECONDS + 2):
            with suppress(_InUse):
                return self._call(lambda: self._client.ActivateNode(request), patience=0).node_id
            if not waited:
                say(f"This invitation is in use. Waiting {SEAT_HELD_SECONDS} s for it to lapse.")
            time.sleep(1)
        raise Conflict("in_use", "Another process has joined with this invitation. Stop it first.")

    def _beat(self, left: threading.Event) -> None:
        beat = SendNodeHeartbeatRequest(node=self._id, heartbeat_interval=HEARTBEAT_MIN_INTERVAL)
        while not left.wait(HEARTBEAT_MIN_INTERVAL / 2):
            with suppress(httpx.HTTPError, ValueError, Garbled):  # `receive` will meet it too.
                self._client.SendNodeHeartbeat(beat)

    def _call(self, call: Callable[[], T], patience: float = PATIENCE_SECONDS) -> T:
        """The coordinator's own words are never repeated: they could be anything."""
        give_up = time.monotonic() + patience
        address = self._invitation.address
        while True:
            try:
                return call()
            except ValueError as error:
                raise Garbled("it is not a message of Flower's") from error
            except httpx.HTTPStatusError as error:
                raise _refusal(error.response, joined=bool(self._id.node_id)) from error
            except httpx.TransportError as error:
                if "CERTIFICATE_VERIFY_FAILED" in str(error):
                    raise NotAllowed(
                        "wrong_coordinator",
                        f"The server at {address} does not have the invitation's certificate, "
                        "so nothing was sent to it.",
                    ) from error
                if time.monotonic() >= give_up:
                    raise Conflict(
                        "unreachable", f"No coordinator answers at {address}. Is it running?"
                    ) from error
            time.sleep(1)


class _InUse(Exception):
    pass


def _refusal(response: httpx.Response, *, joined: bool) -> Exception:
    if response.status_code == HTTPStatus.FORBIDDEN:
        return NotAllowed(
            "stranger",
            "The coordinator refuses this invitation: it is revoked, or not one of this run's.",
        )
    if response.status_code == HTTPStatus.UNAUTHORIZED:
        if joined:
            return Conflict("restarted", "The coordinator has been restarted. Join again.")
        return NotAllowed("clock", "This machine's clock and the coordinator's disagree.")
    if not joined and response.status_code == HTTPStatus.PRECONDITION_FAILED:
        return _InUse()
    return Refusal("failed", f"The coordinator answered with HTTP status {response.status_code}.")


def _check_size(response: httpx.Response) -> None:
    headers = response.headers
    is_plain = not {"content-encoding", "transfer-encoding"} & set(headers)
    if not is_plain or int(headers.get("content-length", MAX_BYTES + 1)) > MAX_BYTES:
        raise Garbled(f"it is larger than {MAX_BYTES // 2**20} MB, or does not state its size")
