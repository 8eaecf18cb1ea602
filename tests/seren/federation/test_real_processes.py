"""A coordinator and three installations, each a process with a data folder of its own."""

import json
import re
import signal
import subprocess
import sys
from contextlib import ExitStack
from itertools import dropwhile

import pytest

pytest.importorskip("flwr", reason="It needs .[federation].")


from seren.core.formats.topic_trees import write_outline
from seren.federation.flower.node import Node
from seren.federation.invitations import Keyring, read_invitation
from tests.seren.federation.planting import planted_in
from tests.seren.federation.tap import Tap
from tests.support.factories import TREE
from tests.support.stack import environment, wait_for

ROUNDS = 5
PATIENCE = 240


@pytest.fixture
def launch(tmp_path):
    """Every place where a program might write, but for its data folder, is `elsewhere`."""
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    places = dict.fromkeys(("HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_DATA_HOME"), str(elsewhere))
    (tmp_path / "topics.txt").write_text(write_outline(TREE))
    started = []

    def launch(name, *arguments, port=0):
        (tmp_path / name).mkdir(exist_ok=True)
        variables = environment(tmp_path / name, COORDINATOR_PORT=str(port), **places)
        variables["OMP_NUM_THREADS"] = variables["OPENBLAS_NUM_THREADS"] = "1"
        variables.pop("TORCHINDUCTOR_CACHE_DIR", None)  # torch sets it in this process.
        log = tmp_path / f"{name}-{arguments[0]}.log"
        with log.open("w") as file:
            command = [sys.executable, "-m", "tests.seren.federation.installation", *arguments]
            process = subprocess.Popen(
                command, env=variables, cwd=elsewhere, stdout=file, stderr=file
            )
        process.output = log.read_text
        started.append(process)
        return process

    yield launch
    for process in started:
        process.kill()
        process.wait()
        print(process.args[3:], process.output()[:3000])  # Shown when the test fails.
    assert list(elsewhere.iterdir()) == []


def finished(process):
    assert process.wait(PATIENCE) == 0
    return process.output()


def after_the_handshake(messages):
    """A member that is slow to load torch is greeted again, and gives the same answer."""
    return list(dropwhile(lambda message: message == messages[0], messages))


def coordinate(launch, tmp_path, *arguments):
    options = ("--topics", tmp_path / "topics.txt", "--address", "127.0.0.1:0")
    process = launch("hub", "coordinate", *arguments, *options)
    wait_for(lambda: "Waiting for members" in process.output() or process.poll() is not None)
    assert process.poll() is None
    return process, Keyring(tmp_path / "hub" / "federation")


def test_three_installations_train_together_and_one_is_killed(launch, tmp_path):
    names = ("oslo", "lima", "pune")
    seeding = launch("seeds", "seed", *(tmp_path / name for name in names))
    options = (f"--rounds={ROUNDS}", f"--deadline={PATIENCE}")
    coordinator, keyring = coordinate(launch, tmp_path, *names, *options)
    finished(seeding)
    taps, members = {name: Tap() for name in names}, {}

    def kill_in_round_two():
        if len(after_the_handshake(taps["pune"].messages)) == 2:
            members["pune"].send_signal(signal.SIGKILL)

    taps["pune"].on_message = kill_in_round_two
    with ExitStack() as stack:
        for name, tap in taps.items():
            path = keyring.folder / f"{name}.invitation"
            address = stack.enter_context(tap.before(read_invitation(path), keyring.identity_file))
            path.write_text(json.dumps({**json.loads(path.read_text()), "address": str(address)}))
            members[name] = launch(name, "federate", "--event", "conf", path, port=address.port)
        assert members["pune"].wait(PATIENCE) == -signal.SIGKILL
        coordinator.send_signal(signal.SIGUSR1)
        admins = {"pune": launch("pune", "admin")}
        for name in ("oslo", "lima"):
            assert "Done." in finished(members[name])
            admins[name] = launch(name, "admin")
        told = finished(coordinator)
    shown = {name: json.loads(finished(admin).splitlines()[-1]) for name, admin in admins.items()}

    assert f"Round 1 of {ROUNDS}: learned from lima, oslo, pune." in told
    assert f"Round {ROUNDS} of {ROUNDS}: learned from lima, oslo.\n" in told
    assert not (tmp_path / "hub" / "seren.db").exists()
    for name, tap in taps.items():
        assert planted_in((tmp_path / name / "seren.db").read_bytes())
        assert planted_in(tap.traffic) == set()
        assert tap.messages == shown[name]["sent"]
        assert "get-fab" not in tap.calls
    assert taps["oslo"].messages[0] == taps["lima"].messages[0]
    after_two_rounds = re.search(r"Round 2 .*\((\d+%)", members["oslo"].output())[1]
    assert f"{after_two_rounds} spent" in shown["pune"]["page"]
    for name in ("oslo", "lima"):
        page = shown[name]["page"]
        assert len(after_the_handshake(shown[name]["sent"])) == ROUNDS
        assert "100% spent" in page
        assert page.count(">Kept<") == 1
        assert float(re.search(r"FedAvg.*?<td>[\d.]+</td> <td>([\d.]+)", page)[1]) > 0.6  # AUC


def test_ctrl_c_stops_a_coordinator_and_its_members_hear_of_it(launch, tmp_path):
    coordinator, keyring = coordinate(launch, tmp_path, "oslo", "lima")
    node = Node(read_invitation(keyring.folder / "oslo.invitation"))
    with node.connected(print):
        assert wait_for(node.receive).kind == "hello"
        coordinator.send_signal(signal.SIGINT)
        assert wait_for(node.receive).kind == "goodbye"
    assert coordinator.wait(PATIENCE) == 130
    assert coordinator.output().endswith("Stopped.\n")
