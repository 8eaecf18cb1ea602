"""The real coordinator, against members that follow a script."""

import time
from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("flwr", reason="It needs .[federation].")


from seren.core.errors import Conflict
from seren.federation import coordinating
from seren.federation.coordinating import Coordination, Patience
from seren.federation.flower.node import Node
from seren.federation.journal import Journal
from seren.federation.letters import Kind, Letter
from seren.federation.strategies.plan import Update
from seren.federation.terms import CLICKS, CTGAN, Terms, canonical
from tests.support.factories import TREE
from tests.support.stack import wait_for

BIAS = "direct.bias"
DEADLINE = 60


def honest(letter):
    return Letter(Kind.TRAIN, {"samples": 50}, letter.arrays | {BIAS: letter.arrays[BIAS] + 0.1})


def play(invitation, answer=honest, schema=None):
    """Returns the coordinator's last letter. Leaves where `answer` gives nothing."""
    node = Node(invitation)
    with node.connected(print):
        while (letter := wait_for(node.receive)).kind in (Kind.HELLO, Kind.TRAIN):
            if letter.kind == Kind.HELLO:
                reply = Letter(Kind.HELLO, schema or Terms.from_facts(letter.facts).schema())
            elif (reply := answer(letter)) is None:
                break
            node.reply(reply, lambda: None)
    return letter


def coordinate(hub, rounds, lines, wait=60):
    terms = Terms(CLICKS, canonical(TREE), rounds)
    journal = Journal(hub.keyring.folder, terms)
    Coordination(hub.link, terms, journal, Patience(DEADLINE, wait), lines.append).run()
    return [line for line in lines if line.startswith("Round")]


def test_bad_updates_are_rejected_and_each_round_goes_on(hub):
    faults = [
        ("shape", lambda good: Letter(good.kind, good.facts, good.arrays | {BIAS: np.ones(2)})),
        ("NaN", lambda good: Letter(good.kind, good.facts, good.arrays | {BIAS: np.r_[np.nan]})),
        ("norm", lambda good: Letter(good.kind, good.facts, good.arrays | {BIAS: np.r_[1e6]})),
        ("names", lambda good: Letter(good.kind, good.facts, {})),
        ("count", lambda good: Letter(good.kind, {"samples": 10**12}, good.arrays)),
        ("metrics", lambda good: Letter(good.kind, {"samples": 5, "metrics": []}, good.arrays)),
    ]

    def spoil(letter):
        return faults[letter.facts["round"] - 1][1](honest(letter))

    a, b = (hub.start(play, hub.invitations[name]) for name in "ab")
    hub.start(play, hub.invitations["c"], spoil)
    rounds = coordinate(hub, len(faults), [])
    for line, (word, _spoil) in zip(rounds, faults, strict=True):
        assert "learned from a, b. c was rejected." in line
        assert word in line
    assert 0.1 < a.result().arrays[BIAS] == b.result().arrays[BIAS] < 2


def test_a_slow_member_holds_up_one_round_and_is_then_asked_again(hub, monkeypatch):
    lines, skipped = [], []
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() + sum(skipped), sleep=time.sleep)
    monkeypatch.setattr(coordinating, "time", clock)

    def slow(letter):
        if letter.facts["round"] == 1:
            wait_for(lambda: list(hub.link._questions) == ["c"])  # The others have answered.
            skipped.append(DEADLINE)
            wait_for(lambda: any(line.startswith("Round 2") for line in lines))
        return honest(letter)

    def waits_for_c(letter):
        if letter.facts["round"] == 3:
            wait_for(lambda: sum(line.startswith("c has joined") for line in lines) == 2)
        return honest(letter)

    hub.start(play, hub.invitations["a"], waits_for_c)
    hub.start(play, hub.invitations["b"])
    c = hub.start(play, hub.invitations["c"], slow)
    first, second, _third, fourth = coordinate(hub, 4, lines)
    assert "learned from a, b. c missed the deadline" in first
    assert second.endswith("learned from a, b.")
    assert fourth.endswith("learned from a, b, c.")
    assert c.result().kind == Kind.RESULT


def test_a_member_that_left_can_come_back(hub):
    lines = []

    def leaves_and_returns():
        play(hub.invitations["c"], lambda letter: None)
        wait_for(lambda: any(line.startswith("Round 1") for line in lines))
        play(hub.invitations["c"])

    def waits_for_c(letter):
        if letter.facts["round"] == 2:
            wait_for(lambda: sum(line.startswith("c has joined") for line in lines) == 2)
        return honest(letter)

    hub.start(play, hub.invitations["a"], waits_for_c)
    hub.start(play, hub.invitations["b"])
    hub.start(leaves_and_returns)
    first, _second, third = coordinate(hub, 3, lines)
    assert first.endswith("learned from a, b. c left.")
    assert third.endswith("learned from a, b, c.")


def test_a_run_starts_without_a_member_of_another_schema_and_ends_when_all_have_left(hub):
    lines = []
    c = hub.start(play, hub.invitations["c"], schema={"columns": ["other"]})

    def after_c(name):
        wait_for(lambda: lines)
        play(hub.invitations[name], lambda letter: None)

    for name in "ab":
        hub.start(after_c, name)
    with pytest.raises(Conflict, match="Every member has left"):
        coordinate(hub, 3, lines, wait=0.1)
    assert lines[0].startswith("c is not admitted.")
    assert c.result().kind == Kind.GOODBYE


def test_a_stopped_run_resumes_and_a_complete_one_is_handed_out_again(hub):
    def run():
        members = [hub.start(play, invitation) for invitation in hub.invitations.values()]
        rounds = coordinate(hub, 3, [])
        return [line[:7] for line in rounds], members[0].result().arrays[BIAS]

    class Stopping(list):
        def append(self, line):
            if line.startswith("Round 2"):
                raise KeyboardInterrupt

    rounds, unbroken = run()
    assert rounds == ["Round 1", "Round 2", "Round 3"]
    assert run() == ([], unbroken)

    Journal(hub.keyring.folder, Terms(CLICKS, canonical(TREE), 3)).erase()
    members = [hub.start(play, invitation) for invitation in hub.invitations.values()]
    with pytest.raises(KeyboardInterrupt):
        coordinate(hub, 3, Stopping())
    assert {member.result().kind for member in members} == {Kind.GOODBYE}
    assert run() == (["Round 3"], unbroken)


def test_updates_without_noise_are_not_kept(tmp_path):
    journal = Journal(tmp_path, Terms(CTGAN, canonical(TREE), 3, private=False))
    journal.add(1, [Update({BIAS: np.ones(1)}, 5)])
    assert list(tmp_path.iterdir()) == []


def test_a_model_that_learned_nothing_is_not_handed_out(hub):
    members = [
        hub.start(play, each, lambda _: Letter(Kind.TRAIN)) for each in hub.invitations.values()
    ]
    with pytest.raises(Conflict, match="No member sent"):
        coordinate(hub, 1, lines := [])
    assert "a only listens." in lines[-1]
    assert {member.result().kind for member in members} == {Kind.GOODBYE}
