"""`seren run` and `seren demo`: read the options, claim the port and the folder, and supervise."""

import argparse
import fcntl
import os
import resource
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO

import django

from seren import folders
from seren.runtime import addresses
from seren.runtime.supervisor import supervise
from seren.scratch import cut_off_real_services

DEMO_MARK = "demo"
OPEN_FILES = 65_536
MOST_PROCESSES = 32


def main(command: str, arguments: list[str]) -> int:
    is_demo = command == "demo"
    options = _parser(command).parse_args(arguments)
    folder = options.data_dir or Path(f"{folders.data_dir()}{'-demo' if is_demo else ''}")
    folder = folder.expanduser().resolve()
    listener = _listen("0.0.0.0" if options.venue else "127.0.0.1", options.port)
    url = options.public_url or _own_url(options.venue, listener.getsockname()[1])
    with _claim(folder, is_demo):
        if is_demo:
            cut_off_real_services()
        os.environ.update(SEREN_MODE=command, SEREN_DATA_DIR=str(folder), SEREN_PUBLIC_URL=url)
        (folder / folders.PUBLIC_URL_FILE).write_text(url)
        allow_a_hall_of_sockets()
        try:
            django.setup()
            from seren.runtime import preparation  # It needs Django to be set up.

            preparation.prepare()
        except KeyboardInterrupt:
            return 130
        if not options.venue and not options.public_url:
            print("Only this machine can reach Seren. For phones, add --venue (make: VENUE=1).")
        print("Ctrl-C stops it.", flush=True)
        supervise(listener, folder, options.web, options.workers)
    return 0


def _parser(command: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"seren {command}")
    parser.add_argument("--venue", action="store_true", help="serve the network that you are on")
    parser.add_argument("--port", type=int, default=8000, help="8000 by default; 0 is any free one")
    parser.add_argument("--data-dir", type=Path, help="where the database and the key are kept")
    parser.add_argument(
        "--public-url",
        type=addresses.public_url,
        default=os.environ.get("SEREN_PUBLIC_URL") or None if command == "run" else None,
        help="the address in links and QR codes, such as that of a reverse proxy",
    )
    parser.add_argument("--web", type=_count, default=1, metavar="N", help="web processes")
    parser.add_argument("--workers", type=_count, default=1, metavar="N", help="workers a queue")
    return parser


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= MOST_PROCESSES:
        raise argparse.ArgumentTypeError(f"give a number from 1 to {MOST_PROCESSES}")
    return int(text)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), backlog=socket.SOMAXCONN)
    except (OSError, OverflowError) as error:
        reason = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        sys.exit(f"Cannot use port {port}: {reason}. Choose another with --port (make: PORT=).")


def _own_url(venue: bool, port: int) -> str:
    hosts = addresses.venue_addresses() if venue else ["127.0.0.1"]
    if not hosts:
        sys.exit("This machine is on no network. Join the venue's, or give --public-url.")
    if len(hosts) > 1:
        print(f"Links use {hosts[0]}. For {' or '.join(hosts[1:])} instead, give --public-url.")
    return addresses.public_url(f"http://{hosts[0]}:{port}")


def _claim(folder: Path, is_demo: bool) -> IO[str]:
    """Lock the data folder for as long as the returned file is open."""
    is_used = any(
        (folder / name).exists() for name in (folders.SECRET_KEY_FILE, folders.DATABASE_FILE)
    )
    if is_used and is_demo != (folder / DEMO_MARK).exists():
        held = "real data" if is_demo else "the demo"
        sys.exit(f"{folder} holds {held}. Choose another folder with --data-dir.")
    try:
        folders.create(folder)
        lock = (folder / "lock").open("w")
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        sys.exit(f"Seren is already running on {folder}.")
    except OSError as error:
        sys.exit(f"Cannot write to {folder}: {error.strerror}. Choose another with --data-dir.")
    if is_demo:
        (folder / DEMO_MARK).touch()
    return lock


def allow_a_hall_of_sockets() -> None:
    """Each phone holds a socket or two, and the usual soft limit is 1,024, or 256 on macOS."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
