"""The transport: who is let in, whom a member trusts, and what can travel."""

import os
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("flwr", reason="It needs .[federation].")

from flwr.app import Array
from flwr.proto.fab_pb2 import GetFabRequest
from flwr.proto.fleet_pb2 import ActivateNodeRequest
from flwr.supercore.primitives.asymmetric import public_key_to_bytes
from flwr.supernode.node_auth_http_interceptor import NodeAuthHttpInterceptor
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as npst

from seren.core.errors import Refusal
from seren.federation.flower import link, node
from seren.federation.flower.node import Node
from seren.federation.flower.wire import pack, unpack
from seren.federation.invitations import Keyring, read_invitation
from seren.federation.letters import MAX_BYTES, Garbled, Kind, Letter
from tests.seren.federation.planting import PLANTED, planted_in
from tests.seren.federation.tap import Tap, serving


def refusal_of(invitation):
    with pytest.raises(Refusal) as refusal, Node(invitation).connected(print):
        pass
    return refusal.value.code


@pytest.fixture
def foreign(hub, tmp_path):
    """An invitation from another coordinator, bearing this one's address."""
    return read_invitation(Keyring(tmp_path / "other").invite("a", hub.invitations["a"].address))


def test_a_stranger_is_refused(hub, foreign):
    assert refusal_of(replace(hub.invitations["a"], key=foreign.key)) == "stranger"
    assert hub.link.online() == {}


def test_a_members_public_key_is_no_use_without_its_private_one(hub, foreign):
    public = hub.invitations["a"].key.public_key()
    with node._Client(hub.invitations["a"]) as client:
        client._interceptors = (NodeAuthHttpInterceptor(foreign.key, public),)
        with pytest.raises(Exception, match="401"):
            client.ActivateNode(
                ActivateNodeRequest(public_key=public_key_to_bytes(public), heartbeat_interval=10)
            )


def test_a_member_refuses_a_coordinator_with_another_certificate(hub, foreign):
    invitation = replace(hub.invitations["a"], certificate=foreign.certificate)
    assert refusal_of(invitation) == "wrong_coordinator"


def test_revoking_shuts_one_member_out_at_once_and_for_good(hub):
    a, b = Node(hub.invitations["a"]), Node(hub.invitations["b"])
    with a.connected(print), b.connected(print):
        hub.keyring.revoke("a")
        hub.keyring.invite("a", hub.invitations["a"].address)
        with pytest.raises(Refusal, match="revoked"):
            a.receive()
        assert b.receive() is None
        assert list(hub.link.online()) == ["b"]


def test_an_invitation_serves_one_process_at_a_time(hub, monkeypatch):
    monkeypatch.setattr(node, "SEAT_HELD_SECONDS", -1)
    with Node(hub.invitations["a"]).connected(print):
        assert refusal_of(hub.invitations["a"]) == "in_use"


def test_a_killed_members_invitation_works_again_once_its_seat_lapses(hub):
    killed = Node(hub.invitations["a"])
    seat = hub.link._state.nodes[killed._activate(print)]
    killed._client.close()

    def time_passes(_line):
        seat.online_until = 0

    with Node(hub.invitations["a"]).connected(time_passes):
        assert seat.last_deactivated_at
        assert list(hub.link.online()) == ["a"]


def test_the_coordinator_serves_no_apps_and_reads_no_outsized_body(hub, monkeypatch):
    member = Node(hub.invitations["a"])
    with member.connected(print):
        with pytest.raises(Exception, match="404"):
            member._client.GetFab(GetFabRequest(node=member._id))
        hub.link.ask("a", Letter(Kind.TRAIN))
        member.receive()
        monkeypatch.setattr(link, "MAX_BYTES", 1000)
        with pytest.raises(Refusal, match="413"):
            member.reply(Letter(Kind.TRAIN, arrays={"w": np.zeros(300)}), lambda: None)


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        ((307, {"location": "/elsewhere"}, b""), "failed"),
        ((200, {"content-length": MAX_BYTES + 1}, b""), "garbled"),
        ((200, {"content-encoding": "gzip"}, b""), "garbled"),
        ((200, {}, b"\xff not protobuf"), "garbled"),
    ],
)
def test_a_member_follows_no_redirect_and_reads_no_outsized_answer(hub, answer, code):
    paths = []

    def respond(path, headers, body):
        paths.append(path)
        return answer

    with serving(hub.keyring.identity_file, respond) as address:
        assert refusal_of(replace(hub.invitations["a"], address=address)) == code
    assert paths == ["/v1/fleet/activate-node"]


def test_the_search_for_planted_words_finds_those_that_a_member_does_send(hub):
    tap, invitation = Tap(), hub.invitations["a"]
    hidden = np.frombuffer(PLANTED["role"].ljust(20).encode(), "<f4")
    with tap.before(invitation, hub.keyring.identity_file) as address:
        member = Node(replace(invitation, address=address))
        with member.connected(print):
            hub.link.ask("a", Letter(Kind.TRAIN))
            member.receive()
            member.reply(Letter(Kind.TRAIN, {"who": PLANTED["name"]}, {"w": hidden}), lambda: None)
    assert planted_in(tap.traffic) == {PLANTED["name"], PLANTED["role"]}


def test_flower_is_told_to_call_nobody():
    assert os.environ["FLWR_TELEMETRY_ENABLED"] == "0"
    assert os.environ["FLWR_DISABLE_UPDATE_CHECK"] == "1"


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.dictionaries(st.text(), npst.arrays("float32", npst.array_shapes(max_side=3))))
def test_arrays_arrive_bit_for_bit(arrays):
    arrived = unpack(pack(Letter(Kind.TRAIN, arrays=arrays))).arrays
    assert {k: (a.shape, a.tobytes()) for k, a in arrived.items()} == {
        k: (a.shape, a.tobytes()) for k, a in arrays.items()
    }


def test_an_array_that_lies_about_its_shape_is_refused():
    content = pack(Letter(Kind.TRAIN))
    content["arrays"]["w"] = Array("float32", (10**9, 10**9), "raw", b"1234")
    with pytest.raises(Garbled):
        unpack(content)
