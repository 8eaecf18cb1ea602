import sqlite3
import subprocess
from contextlib import closing
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from seren.core.jobs import broker, checkpoints, outbox, sweep
from seren.core.live.feed import News, broadcast
from seren.core.models import Event, Job, RateCount, Update

pytestmark = pytest.mark.django_db


@pytest.fixture
def event():
    return Event.objects.create(name="Ada", slug="ada")


def test_an_unclaimed_job_is_resent_but_not_at_every_sweep(event, monkeypatch):
    sent = []
    monkeypatch.setattr(broker, "send", lambda job_id, queue: sent.append(queue))
    with time_machine.travel(timezone.now(), tick=False) as clock:
        outbox.enqueue(event.pk, "lost", 1, Job.Queue.ROUNDS)
        outbox.enqueue(event.pk, "later", 1, Job.Queue.SLOW, timedelta(minutes=1))
        sweep.resend()
        assert sent == []
        clock.shift(3)
        sweep.resend()
        sweep.resend()
    assert sent == ["rounds"]


def test_purging_keeps_what_is_still_of_use(event):
    with time_machine.travel(timezone.now() - timedelta(days=2)):
        then = timezone.now()
        for task, state in [("a", "done"), ("b", "failed"), ("c", "failed"), ("c", "done")]:
            Job.objects.create(event=event, task=task, subject=1, state=state, finished_at=then)
        outbox.enqueue(event.pk, "d", 1, Job.Queue.SLOW)
        broadcast(event.pk, [News("old", {}, None)])
        RateCount.objects.create(key="old", expires_at=then)
    broadcast(event.pk, [News("new", {}, None)])
    RateCount.objects.create(key="new", expires_at=timezone.now() + timedelta(minutes=1))
    sweep.purge()
    assert sorted(Job.objects.values_list("task", flat=True)) == ["b", "d"]
    assert (Update.objects.get().kind, RateCount.objects.get().key) == ("new", "new")


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite is checkpointed.")
@pytest.mark.django_db(transaction=True)
def test_only_our_checkpoint_moves_commits_into_the_database_file(tmp_path):
    def updates_in_the_file():
        # Copied by another process: closing the file here would drop SQLite's locks on it.
        subprocess.run(["cp", connection.settings_dict["NAME"], tmp_path / "copy"], check=True)
        with closing(sqlite3.connect(tmp_path / "copy")) as copy:
            return copy.execute("SELECT count(*) FROM core_update").fetchone()[0]

    checkpoints.checkpoint()
    event = Event.objects.create(name="Ada", slug="ada")
    broadcast(event.pk, [News("past the stock threshold", "x" * 5_000_000, None)])
    assert updates_in_the_file() == 0
    checkpoints.checkpoint()
    assert updates_in_the_file() == 1
