"""Asking the slow worker for a new recommender."""

from datetime import timedelta

from seren.core.jobs.outbox import enqueue
from seren.core.models import Event, Job

TRAIN = "recsys.training.retrain"


def items_changed(event: Event) -> None:
    enqueue(event.pk, TRAIN, event.pk, Job.Queue.SLOW, timedelta(seconds=10))


def taps_changed(event: Event) -> None:
    """The wait gathers many taps into one training."""
    enqueue(event.pk, TRAIN, event.pk, Job.Queue.SLOW, timedelta(minutes=5))
