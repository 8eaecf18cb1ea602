"""Keep the web servers, the workers and beat running, and stop them together."""

import json
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from seren.scratch import python_command

PIDS_FILE = "processes.json"
GRACE_SECONDS = 4.0
LONGEST_PAUSE_SECONDS = 10.0
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Child:
    def __init__(self, role: str, number: int, *descriptors: int) -> None:
        self.role = role
        self.name = role if number == 1 else f"{role}-{number}"
        self._descriptors = descriptors
        self._pause = 0.0
        self._restart_at: float | None = None
        self._start()

    def _start(self) -> None:
        self._started_at = time.monotonic()
        self.process = subprocess.Popen(
            python_command("seren.runtime.child", self.role, *map(str, self._descriptors)),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,  # Celery's chatter. Logs go to stderr.
            pass_fds=self._descriptors,
            start_new_session=True,  # Ctrl-C then reaches only the supervisor.
        )

    def revive(self) -> bool:
        """Start again if dead: at once, unless it keeps dying young. True when it did."""
        now = time.monotonic()
        if self._restart_at is None and self.process.poll() is not None:
            if now - self._started_at > 3 * LONGEST_PAUSE_SECONDS:
                self._pause = 0.0
            self._restart_at = now + self._pause
            self._pause = min(2 * self._pause + 0.5, LONGEST_PAUSE_SECONDS)
            status = self.process.returncode
            with suppress(OSError):  # The log may be on a full disk.
                print(f"The {self.name} process ended ({status}). Restarting it.", file=sys.stderr)
        if self._restart_at is None or now < self._restart_at:
            return False
        self._restart_at = None
        self._start()
        return True

    def wait_or_kill(self, deadline: float) -> None:
        try:
            self.process.wait(max(deadline - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            self.process.kill()  # A job that is cut short runs again at the next start.
            self.process.wait()


def supervise(listener: socket.socket, folder: Path, web: int, workers: int) -> None:
    """Run until told to stop. The port stays open here, so a restart refuses no phone."""
    received: list[int] = []
    for number in STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, lambda number, _: received.append(number))
    children = [
        *(Child("web", number + 1, listener.fileno()) for number in range(web)),
        *(Child(queue, number + 1) for queue in ("rounds", "slow") for number in range(workers)),
        Child("beat", 1),
    ]
    try:
        _record_pids(children, folder)
        while not received:
            if [child for child in children if child.revive()]:
                _record_pids(children, folder)
            time.sleep(0.1)
    finally:
        listener.close()
        for child in children:
            child.process.terminate()
        deadline = time.monotonic() + GRACE_SECONDS
        for child in children:
            child.wait_or_kill(deadline)
        (folder / PIDS_FILE).unlink(missing_ok=True)


def _record_pids(children: list[Child], folder: Path) -> None:
    with suppress(OSError):  # A full disk is no reason to stop serving.
        draft = folder / f"{PIDS_FILE}.new"
        draft.write_text(json.dumps({child.name: child.process.pid for child in children}))
        draft.replace(folder / PIDS_FILE)
