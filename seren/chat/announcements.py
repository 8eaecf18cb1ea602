"""The organiser's messages to everyone."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from seren.chat.models import Announcement
from seren.chat.texts import checked_text
from seren.core.errors import Conflict
from seren.core.events.access import lock_event
from seren.core.live.feed import News, broadcast
from seren.core.models import Event
from seren.core.prepared import Prepared


@transaction.atomic
def announce(event: Event, text: str, after: int = 0) -> Announcement:
    """`after` is the id of the newest one that the sender had seen, so a retry shows as one."""
    text = checked_text(text)
    lock_event(event.pk)
    if event.announcements.filter(pk__gt=after, text=text).exists():
        raise Conflict("already_sent", _("That announcement has already been sent."))
    announcement = event.announcements.create(text=text)
    broadcast(event.pk, [News("announcement", describe_announcement(announcement), None)])
    return announcement


def announcements_of(event: Event) -> QuerySet[Announcement]:
    """Newest first."""
    return event.announcements.order_by("-pk")


def latest_announcement(event: Event) -> Announcement | None:
    return _latest.first(event.pk)


@Prepared
def _latest(event_id: int) -> QuerySet[Announcement]:
    return Announcement.objects.filter(event=event_id).order_by("-pk")[:1]


def describe_announcement(announcement: Announcement) -> dict[str, Any]:
    return {"id": announcement.pk, "text": announcement.text, "sent_at": announcement.sent_at}
