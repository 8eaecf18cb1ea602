from datetime import timedelta

import pytest
import time_machine
from django.db import transaction
from django.utils import timezone

from seren.core.jobs import broker, outbox, running
from seren.core.models import Event, Job
from tests.support import tasks

pytestmark = pytest.mark.django_db

MARK = "tests.support.tasks.mark"
LEASE = timedelta(seconds=10)


@pytest.fixture
def event():
    return Event.objects.create(name="Ada", slug="ada")


@pytest.fixture
def clock():
    with time_machine.travel(timezone.now(), tick=False) as traveller:
        yield traveller


def enqueue(event, task=MARK, seconds=0):
    outbox.enqueue(event.pk, task, event.pk, Job.Queue.ROUNDS, timedelta(seconds=seconds))
    return outbox.latest_job(task, event.pk)


def marks(event):
    return Event.objects.get(pk=event.pk).name.count("!")


def test_a_waiting_job_is_reused_at_the_sooner_time(event, clock, django_assert_num_queries):
    first = enqueue(event, seconds=60)
    with django_assert_num_queries(1):
        outbox.enqueue(event.pk, MARK, event.pk, Job.Queue.ROUNDS, timedelta(seconds=90))
    assert Job.objects.get().due_at == first.due_at
    running.run_pending()
    assert marks(event) == 0

    assert enqueue(event) == first
    running.run_pending()
    assert marks(event) == 1
    assert Job.objects.values_list("state", "progress").get() == ("done", 1)


def test_delayed_jobs_can_be_run_early(event):
    enqueue(event, seconds=60)
    running.run_pending(include_delayed=True)
    assert marks(event) == 1


def test_only_committed_jobs_are_sent(event, monkeypatch, django_capture_on_commit_callbacks):
    sent = []
    monkeypatch.setattr(broker, "send", lambda *message: sent.append(message))
    with django_capture_on_commit_callbacks(execute=True):
        with transaction.atomic():
            enqueue(event, "rolled.back")
            transaction.set_rollback(True)
        job = enqueue(event)
        assert sent == []
    assert sent == [(job.pk, "rounds")]


def test_the_same_work_never_runs_twice_at_once(event):
    first = enqueue(event)
    claim = running.take(first.pk, LEASE)
    second = enqueue(event)
    assert second != first
    assert running.take(first.pk, LEASE) is None
    assert running.take(second.pk, LEASE) is None
    claim.finish()
    assert running.take(second.pk, LEASE)


def test_an_attempt_that_was_taken_over_cannot_commit(event, clock):
    job = enqueue(event)
    slow = running.take(job.pk, LEASE)
    clock.shift(LEASE * 2)
    running.run_pending()
    with pytest.raises(running.LeaseLost):
        tasks.mark(event.pk, slow)
    assert marks(event) == 1


def test_errors_are_retried_and_then_reported_without_their_text(event, clock):
    job = enqueue(event, "tests.support.tasks.crash")
    for _ in range(running.MAX_ATTEMPTS):
        with pytest.raises(ValueError, match="Ada"):
            running.run_pending()
        clock.shift(LEASE)
    job.refresh_from_db()
    assert (job.state, job.error) == (
        "failed",
        "An unexpected error (ValueError); the log has more.",
    )

    outbox.retry(job)
    assert outbox.latest_job(job.task, event.pk).state == "queued"


def test_a_refusal_fails_at_once_with_its_message(event):
    enqueue(event, "tests.support.tasks.refuse")
    running.run_pending()
    assert Job.objects.values_list("state", "error").get() == ("failed", "Nobody is here.")


def test_a_job_that_keeps_killing_its_worker_is_given_up(event, clock):
    job = enqueue(event)
    for _ in range(running.MAX_ATTEMPTS):
        assert running.take(job.pk, LEASE)
        clock.shift(LEASE * 2)
    running.run_pending()
    assert Job.objects.values_list("state", "error").get() == ("failed", running.WORKER_DIED)
    assert marks(event) == 0


def test_stalled_means_untaken_or_abandoned(event, clock):
    job = enqueue(event)
    assert not outbox.is_stalled(job)
    clock.shift(60)
    assert outbox.is_stalled(job)

    running.take(job.pk, timedelta(minutes=1))
    behind = enqueue(event)
    job.refresh_from_db()
    clock.shift(30)
    assert [outbox.is_stalled(job), outbox.is_stalled(behind)] == [False, False]
    clock.shift(60)
    assert [outbox.is_stalled(job), outbox.is_stalled(behind)] == [True, True]
