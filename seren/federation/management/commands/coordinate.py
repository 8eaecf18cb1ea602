import socket
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from seren.core.errors import Refusal
from seren.core.formats.files import MAX_BYTES, FormatError
from seren.core.formats.topic_trees import Leaf, parse_tree
from seren.federation.command import FederationCommand
from seren.federation.invitations import Address, Keyring, checked_name
from seren.federation.terms import Terms, canonical

MOST_MEMBERS = 100


class Command(FederationCommand):
    help = (
        "Coordinate one federated run, and write an invitation for each member. "
        "It needs no database, and keeps its keys in the data folder."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("members", nargs="+", metavar="MEMBER", help="a short name for each member")
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("--topics", type=Path, metavar="FILE", help="the agreed topic tree")
        what.add_argument("--revoke", action="store_true", help="only withdraw these members' keys")
        add(
            "--address",
            default="127.0.0.1:9092",
            metavar="HOST:PORT",
            help="where members reach this machine. Unless that is loopback, the port is opened "
            "on every interface (default: %(default)s)",
        )
        add("--rounds", type=int, help="default: what suits the model")
        add(
            "--budget-share",
            type=float,
            default=1.0,
            metavar="SHARE",
            help="how much of each member's privacy budget this run spends (default: 1, all of it)",
        )
        add(
            "--deadline",
            type=float,
            default=60,
            metavar="SECONDS",
            help="for each round's answers (default: %(default)s)",
        )
        add(
            "--wait",
            type=float,
            default=600,
            metavar="SECONDS",
            help="for the other members, once two have joined (default: %(default)s)",
        )
        add("--fresh", action="store_true", help="discard the last run with these settings")
        add("--no-noise", action="store_true", help="ask members for exact updates (ctgan only)")

    def run(self, options: dict[str, Any]) -> None:
        names = list(map(checked_name, options["members"]))
        if len(set(names)) < len(names) or len(names) > MOST_MEMBERS:
            raise Refusal("members", f"Name each member once, and at most {MOST_MEMBERS} of them.")
        keyring = Keyring(settings.DATA_DIR / "federation")
        if options["revoke"]:
            for name in names:
                keyring.revoke(name)
                self.say(f"The invitation of {name} no longer works.")
        else:
            self._coordinate(keyring, names, options)

    def _coordinate(self, keyring: Keyring, names: list[str], options: dict[str, Any]) -> None:
        from seren.federation.coordinating import Coordination, Patience
        from seren.federation.courses import design_of
        from seren.federation.flower.link import Link
        from seren.federation.journal import Journal

        if not (options["deadline"] > 0 and options["wait"] > 0):
            raise Refusal("seconds", "--deadline and --wait must be above 0.")
        model, rounds, private = options["model"], options["rounds"], not options["no_noise"]
        terms = Terms(
            model,
            _read_tree(options["topics"]),
            design_of(model).usual_rounds(private) if rounds is None else rounds,
            private,
            options["budget_share"],
        )
        wanted = Address.parse(options["address"])
        with _listen(wanted) as listener:
            address = Address(wanted.host, listener.getsockname()[1])
            invitations = [keyring.invite(name, address) for name in names]
            link, journal = Link(keyring, names), Journal(keyring.folder, terms)
            if options["fresh"]:
                journal.erase()
            patience = Patience(options["deadline"], options["wait"])
            coordination = Coordination(link, terms, journal, patience, self.say)
            with link.serving(listener):
                self.say("Send each member its invitation, privately. It holds the member's key.")
                for path in invitations:
                    self.say(f"  {path}")
                reach = ", which only this machine can reach" if address.is_loopback else ""
                self.say(f"Waiting for members at {address}{reach}. Ctrl-C stops the run.")
                coordination.run()
        self.say("The run is over.")


def _read_tree(path: Path) -> list[Leaf]:
    with path.open("rb") as file:
        try:
            return canonical(parse_tree(file.read(MAX_BYTES + 1)))
        except FormatError as error:
            raise FormatError(f"{path}: {error}") from None


def _listen(address: Address) -> socket.socket:
    """A public name is often a router's or a cloud's, and not an interface of this machine."""
    host = address.host if address.is_loopback else ""
    both = not host and socket.has_dualstack_ipv6()
    family = socket.AF_INET6 if both or ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, address.port), family=family, dualstack_ipv6=both)
    except OSError as error:
        raise Refusal(
            "port", f"Port {address.port} cannot be opened. Choose another with --address. {error}"
        ) from error
