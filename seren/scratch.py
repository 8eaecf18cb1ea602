"""Keep rehearsals and the demo away from the real data, database, broker and mail."""

import os
import signal
import subprocess
import sys
import tempfile

from seren import folders

REAL_SERVICES = ("DATABASE_URL", "REDIS_URL", "EMAIL_", "CELERY_", "SEREN_SECRET_KEY")


def cut_off_real_services() -> None:
    for name in list(os.environ):
        if name.startswith(REAL_SERVICES):
            del os.environ[name]
    os.environ["DJANGO_SETTINGS_MODULE"] = "seren.settings"


def rerun_in_scratch(arguments: list[str]) -> int:
    """Run a management command in a new process, on a temporary data folder."""
    cut_off_real_services()
    os.environ.setdefault("NUMBA_CACHE_DIR", str(folders.lasting_numba_cache()))
    # Being told to stop must remove the folder too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="seren-scratch-") as folder:
        os.environ.update(SEREN_MODE="scratch", SEREN_DATA_DIR=folder)
        try:
            return subprocess.call(python_command("seren", *arguments))
        except KeyboardInterrupt:
            return 130


def python_command(module: str, *arguments: str) -> list[str]:
    """Run one of this very installation's modules, whatever the working folder holds."""
    if folders.IS_CHECKOUT:
        root = str(folders.PACKAGE_DIR.parent)
        paths = [root, *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
        os.environ["PYTHONPATH"] = os.pathsep.join(dict.fromkeys(filter(None, paths)))
    return [sys.executable, "-P", "-m", module, *arguments]
