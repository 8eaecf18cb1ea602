"""Ask for work, and see how it is going."""

from datetime import datetime, timedelta

from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from seren.core.jobs import broker
from seren.core.jobs.models import Job
from seren.core.prepared import execute

UNTAKEN_FOR_TOO_LONG = timedelta(seconds=10)
_WAITING = "task = %s AND subject = %s AND state = 'queued'"
_BRING_FORWARD = f"UPDATE core_job SET due_at = %s, sent_at = %s WHERE {_WAITING} AND due_at > %s"


def enqueue(
    event_id: int, task: str, subject: int, queue: Job.Queue, delay: timedelta = timedelta(0)
) -> None:
    """Have a worker call `task` with `subject`, once the caller's transaction has committed.

    A job that is already waiting for the same task and subject is reused, at the sooner time.
    """
    due_at = timezone.now() + delay
    sent_at = None if delay else due_at
    if _hold_waiting_job(task, subject, due_at):
        return
    if execute(_BRING_FORWARD, due_at, sent_at, task, subject, due_at):
        job_id = _hold_waiting_job(task, subject, due_at)
    else:
        job = Job(event_id=event_id, task=task, subject=subject, queue=queue)
        job.due_at, job.sent_at = due_at, sent_at
        try:
            with transaction.atomic():
                job.save()
        except IntegrityError:
            if not Job.objects.filter(task=task, subject=subject).exists():
                raise
            enqueue(event_id, task, subject, queue, delay)  # Another request was quicker.
            return
        job_id = job.pk
    if job_id and not delay:
        transaction.on_commit(lambda: broker.send(job_id, queue))


def _hold_waiting_job(task: str, subject: int, due_by: datetime) -> int | None:
    """Keep workers off the job until the caller commits, or it could miss the caller's change.

    A shared lock lets a whole hall rate at once. SQLite has one writer, and so needs none.
    """
    lock = " FOR SHARE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT id FROM core_job WHERE {_WAITING} AND due_at <= %s{lock}",
            [task, subject, connection.ops.adapt_datetimefield_value(due_by)],
        )
        row = cursor.fetchone()
    return row[0] if row else None


def latest_job(task: str, subject: int) -> Job | None:
    return Job.objects.filter(task=task, subject=subject).order_by("pk").last()


def is_stalled(job: Job) -> bool:
    """Its worker has died, or no worker has taken it. It goes on by itself once one is back."""
    now = timezone.now()
    if job.state == Job.State.RUNNING:
        return job.lease_until is not None and job.lease_until < now
    if job.state != Job.State.QUEUED or job.due_at > now - UNTAKEN_FOR_TOO_LONG:
        return False
    return not Job.objects.filter(
        task=job.task, subject=job.subject, state=Job.State.RUNNING, lease_until__gte=now
    ).exists()


def retry(job: Job) -> None:
    """Give a failed job's work a fresh set of attempts, as a new job."""
    if job.state == Job.State.FAILED:
        enqueue(job.event_id, job.task, job.subject, Job.Queue(job.queue))
