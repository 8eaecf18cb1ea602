"""What workers and beat load: `celery -A seren.celery worker -Q rounds`, `-Q slow`, `beat`."""

import logging
import os
import sys
import threading
from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import django
from celery import beat, signals
from django.db import connection
from django.utils.module_loading import import_string

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "seren.settings")
django.setup()

from seren.core.jobs import running  # noqa: E402
from seren.core.jobs.broker import RUN_JOB, app  # noqa: E402
from seren.schedule import SCHEDULE  # noqa: E402

logger = logging.getLogger(__name__)

RUN_PERIODIC = "seren.run_periodic"
WARM_UP = "matching.warm_up.warm_up"
# Threads are made on demand. An event trains one model at a time, so `rounds` always has threads
# to spare for seating and repair. Each busy one holds two of PostgreSQL's 100 connections.
THREADS = {"rounds": 16, "slow": 4}

app.conf.update(
    worker_pool="threads",
    beat_scheduler="seren.celery:Scheduler",
    beat_schedule={
        entry.function: {
            "task": RUN_PERIODIC,
            "args": [entry.function],
            "schedule": entry.seconds,
            "last_run_at": datetime.fromtimestamp(0, UTC),
            "options": {"queue": entry.queue, "expires": max(entry.seconds, 5)},
        }
        for entry in SCHEDULE
    },
)
_periodic_locks: dict[str, threading.Lock] = defaultdict(threading.Lock)


class Scheduler(beat.Scheduler):
    def apply_entry(self, entry: beat.ScheduleEntry, producer: Any = None) -> None:
        """Celery's own logs a megabyte of tracebacks for each minute that the broker is down."""
        try:
            self.apply_async(entry, producer=producer, advance=False)
        except beat.SchedulingError:
            logger.warning("%s could not be sent to the broker.", entry.name)


@app.task(name=RUN_JOB)
def run_job(job_id: int) -> None:
    _run("A job", lambda: running.run_job(job_id))


@app.task(name=RUN_PERIODIC)
def run_periodic(function: str) -> None:
    """A turn is skipped while this worker is still busy with the last one."""
    lock = _periodic_locks[function]
    if any(entry.function == function for entry in SCHEDULE) and lock.acquire(blocking=False):
        try:
            _run(function, lambda: import_string(function)())
        finally:
            lock.release()


def _run(name: str, work: Callable[[], object]) -> None:
    try:
        work()
    except Exception:
        # Celery's own report would quote the error's message, which may hold personal data.
        logger.exception("%s failed.", name)
    finally:
        connection.close()


@signals.setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """Celery sets up its own unless this signal has a receiver."""


@signals.celeryd_after_setup.connect
def prepare_for_rounds(**_: Any) -> None:
    if "rounds" in app.amqp.queues.consume_from:
        # After each query a thread waits this long for one that is training; 5 ms by default.
        sys.setswitchinterval(0.0005)
        # Imported here, as threads that import NumPy's circular modules together can trip up.
        _run(WARM_UP, lambda: _in_background(import_string(WARM_UP)))


def _in_background(work: Callable[[], object]) -> None:
    threading.Thread(target=_run, args=[WARM_UP, work], name="warm-up", daemon=True).start()
