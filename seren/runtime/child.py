"""One of the supervisor's children: `web SOCKET`, `rounds`, `slow` or `beat`."""

import os
import signal
import socket
import sys
import threading
import time
import warnings

from celery.exceptions import SecurityWarning

from seren.runtime.supervisor import GRACE_SECONDS


def stop_with_supervisor() -> None:
    """Only the supervisor holds the other end of stdin, so it closes however that process dies."""
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os._exit(1)


def serve_web(descriptor: int) -> None:
    import uvicorn

    from seren import asgi

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            asgi.hub.end_all()  # It waits for every response, and streams never finish.
            await super().shutdown(sockets)

    config = uvicorn.Config(
        asgi.application,
        ws="none",
        lifespan="on",
        log_config=None,
        access_log=False,
        server_header=False,
        backlog=socket.SOMAXCONN,
        timeout_keep_alive=75,
    )
    Server(config).run([socket.socket(fileno=descriptor)])


def run_celery(role: str) -> None:
    from seren.celery import THREADS, app

    # Celery's warning about root concerns pickled messages, which Seren does not accept.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    if role == "beat":
        app.start(["--quiet", "beat"])
    else:
        options = [f"--queues={role}", f"--concurrency={THREADS[role]}", f"--hostname={role}@%h"]
        alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.start(["--quiet", "worker", *options, *alone])


if __name__ == "__main__":
    threading.Thread(target=stop_with_supervisor, daemon=True).start()
    if sys.argv[1] == "web":
        serve_web(int(sys.argv[2]))
    else:
        run_celery(sys.argv[1])
