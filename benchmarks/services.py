"""Throwaway PostgreSQL and Redis servers, on free loopback ports, for tests and benchmarks.

with Postgres() as database, Redis() as broker:
    environment = {"DATABASE_URL": database.url, "REDIS_URL": broker.url}
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Self

import psycopg2
import redis

HOST = "127.0.0.1"
PATIENCE_SECONDS = 120


class Service:
    """Has a `url`, which stays the same through `stop`, `kill`, `start` and `restart`."""

    url: str
    stop_signal = signal.SIGTERM
    kill_signal = signal.SIGKILL
    account: dict[str, Any] = {}

    def __init__(self, durable: bool = True, parent: Path | None = None) -> None:
        """Unless `durable`, nothing waits for the disk. The files go in a folder under `parent`."""
        self._is_durable = durable
        self._parent = parent
        self._password = secrets.token_hex(12)
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp(prefix="seren-service-", dir=self._parent))
        self.port = reserve_port()
        try:
            self._install()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        shutil.rmtree(self.folder)

    @property
    def log(self) -> str:
        return (self.folder / "log.txt").read_text()

    def start(self) -> None:
        """Returns once the server answers."""
        if self._process is None or self._process.poll() is not None:
            # On Linux it then ends with this thread, however that dies.
            tether = ["setpriv", f"--pdeathsig={self.kill_signal.name}"]
            command = [*(tether if shutil.which("setpriv") else []), *self._command()]
            with (self.folder / "log.txt").open("a") as log:
                self._process = subprocess.Popen(
                    command, cwd=self.folder, stdout=log, stderr=log, **self.account
                )
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self._answers():
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{type(self).__name__} did not start:\n{self.log}")
            time.sleep(0.05)

    def stop(self) -> None:
        self._end(self.stop_signal)

    def kill(self) -> None:
        """End it as a crash would, with no chance to save anything."""
        self._end(self.kill_signal)

    def restart(self) -> None:
        self.stop()
        self.start()

    def _end(self, number: signal.Signals) -> None:
        if self._process:
            self._process.send_signal(number)
            self._process.wait(PATIENCE_SECONDS)

    def _install(self) -> None:
        raise NotImplementedError

    def _command(self) -> list[str]:
        raise NotImplementedError

    def _answers(self) -> bool:
        raise NotImplementedError


class Postgres(Service):
    stop_signal = signal.SIGINT  # SIGTERM would wait for every client to leave.
    kill_signal = signal.SIGQUIT  # Unlike SIGKILL it ends the backends too; recovery is the same.
    # It refuses to run as root.
    account = {"user": "postgres", "group": "postgres"} if os.geteuid() == 0 else {}

    def _install(self) -> None:
        self.url = f"postgres://seren:{self._password}@{HOST}:{self.port}/postgres"
        if self.account:
            shutil.chown(self.folder, **self.account)
        (self.folder / "password").write_text(self._password)
        (self.folder / "password").chmod(0o644)  # The folder is what keeps others out.
        options = ["--username=seren", "--pwfile=password", "--auth=scram-sha-256", "--no-sync"]
        subprocess.run(
            [postgres_program("initdb"), "--pgdata=data", "--locale=C.UTF-8", *options],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            check=True,
            **self.account,
        )

    def _command(self) -> list[str]:
        return [
            postgres_program("postgres"),
            *("-D", "data", "-h", HOST, "-p", str(self.port), "--unix_socket_directories="),
            f"--fsync={'on' if self._is_durable else 'off'}",
            # Tests roll back, so statistics would call every table empty, and plans would suffer.
            f"--autovacuum={'on' if self._is_durable else 'off'}",
        ]

    def _answers(self) -> bool:
        try:
            psycopg2.connect(self.url, connect_timeout=5).close()
        except psycopg2.OperationalError:
            return False
        return True


class Redis(Service):
    def _install(self) -> None:
        self.url = f"redis://:{self._password}@{HOST}:{self.port}/0"

    def _command(self) -> list[str]:
        address = ["--bind", HOST, "--port", str(self.port), "--requirepass", self._password]
        return ["redis-server", *address, *([] if self._is_durable else ["--save", ""])]

    def _answers(self) -> bool:
        try:
            with redis.Redis.from_url(self.url, socket_timeout=5) as client:
                return bool(client.ping())
        except redis.RedisError:
            return False


def reserve_port() -> int:
    """A free port, left in TIME_WAIT: for a minute, only a server that names it can have it."""
    with socket.create_server((HOST, 0)) as probe, socket.create_connection(probe.getsockname()):
        probe.accept()[0].close()
        return probe.getsockname()[1]


def postgres_program(name: str) -> str:
    """The newest of Debian's, which are not on PATH; elsewhere, the one that is."""
    installed = Path("/usr/lib/postgresql").glob(f"*/bin/{name}")
    return str(max(installed, key=lambda path: float(path.parts[-3]), default=name))


def are_installed() -> bool:
    return all(map(shutil.which, [postgres_program("initdb"), "redis-server"]))
