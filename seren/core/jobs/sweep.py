"""Make up for lost messages and dead workers, and throw away what has served its turn."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from seren.core.accounts.models import RateCount
from seren.core.jobs import broker, embedded, running
from seren.core.jobs.models import Job
from seren.core.live.models import Update

RESEND_AFTER = timedelta(seconds=2)
KEEP_UPDATES = timedelta(hours=1)
KEEP_JOBS = timedelta(days=1)


def resend() -> None:
    """Send every job that could start: due by now, sent and never claimed, or abandoned."""
    now = timezone.now()
    forgotten = running.claimable().filter(Q(sent_at=None) | Q(sent_at__lt=now - RESEND_AFTER))
    for job_id, queue in list(forgotten.order_by("due_at").values_list("pk", "queue")[:500]):
        broker.send(job_id, queue)
        Job.objects.filter(pk=job_id).update(sent_at=now)


def purge() -> None:
    now = timezone.now()
    Update.objects.filter(created_at__lt=now - KEEP_UPDATES).delete()
    RateCount.objects.filter(expires_at__lt=now).delete()
    # A failure stays for the organiser to see, until that work has been tried again.
    newer = Job.objects.filter(
        task=OuterRef("task"), subject=OuterRef("subject"), pk__gt=OuterRef("pk")
    )
    old = Job.objects.filter(finished_at__lt=now - KEEP_JOBS)
    old.filter(Q(state=Job.State.DONE) | Exists(newer)).delete()
    if broker.IS_EMBEDDED:
        with broker.app.connection_for_write() as connection:
            channel: embedded.Channel = connection.default_channel
            channel.drop_backlog()
