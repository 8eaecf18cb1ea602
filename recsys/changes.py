"""Asking the slow worker for new models and forecasts."""

from datetime import timedelta

from seren.core.jobs.outbox import enqueue
from seren.core.models import Event, Job

TRAIN = "recsys.training.retrain"
TRAIN_CLICKS = "recsys.click_training.retrain"
FORECAST = "recsys.forecasts.refresh"


def items_changed(event: Event) -> None:
    enqueue(event.pk, TRAIN, event.pk, Job.Queue.SLOW, timedelta(seconds=10))


def taps_changed(event: Event) -> None:
    """The wait gathers many taps into one training."""
    enqueue(event.pk, TRAIN, event.pk, Job.Queue.SLOW, timedelta(minutes=5))


def clicks_changed(event: Event) -> None:
    enqueue(event.pk, TRAIN_CLICKS, event.pk, Job.Queue.SLOW, timedelta(minutes=2))


def click_model_offered(event: Event) -> None:
    enqueue(event.pk, TRAIN_CLICKS, event.pk, Job.Queue.SLOW)


def forecasts_outdated(event: Event) -> None:
    enqueue(event.pk, FORECAST, event.pk, Job.Queue.SLOW)
