"""A throwaway Seren on loopback, whose database the benchmark's own process shares."""

import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import django
from django.core.management import call_command

from seren.scratch import cut_off_real_services, python_command


@dataclass(frozen=True)
class Server:
    url: str
    pids: dict[str, int]

    def peak_megabytes(self, role: str) -> float:
        status = Path(f"/proc/{self.pids[role]}/status").read_text()
        return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) / 1024


@contextmanager
def scratch_installation(**environment: str) -> Iterator[Path]:
    """Set Django up on a new data folder. Import models only inside this block."""
    with tempfile.TemporaryDirectory(prefix="seren-bench-") as folder:
        cut_off_real_services()
        os.environ.update(SEREN_DATA_DIR=folder, **environment)
        django.setup()
        call_command("migrate", verbosity=0)
        yield Path(folder)


@contextmanager
def serving(folder: Path) -> Iterator[Server]:
    """`seren run`, with its real workers."""
    command = python_command("seren", "run", "--port", "0")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = next(line.split()[-1] for line in process.stdout or () if "Admin:" in line)
            listing = folder / "processes.json"
            wait_until(lambda: listing.exists() and "beat" in listing.read_text())
            yield Server(url.removesuffix("/admin/"), json.loads(listing.read_text()))
        finally:
            process.terminate()


def wait_until(condition: Callable[[], object], patience: float = 300) -> float:
    """The seconds that it took."""
    start = time.perf_counter()
    while not condition():
        if time.perf_counter() - start > patience:
            raise TimeoutError(f"Still waiting after {patience:g} s.")
        time.sleep(0.02)
    return time.perf_counter() - start
