"""Signs of life from the workers. One proves beat, the broker and that worker together."""

from django.utils import timezone

from seren.core.models import Job
from seren.operating.models import Heartbeat

SILENT_FOR_TOO_LONG = 30
"""Seconds: three missed beats."""


def beat_rounds() -> None:
    Heartbeat(Job.Queue.ROUNDS, timezone.now()).save()


def beat_slow() -> None:
    Heartbeat(Job.Queue.SLOW, timezone.now()).save()


def seconds_silent() -> dict[str, float]:
    """For each queue. Infinite if no worker was ever heard; negative if its clock runs ahead."""
    seen, now = dict(Heartbeat.objects.values_list("queue", "seen_at")), timezone.now()
    return {
        queue: (now - seen[queue]).total_seconds() if queue in seen else float("inf")
        for queue in Job.Queue.values
    }
