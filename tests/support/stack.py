"""The real thing for tests: `seren run` on a free loopback port, with a data folder of its own."""

import json
import os
import re
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import httpx

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 120
PATIENCE_MS = 1000 * PATIENCE
SEREN = [sys.executable, "-m", "seren"]


def wait_for(condition, seconds=PATIENCE):
    """Return the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} s."
        time.sleep(0.05)
    return value


def is_alive(pid):
    """An orphan that nobody has reaped counts as dead."""
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def environment(data_dir, **extra):
    real = {"DJANGO_SETTINGS_MODULE": "seren.settings", "SEREN_DATA_DIR": str(data_dir)}
    inherited = {name: value for name, value in os.environ.items() if "ASYNC_UNSAFE" not in name}
    return {**inherited, **real, "PYTHONPATH": str(ROOT), **extra}


class Stack:
    """Has `url`, `username`, `password`, `data_dir`, `pids` and `log`; `run(code)` reaches inside.

    Use it in a `with` block. `command` is "run" or "demo"; keywords are environment variables.
    """

    def __init__(self, folder, command="run", program=SEREN, options=(), **variables):
        self.data_dir = folder / "data"
        self._log_path = folder / "log.txt"
        self._command = [*program, command, *options]
        self.environment = environment(self.data_dir, **variables)
        self._shell = None

    def __enter__(self):
        options = ["--port", "0", "--data-dir", str(self.data_dir)]
        with self._log_path.open("w") as log:
            self.process = subprocess.Popen(
                [*self._command, *options],
                env=self.environment,
                stdout=log,
                stderr=log,
            )
        try:
            wait_for(lambda: "Ctrl-C" in self.log or self.process.poll() is not None)
            assert self.process.poll() is None, self.log
            self.printed = dict(re.findall(r"^  (\w+): +(\S+)$", self.log, re.MULTILINE))
            self.url = self.printed["Admin"].removesuffix("/admin/")
            self.username = self.printed.get("Username")
            self.password = self.printed.get("Password")
            httpx.get(f"{self.url}/admin/login/", timeout=PATIENCE).raise_for_status()
        except BaseException:
            print(self.log)
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self._shell:
            self._shell.communicate()
            self._shell = None
        self.process.send_signal(signal.SIGTERM)
        self.process.wait(PATIENCE)

    def client(self, path="", **options):
        """For a `with` block. httpx's own patience is too short for a busy machine."""
        return httpx.Client(base_url=self.url + path, timeout=PATIENCE, **options)

    @property
    def log(self):
        return self._log_path.read_text()

    @property
    def pids(self):
        """By name: web, rounds, slow and beat, and web-2 and so on where there are more."""
        return json.loads((self.data_dir / "processes.json").read_text())

    def signal(self, role, number):
        """Signal every process of a role, and return their pids."""
        pids = [pid for name, pid in self.pids.items() if name.partition("-")[0] == role]
        for pid in pids:
            os.kill(pid, number)
        return pids

    def run(self, code, **values):
        """Run Python against this stack's database, and return its last expression through JSON.

        Keywords become variables. Variables and imports last from one call to the next.
        """
        self._shell = self._shell or subprocess.Popen(
            [sys.executable, "-m", "tests.support.shell"],
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        print(json.dumps([textwrap.dedent(code), values]), file=self._shell.stdin, flush=True)
        error, result = json.loads(self._shell.stdout.readline())
        assert not error, error
        return result
