"""Each fault strikes real processes in the middle of an event. `Hall.check` says what must hold."""

import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import httpx
import pytest

from matching.jobs import RETRAIN, SEAT
from privacy.device.client import Client, Unreachable
from privacy.device.stores import MemoryStore
from tests.support.services import ON_SERVICES
from tests.support.stack import PATIENCE, is_alive, wait_for

on_services = pytest.mark.skipif(not ON_SERVICES, reason="Run by `make test-services`.")


def test_the_worker_is_killed_while_it_seats(stack, hall):
    with hall.pausing(SEAT):
        hall.start()
        hall.wait_for_job(SEAT, stage="Paused")
        stack.process.send_signal(signal.SIGSTOP)  # So that no successor hides the gap.
        try:
            hall.kill_workers()
            wait_for(lambda: "No worker is answering" in hall.console())
        finally:
            stack.process.send_signal(signal.SIGCONT)
        wait_for(lambda: "was interrupted" in hall.console())
    hall.publish()
    hall.check(rounds=1)
    assert hall.jobs(SEAT, "attempts") == [[2]]


def test_the_worker_is_killed_while_it_trains(hall):
    hall.play_round()
    with hall.pausing(RETRAIN):
        hall.write()
        hall.run("from matching.rounds import close; close(event.rounds.get())")
        hall.wait_for_job(RETRAIN, stage="Paused")
        hall.kill_workers()
    hall.play_round()
    hall.wait_for_job(RETRAIN, state="done", attempts=2)
    wait_for(lambda: all(state == "done" for [state] in hall.jobs(RETRAIN, "state")))
    hall.check(rounds=2)
    versions = hall.run("event.artifacts.filter(kind='ratings').count()")
    assert versions == len(hall.jobs(RETRAIN, "state"))


def test_the_web_server_is_killed_during_writes(stack, hall):
    hall.play_round()
    with hall.writing(times=6):
        wait_for(lambda: any(guest.said for guest in hall.guests))
        killed = stack.signal("web", signal.SIGKILL)
        wait_for(lambda: not any(map(is_alive, killed)))
        # With no retry: the port stays open, so nobody is refused meanwhile.
        assert httpx.get(f"{stack.url}/admin/login/", timeout=PATIENCE).status_code == 200
    hall.check(rounds=1)


def test_two_organisers_start_and_publish_at_once(hall):
    with closing(hall.sign_in()) as colleague, ThreadPoolExecutor(2) as hands:
        both = [hall.organiser, colleague]
        list(hands.map(hall.start, both))
        list(hands.map(hall.publish, both, [hall.publish_button()] * 2))
    hall.wait_for_tables(1)
    hall.write()
    hall.check(rounds=1)
    assert [len(guest.news("round")) for guest in hall.guests] == [1] * len(hall.guests)


def test_a_task_is_delivered_again_while_it_runs_and_after_it_is_done(hall):
    deliver = """
        from seren.core.jobs.broker import RUN_JOB, app
        for queue in ["rounds", "slow"] * 3:
            app.send_task(RUN_JOB, args=[event.jobs.earliest("pk").pk], queue=queue)
    """
    with hall.pausing(SEAT):
        hall.start()
        hall.wait_for_job(SEAT, stage="Paused")
        hall.run(deliver)
        lease = hall.jobs(SEAT, "lease_until")
        wait_for(lambda: hall.jobs(SEAT, "lease_until") != lease)  # The heartbeat keeps it.
    hall.publish()
    hall.run(deliver)
    hall.play_round()
    hall.check(rounds=2)
    assert hall.jobs(SEAT, "attempts") == [[1], [1]]


@on_services
def test_redis_is_down_and_comes_back_empty(stack, hall):
    pids = stack.pids
    hall.start()
    button = hall.publish_button()
    stack.redis.kill()
    try:
        hall.publish(button=button)
        hall.wait_for_tables(1)
        assert all(guest.client.state()["seat"]["table"] for guest in hall.guests)
        hall.write()
        hall.check(rounds=1)
        hall.start()
    finally:
        stack.redis.start()
    hall.publish()
    hall.check(rounds=2)
    assert stack.pids == pids


@on_services
def test_postgresql_crashes_during_writes_and_seating(stack, hall):
    pids = stack.pids
    hall.play_round()
    with hall.pausing(SEAT):
        hall.start()
        hall.wait_for_job(SEAT, stage="Paused")
        with hall.writing(times=6):
            wait_for(lambda: any(guest.said for guest in hall.guests))
            stack.postgres.kill()
            try:
                with pytest.raises(Unreachable, match="503"):
                    impatient(hall).state()
            finally:
                stack.postgres.start()
    hall.skip_the_lease()
    hall.publish()
    hall.wait_for_tables(2)
    stack.postgres.restart()  # In good order this time, and under idle connections.
    hall.write()
    hall.check(rounds=2)
    assert stack.pids == pids


def test_the_disk_fills_up(disk, hall):
    if not disk.is_mount():
        pytest.skip("Filling a disk needs the right to mount a small one.")
    hall.play_round()
    ada = hall.guests[0]

    def talk_until_refused():
        while True:
            ada.said.append(impatient(hall).say(ada.meetings[0], os.urandom(240).hex()))

    if not ON_SERVICES:  # Or the room that is left in the log would last for a while.
        hall.run("from django.db import connection as c; c.cursor().execute(q); 0", q=EMPTY_LOG)
    with filled(disk) as make_room:
        with pytest.raises(Unreachable, match="503"):
            talk_until_refused()
        with hall.writing():
            assert all(guest.client.state()["seat"]["table"] for guest in hall.guests)
            make_room()
    hall.play_round()
    hall.check(rounds=2)


EMPTY_LOG = "PRAGMA wal_checkpoint(TRUNCATE)"


def impatient(hall):
    """The first guest, on a phone that does not try again."""
    token = hall.guests[0].client.token
    return Client(hall.stack.url, hall.slug, MemoryStore(), token, timeout=PATIENCE, patience=0)


@contextmanager
def filled(disk):
    """Yields a function that makes room again."""
    with (disk / "filler").open("wb", buffering=0) as filler:
        try:
            while free := shutil.disk_usage(disk).free:
                filler.write(bytes(min(free, 2**20)))
            yield lambda: filler.truncate(0)
        finally:
            filler.truncate(0)
