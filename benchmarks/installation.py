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

    @property
    def web_pids(self) -> list[int]:
        return [pid for name, pid in self.pids.items() if name.startswith("web")]

    def peak_megabytes(self, role: str) -> float:
        return _status(self.pids[role], "VmHWM") / 1024

    def web_threads(self) -> int:
        return sum(_status(pid, "Threads") for pid in self.web_pids)

    def web_cpu_seconds(self) -> float:
        stats = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2] for pid in self.web_pids]
        ticks = sum(int(field) for stat in stats for field in stat.split()[11:13])  # User, system.
        return ticks / os.sysconf("SC_CLK_TCK")

    def web_handles_on(self, file: Path) -> int:
        links = [link for pid in self.web_pids for link in Path(f"/proc/{pid}/fd").iterdir()]
        return [link.resolve() for link in links].count(file.resolve())


def _status(pid: int, field: str) -> int:
    return int(re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0])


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
def serving(folder: Path, web: int = 1) -> Iterator[Server]:
    """`seren run`, with its real workers."""
    command = python_command("seren", "run", "--port", "0", "--web", str(web))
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
