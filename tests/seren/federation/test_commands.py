"""What the two commands refuse before they touch the network."""

import json
import socket

import pytest
from django.core.management import CommandError, call_command

from seren.core.errors import Refusal
from seren.federation import extra, membership
from seren.federation.invitations import Address, Keyring, read_invitation
from tests.support.factories import make_event

needs_flower = pytest.mark.skipif(not extra.is_installed(), reason="It needs .[federation].")


@pytest.fixture
def taken():
    """A port of this test's own, at which nothing listens."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield Address(*holder.getsockname())


@pytest.fixture
def keyring(tmp_path, settings):
    settings.DATA_DIR = tmp_path
    return Keyring(tmp_path / "federation")


def test_both_say_how_to_install_what_they_need(monkeypatch):
    monkeypatch.setattr(extra, "find_spec", lambda name: None)
    for arguments in (("coordinate", "a", "--revoke"), ("federate", "a", "--event", "x")):
        with pytest.raises(CommandError, match=r"pip install --editable '\.\[federation\]'"):
            call_command(*arguments)


@needs_flower
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["../a"], "cannot name a member"),
        (["a", "A"], "each member once"),
        (["a", "--rounds", "0"], "from 1 to 1,000 rounds"),
        (["a", "--deadline", "nan"], "above 0"),
        (["a", "--no-noise"], "never sent without noise"),
        (["a", "--address", "https://hub"], "not HOST:PORT"),
        (["a", "--topics", "missing.txt"], "missing.txt: No such file"),
        (["a"], "cannot be opened"),
    ],
)
def test_coordinate_names_the_cause(keyring, tmp_path, taken, arguments, cause):
    (topics := tmp_path / "topics.txt").write_text("Web\n  - CSS\n  - HTML\n")
    with pytest.raises(CommandError, match=cause):
        call_command("coordinate", "--topics", topics, "--address", str(taken), *arguments)
    assert not keyring.folder.exists()


@needs_flower
def test_revoking_deletes_a_key_and_its_invitation(keyring, taken):
    keyring.invite("a", taken)
    call_command("coordinate", "a", "--revoke")
    assert list(keyring.folder.iterdir()) == [keyring.identity_file]
    with pytest.raises(CommandError, match="No member named a"):
        call_command("coordinate", "a", "--revoke")


@needs_flower
def test_federate_names_the_cause(db, keyring, taken, tmp_path):
    event, invitation = make_event(), keyring.invite("a", taken)

    def refuses(cause, *options):
        with pytest.raises(CommandError, match=cause):
            call_command("federate", invitation, "--event", event.slug, *options)

    refuses("Federation is off")
    membership.switch(event, on=True)
    membership.allow_no_noise(event, allowed=True)
    refuses("No event has the link name", "--event", "other")
    refuses("never sent without noise", "--no-noise")
    refuses("needs --population", "--model", "ctgan")
    population = ("--model", "ctgan", "--population", tmp_path)
    refuses("add --people-were-told", *population)
    (tmp_path / "topics.csv").write_text("area,topic\nArts,Knitting\n")
    (tmp_path / "people.csv").write_text("person,topics\n1,Knitting\n2,Knitting\n")
    refuses("'Knitting' is not one of this event's", *population, "--people-were-told")
    refuses("No coordinator answers")


def test_invitations_are_secret_and_outlast_a_run(keyring, taken):
    first = keyring.invite("a", taken).read_text()
    assert keyring.invite("a", taken).read_text() == first
    other = json.loads(keyring.invite("b", taken).read_text())
    assert other["key"] != json.loads(first)["key"]
    assert "PRIVATE" not in other["certificate"]
    assert {path.stat().st_mode & 0o777 for path in keyring.folder.iterdir()} == {0o600}


def test_a_damaged_invitation_is_called_so(keyring, taken):
    path = keyring.invite("a", taken)
    fields = json.loads(path.read_text())
    damaged = [{**fields, name: "x"} for name in ("key", "certificate")]
    for content in (*map(json.dumps, damaged), "", "[]", "{}", "[" * 10_000):
        path.write_text(content)
        with pytest.raises(Refusal, match="not an invitation"):
            read_invitation(path)


@pytest.mark.parametrize(
    ("text", "is_loopback"),
    [("localhost:1", True), ("[::1]:1", True), ("hub.example:1", False), ("0.0.0.0:1", False)],
)
def test_only_loopback_addresses_count_as_private(text, is_loopback):
    address = Address.parse(text)
    assert (str(address), address.is_loopback) == (text, is_loopback)
