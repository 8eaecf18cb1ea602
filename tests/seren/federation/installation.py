"""Runs inside an installation of its own: `seed`, `admin`, or any `seren` command, watched."""

import gc
import json
import os
import re
import signal
import sys
from pathlib import Path

import django


def seed(*folders):
    """Gives each folder a database with an event of its own. Migrating once saves seconds."""
    from django.core.management import call_command
    from django.db import connection

    from tests.seren.federation.planting import make_clicking_event
    from tests.support.factories import make_organiser

    call_command("migrate", verbosity=0, skip_checks=True)
    for number, folder in enumerate(folders):
        event = make_clicking_event(make_organiser(), people=300, seed=number, slug="conf")
        Path(folder).mkdir()
        connection.cursor().execute("VACUUM INTO %s", [f"{folder}/seren.db"])
        event.delete()


def admin():
    from django.test import Client

    from seren.core.models import Event

    event, client = Event.objects.get(), Client(headers={"host": "127.0.0.1"})
    client.force_login(event.organisers.get())
    url = f"/admin/core/event/{event.pk}/insights/federation/"
    lines = b"".join(client.get(url + "sent.jsonl").streaming_content).splitlines()
    seen = {
        "page": " ".join(client.get(url).text.split()),
        "sent": [json.loads(line)["message"] for line in lines],
    }
    print(json.dumps(seen))


def watch(event, arguments):
    """Ends the process before it can reach anything but its coordinator, unpickle, or install."""
    allowed = ("127.0.0.1", int(os.environ["COORDINATOR_PORT"]))
    strays = {
        "socket.connect": lambda: arguments[1] != allowed,
        "socket.getaddrinfo": lambda: arguments[0] != allowed[0],
        "socket.sendto": lambda: True,
        "pickle.find_class": lambda: True,
        # Not every program: torch runs ldconfig to find its libraries.
        "subprocess.Popen": lambda: re.search(r"python|pip|\buv\b|flwr|flower", str(arguments[0])),
    }
    if event in strays and strays[event]():
        print("Strayed:", event, arguments, flush=True)
        os._exit(99)


def let_pune_fall_silent(_signal, _frame):
    """Makes its last heartbeat older, so that nobody waits for the coordinator to miss the next."""
    from seren.federation.flower.link import Link
    from seren.federation.flower.node import SEAT_HELD_SECONDS

    link = next(thing for thing in gc.get_objects() if type(thing) is Link)
    link._state.nodes[link._nodes["pune"]].online_until -= SEAT_HELD_SECONDS


if __name__ == "__main__":
    if helper := {"seed": seed, "admin": admin}.get(sys.argv[1]):
        django.setup()
        helper(*sys.argv[2:])
    else:
        sys.addaudithook(watch)
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
        signal.signal(signal.SIGUSR1, let_pune_fall_silent)
        from seren.cli import main

        main()
