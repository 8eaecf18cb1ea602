"""The coordinator's end: a SuperLink that serves only the exchange of messages."""

import socket
import threading
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from types import SimpleNamespace
from uuid import uuid4

import uvicorn
from fastapi import FastAPI, Request, Response
from flwr.app import DEFAULT_TTL, Message, Metadata
from flwr.app.message import make_message
from flwr.common.constant import NOOP_ACCOUNT_NAME, NOOP_FLWR_AID, SUPERLINK_NODE_ID
from flwr.proto.message_pb2 import ObjectTree
from flwr.server.superlink.linkstate import InMemoryLinkState
from flwr.supercore.constant import (
    FLEET_HTTP_PUBLIC_KEY_HEADER,
    NOOP_FEDERATION_ID,
    NodeStatus,
    TaskType,
)
from flwr.supercore.date import now
from flwr.supercore.error import http_error_translator
from flwr.supercore.object_store.in_memory_object_store import InMemoryObjectStore
from flwr.supercore.primitives.asymmetric import public_key_to_bytes
from flwr.supercore.protobuf.translation import ProtobufTranslationMiddleware
from flwr.superlink.federation import NoOpFederationManager
from flwr.superlink.routers.fleet.node_auth import NodeAuthMiddleware
from flwr.superlink.routers.fleet.router import router as fleet_router
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint

from seren.federation.flower.wire import pack, unpack
from seren.federation.invitations import Keyring, load_key
from seren.federation.letters import MAX_BYTES, Garbled, Letter

CALLS = {
    f"/v1/fleet/{call}"
    for call in (
        "activate-node",
        "deactivate-node",
        "send-node-heartbeat",
        "pull-messages",
        "push-messages",
    )
}


class _State(InMemoryLinkState):
    """Takes only replies, whole. Flower's own would let one member give another instructions."""

    def start_session(self, run_id: int) -> str:
        return ""

    def store_message_and_object_tree(
        self, message: Message, object_tree: ObjectTree, session_id: str
    ) -> tuple[bool, list[str]]:
        return self.store_message_res(message) is not None, []


class Link:
    """Each member has at most one question open: a new one withdraws the last."""

    def __init__(self, keyring: Keyring, names: list[str]) -> None:
        self.names = names
        self._keyring = keyring
        self._keys = {name: keyring.key_of(name) for name in names}
        self._state = _State(NoOpFederationManager(), InMemoryObjectStore())
        self._run = _start_run(self._state)
        self._nodes: dict[str, int] = {}
        self._names_by_header: dict[str, str] = {}
        self._questions: dict[str, str] = {}
        for name, key in self._keys.items():
            public = public_key_to_bytes(load_key(key).public_key())
            self._nodes[name] = self._state.create_node(NOOP_FLWR_AID, NOOP_ACCOUNT_NAME, public, 0)
            self._names_by_header[b64encode(public).decode()] = name

    def online(self) -> dict[str, str]:
        """Who is connected, and since when."""
        nodes = self._state.get_node_info(statuses=[NodeStatus.ONLINE])
        since = {node.node_id: node.last_activated_at for node in nodes}
        return {
            name: since[node]
            for name, node in self._nodes.items()
            if node in since and self._is_member(name)
        }

    def ask(self, name: str, letter: Letter) -> None:
        self.withdraw(name)
        question = self._questions[name] = uuid4().hex * 2  # As long as Flower's object ids.
        metadata = Metadata(
            run_id=self._run,
            message_id=question,
            src_node_id=SUPERLINK_NODE_ID,
            dst_node_id=self._nodes[name],
            reply_to_message_id="",
            group_id="",
            created_at=now().timestamp(),
            ttl=DEFAULT_TTL,
            message_type="train",
        )
        self._state.object_store.preregister(self._run, ObjectTree(object_id=question))
        self._state.store_message_ins(make_message(metadata, pack(letter)))

    def answer(self, name: str) -> Letter | None:
        """The member's answer, once. None until it comes."""
        state = self._state
        with state.lock:
            reply_id = state.message_ins_id_to_message_res_id.get(self._questions.get(name, ""))
            if reply_id is None:
                return None
            reply = state.message_res_store[reply_id]
        self.withdraw(name)
        if not reply.has_content():
            raise Garbled("it is empty")
        return unpack(reply.content)

    def withdraw(self, name: str) -> None:
        if question := self._questions.pop(name, None):
            self._state.delete_messages({question})
            self._state.object_store.delete(question)

    @contextmanager
    def serving(self, listener: socket.socket) -> Iterator[None]:
        config = uvicorn.Config(
            self._application(),
            ssl_certfile=self._keyring.identity_file,
            log_config=None,
            log_level="critical",
            lifespan="off",
            ws="none",
            server_header=False,
            timeout_graceful_shutdown=1,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield
        finally:
            server.should_exit = True
            thread.join()

    def _application(self) -> FastAPI:
        application = FastAPI(
            openapi_url=None,
            middleware=[
                Middleware(BaseHTTPMiddleware, dispatch=self._guard),
                Middleware(BaseHTTPMiddleware, dispatch=http_error_translator),
                Middleware(ProtobufTranslationMiddleware),
                Middleware(NodeAuthMiddleware),
            ],
        )
        application.state.linkstate_factory = SimpleNamespace(state=lambda: self._state)
        application.include_router(fleet_router)
        return application

    async def _guard(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        """Flower reads a body of any size before it checks the signature, so look first."""
        name = self._names_by_header.get(request.headers.get(FLEET_HTTP_PUBLIC_KEY_HEADER, ""))
        if name is None or not self._is_member(name):
            return Response(status_code=HTTPStatus.FORBIDDEN)
        if request.url.path not in CALLS:
            return Response(status_code=HTTPStatus.NOT_FOUND)
        size = int(request.headers.get("content-length", 0))
        if size > MAX_BYTES or "transfer-encoding" in request.headers:
            return Response(status_code=HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        return await call_next(request)

    def _is_member(self, name: str) -> bool:
        """Read afresh, so that revoking a key shuts it out of a run that is under way."""
        return self._keyring.key_of(name) == self._keys[name]


def _start_run(state: InMemoryLinkState) -> int:
    """Flower takes replies only within a running run. This one has no app."""
    run = state.create_run(
        None, None, None, {}, NOOP_FEDERATION_ID, None, NOOP_FLWR_AID, TaskType.SERVER_APP
    )
    task = state.get_run_info(run_ids=[run])[0].primary_task_id or 0
    state.claim_task(task)
    state.activate_task(task)
    del state.task_token_store[task]  # The task is this very process, so its lease never ends.
    return run
