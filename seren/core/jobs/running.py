"""Run a job under a lease. A task is `def task(subject: int, claim: Claim) -> None`.

A job stays `running` from its first attempt to its last. An attempt that dies or raises lets the
lease lapse, and the next claim raises `attempts`, which shuts the earlier attempt out.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from seren.core.errors import Refusal
from seren.core.jobs import broker
from seren.core.jobs.models import Job

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
PAUSE_AFTER_ERROR = timedelta(seconds=1)
PROGRESS_SECONDS = 0.25
INLINE_LEASE = timedelta(hours=1)
WORKER_DIED = "The worker stopped each time that it tried. It may be short of memory."


class LeaseLost(Exception):
    """Another attempt has taken the job over, or the job was deleted."""


class Claim:
    """One attempt's hold on a job."""

    def __init__(self, job: Job, lease: timedelta) -> None:
        self.job = job
        self._lease = lease
        self._progress = (0.0, "")
        self._lost = False

    def progress(self, fraction: float, stage: str = "") -> None:
        """Note how far the work is. Free to call, from any thread: the heartbeat stores it."""
        if self._lost:
            raise LeaseLost
        self._progress = (min(max(float(fraction), 0.0), 1.0), str(stage or self._progress[1]))

    @contextmanager
    def commit(self) -> Iterator[None]:
        """A transaction that goes through only while this attempt holds the lease."""
        with transaction.atomic():
            self._renew()  # Also locks the row, so that nobody can take over before the commit.
            yield
            self._store(lease_until=timezone.now() + self._lease)

    @contextmanager
    def heartbeat(self) -> Iterator[None]:
        stopped = threading.Event()
        thread = threading.Thread(target=self._beat, args=[stopped], name="heartbeat", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopped.set()
            thread.join()

    def finish(self) -> None:
        self._store(state=Job.State.DONE, finished_at=timezone.now(), progress=1, error="")

    def fail(self, error: str) -> None:
        self._store(state=Job.State.FAILED, finished_at=timezone.now(), error=error[:300])

    def give_back(self, error: str) -> None:
        if self.job.attempts >= MAX_ATTEMPTS:
            self.fail(error)
        else:
            pause = PAUSE_AFTER_ERROR * self.job.attempts
            self._store(lease_until=timezone.now() + pause, error=error)

    def _store(self, **fields: object) -> bool:
        fraction, stage = self._progress
        held = Job.objects.filter(
            pk=self.job.pk, state=Job.State.RUNNING, attempts=self.job.attempts
        )
        return bool(held.update(**{"progress": fraction, "stage": stage[:120], **fields}))

    def _renew(self) -> None:
        if not self._store(lease_until=timezone.now() + self._lease):
            raise LeaseLost

    def _beat(self, stopped: threading.Event) -> None:
        stored, renewed_at = self._progress, time.monotonic()
        while not self._lost and not stopped.wait(PROGRESS_SECONDS):
            is_due = time.monotonic() - renewed_at > self._lease.total_seconds() / 5
            if is_due or self._progress != stored:
                try:
                    stored, renewed_at = self._progress, time.monotonic()
                    self._renew()
                except LeaseLost:
                    self._lost = True
                except DatabaseError:
                    connection.close()  # The next beat connects afresh.
        connection.close()


def claimable(include_delayed: bool = False) -> QuerySet[Job]:
    """Jobs that are due and not behind a run of the same work, and those whose lease lapsed."""
    now = timezone.now()
    same_work = Job.objects.filter(task=OuterRef("task"), subject=OuterRef("subject"))
    waiting = Q(~Exists(same_work.filter(state=Job.State.RUNNING)), state=Job.State.QUEUED)
    if not include_delayed:
        waiting &= Q(due_at__lte=now)
    return Job.objects.filter(waiting | Q(state=Job.State.RUNNING, lease_until__lt=now))


def take(job_id: int, lease: timedelta, include_delayed: bool = False) -> Claim | None:
    """Claim the job, unless it is not ready or someone else has. Of many callers, one wins."""
    job = claimable(include_delayed).filter(pk=job_id).first()
    if job is None:
        return None
    unchanged = claimable(include_delayed).filter(pk=job_id, attempts=job.attempts)
    job.state, job.attempts = Job.State.RUNNING, job.attempts + 1
    won = unchanged.update(
        state=job.state, attempts=job.attempts, lease_until=timezone.now() + lease, progress=0
    )
    return Claim(job, lease) if won else None


def run_job(job_id: int) -> None:
    """What a worker does with a message."""
    claim = take(job_id, timedelta(seconds=settings.JOB_LEASE_SECONDS))
    if claim is None:
        return
    job = claim.job
    try:
        _attempt(claim, with_heartbeat=True)
    except Exception:
        logger.exception("Attempt %d of %s failed.", job.attempts, job)
    for waiting in claimable().filter(task=job.task, subject=job.subject):
        broker.send(waiting.pk, waiting.queue)


def run_pending(include_delayed: bool = False) -> None:
    """Run jobs here and now until none is left. A task's unexpected error reaches the caller."""
    while job := claimable(include_delayed).order_by("due_at", "pk").first():
        if claim := take(job.pk, INLINE_LEASE, include_delayed):
            _attempt(claim, with_heartbeat=False)


def _attempt(claim: Claim, with_heartbeat: bool) -> None:
    job = claim.job
    if job.attempts > MAX_ATTEMPTS:
        claim.fail(WORKER_DIED)
        return
    try:
        with claim.heartbeat() if with_heartbeat else nullcontext():
            import_string(job.task)(job.subject, claim)
    except LeaseLost:
        logger.warning("Attempt %d of %s lost its lease, and stopped.", job.attempts, job)
    except Refusal as refusal:
        claim.fail(str(refusal.message))  # Trying again would get the same answer.
    except Exception as error:
        # Only the type: a message may quote personal data.
        claim.give_back(f"An unexpected error ({type(error).__name__}); the log has more.")
        raise
    else:
        claim.finish()
