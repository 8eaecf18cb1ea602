"""Deleting a whole event."""

from django.db import transaction

from seren.core.events.access import lock_event
from seren.core.models import Attendee, Event, User


@transaction.atomic
def delete_event(event: Event) -> None:
    """The accounts of those who joined no other event go with it."""
    lock_event(event.pk)
    elsewhere = Attendee.objects.exclude(event=event).filter(user__isnull=False).values("user")
    User.objects.filter(is_staff=False, attendee__event=event).exclude(pk__in=elsewhere).delete()
    event.delete()
