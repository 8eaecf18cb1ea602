"""Bring a data folder up to date before the children start, and say how to get in."""

import hashlib
import shutil
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command
from django.db import OperationalError, connection
from django.utils.crypto import get_random_string
from django.utils.module_loading import import_string

from seren import folders
from seren.core.jobs import broker
from seren.core.models import User

FIRST_ORGANISER = "organiser"
UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"


def prepare() -> None:
    print(f"Preparing {settings.DATA_DIR} ...", flush=True)
    try:
        connection.ensure_connection()
    except OperationalError as error:
        sys.exit(f"Cannot open the database: {error}")
    call_command("migrate", verbosity=0, interactive=False)
    _collect_static_files()
    _drop_stale_kernels()
    if broker.IS_EMBEDDED:
        # It holds nothing that the sweep does not resend, and a power cut may have torn it.
        for path in settings.DATA_DIR.glob(f"{folders.BROKER_FILE}*"):
            path.unlink()
        broker.declare_queues()

    lines = {"Admin": f"{settings.PUBLIC_URL}/admin/"}
    if settings.IS_DEMO:
        organiser = _first_organiser()
        print("Opening the demo event ...", flush=True)
        event = import_string("seren.rehearsal.demo.open_demo")(organiser)
        lines = {"Join": event.join_url, **lines, **_new_password(organiser)}
    elif not User.objects.filter(is_superuser=True).exists():
        lines |= _new_password(_first_organiser())
    print("\nSeren is starting.\n")
    for label, value in lines.items():
        print(f"  {label + ':':<10} {value}")
    if "Password" in lines and not settings.IS_DEMO:
        print(f"\nIt is shown only now. `seren changepassword {FIRST_ORGANISER}` sets another.")
    print(flush=True)


def _first_organiser() -> User:
    rights = {"is_staff": True, "is_superuser": True}
    return User.objects.update_or_create(username=FIRST_ORGANISER, defaults=rights)[0]


def _new_password(organiser: User) -> dict[str, str]:
    password = "-".join(get_random_string(4, UNMISTAKABLE) for _ in range(4))
    organiser.set_password(password)
    organiser.save()
    return {"Username": organiser.username, "Password": password}


def _collect_static_files() -> None:
    sources = [
        Path(storage.path(name)) for finder in get_finders() for name, storage in finder.list([])
    ]
    collect = partial(call_command, "collectstatic", verbosity=0, interactive=False)
    _rebuild_if_stale(settings.STATIC_ROOT, sources, collect)


def _drop_stale_kernels() -> None:
    """numba notices a change in a kernel's own file, but not in the kernels that it calls."""
    sources = (folders.PACKAGE_DIR.parent / "matching" / "engine").rglob("*.py")
    _rebuild_if_stale(settings.DATA_DIR / "numba", sources, lambda: None)


def _rebuild_if_stale(folder: Path, sources: Iterable[Path], build: Callable[[], object]) -> None:
    """Empty and refill a folder that is made from `sources`, when any of them has changed."""
    digest = hashlib.sha256()
    for source in sorted(sources):
        digest.update(bytes(source) + source.read_bytes())
    stamp = folder / ".sources"
    if not stamp.exists() or stamp.read_text() != digest.hexdigest():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(exist_ok=True)
        build()
        stamp.write_text(digest.hexdigest())
