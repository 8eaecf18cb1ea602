"""The work that this app asks of workers. Tasks go by name, so the web never imports the engine."""

from datetime import timedelta

from matching.models import Round
from matching.push import subscriptions
from seren.core.jobs.outbox import enqueue
from seren.core.models import Job

SEAT = "matching.seating.seat_round"
REPAIR = "matching.seating.repair_round"
RETRAIN = "matching.training.retrain"
PUSH = "matching.notifying.push_tables"


def request_seating(round_: Round) -> None:
    enqueue(round_.event_id, SEAT, round_.pk, Job.Queue.ROUNDS)


def request_repair(round_: Round) -> None:
    enqueue(round_.event_id, REPAIR, round_.pk, Job.Queue.ROUNDS)


def request_retraining(event_id: int, delay: timedelta = timedelta()) -> None:
    enqueue(event_id, RETRAIN, event_id, Job.Queue.ROUNDS, delay)


def request_push(round_: Round) -> None:
    if subscriptions(round_.event_id).exists():
        enqueue(round_.event_id, PUSH, round_.pk, Job.Queue.SLOW)
