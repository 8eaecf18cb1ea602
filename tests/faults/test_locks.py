"""On PostgreSQL, writers run side by side, and must never deadlock."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection, transaction

from matching import rounds
from matching.meetings import meetings_of
from matching.models import Presence, Rating
from matching.presence import set_presence
from matching.ratings import rate
from seren.core.events.access import lock_event
from seren.core.events.deleting import delete_event
from seren.core.jobs.running import take
from seren.core.live.feed import News, broadcast
from seren.core.models import Event, Job
from seren.people.erasure import erase
from tests.support.factories import make_attendees, make_event, run_round, table_mates
from tests.support.stack import wait_for

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has only one writer."),
]


def rate_and_tick(attendee, mates):
    try:
        rate(attendee, meetings_of(attendee).get(), 5, [mate.pk for mate in mates])
    finally:
        connection.close()


def someone_waits_for_a_lock():
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted")
        return cursor.fetchone()


@pytest.mark.parametrize(
    "change",
    [
        lambda round_, mate: rounds.close(round_),
        lambda round_, mate: erase(mate),
        lambda round_, mate: set_presence(mate, Presence.State.AWAY),
    ],
    ids=["close", "erase", "leave"],
)
def test_a_rating_that_arrives_in_the_middle_of_a_change_waits_its_turn(change):
    event = make_event()
    ada, *_ = make_attendees(event, 4)
    round_ = run_round(event)
    ben, cy, _ = table_mates(ada, round_)
    rate(ben, meetings_of(ben).get(), 4, [ada.pk])

    with ThreadPoolExecutor(1) as thread:
        with transaction.atomic():
            lock_event(event.pk)
            broadcast(event.pk, [News("round", {}, None)])
            rating = thread.submit(rate_and_tick, ada, [ben])
            wait_for(someone_waits_for_a_lock)
            change(round_, cy)
        rating.result()
    assert Rating.objects.get(seat__attendee=ada).value == 5


def test_ratings_at_different_tables_do_not_wait_for_each_other():
    event = make_event()
    ada, *others = make_attendees(event, 4)
    round_ = run_round(event, table_size=2)
    [ben] = table_mates(ada, round_)
    cy = next(person for person in others if person != ben)
    rate(ben, meetings_of(ben).get(), 4)

    with ThreadPoolExecutor(1) as thread, transaction.atomic():
        rate(ada, meetings_of(ada).get(), 3)
        thread.submit(rate_and_tick, cy, []).result(timeout=30)
    assert Rating.objects.count() == 3


def test_deleting_an_event_waits_for_a_job_that_is_saving_its_work():
    event = make_event()
    job = event.jobs.create(task="any", subject=event.pk, queue=Job.Queue.SLOW)

    def delete():
        try:
            delete_event(event)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as thread:
        with take(job.pk, timedelta(minutes=1)).commit():
            deletion = thread.submit(delete)
            wait_for(someone_waits_for_a_lock)
            lock_event(job.event_id)
        deletion.result()
    assert not Event.objects.exists()
