"""Deleting a whole event, or everyone at it, without holding up other events."""

from time import sleep

from django.db import connection, transaction

from seren.core.events.access import lock_event
from seren.core.models import Attendee, Event, Job, User

PEOPLE_A_STEP = 300
# SQLite has one writer, and those who wait for it look again every 100 ms.
PAUSE_SECONDS = 0.11


def delete_event(event: Event) -> None:
    stop_jobs(event)
    delete_attendees(event)
    with transaction.atomic():
        lock_event(event.pk)
        delete_attendees(event)  # Whoever has joined since.
        event.delete()


def stop_jobs(event: Event) -> None:
    """Call it before taking the event's lock: a job that saves locks its own row first."""
    event.jobs.filter(state=Job.State.RUNNING).delete()


def delete_attendees(event: Event) -> None:
    """In short transactions. The accounts of those who joined no other event go with them."""
    while _delete_some(event) == PEOPLE_A_STEP:
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            sleep(PAUSE_SECONDS)


@transaction.atomic
def _delete_some(event: Event) -> int:
    lock_event(event.pk)
    accounts = dict(event.attendees.values_list("pk", "user")[:PEOPLE_A_STEP])
    Attendee.objects.filter(pk__in=accounts).only("pk").delete()
    User.objects.filter(pk__in=accounts.values(), is_staff=False, attendee=None).only("pk").delete()
    return len(accounts)
