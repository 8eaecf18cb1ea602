"""What streams ask of the database, on a few threads however many phones there are."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from django.db import close_old_connections
from django.utils import timezone
from knox.models import AuthToken

from seren.core.accounts import tokens
from seren.core.events.access import access_attendee
from seren.core.live import feed
from seren.core.live.models import Feed, Update
from seren.core.live.wire import event_frame

Result = TypeVar("Result")

# A phone further behind than this is better off fetching the present state.
LONGEST_REPLAY = 20_000

# Apart, so that a hall that is connecting delays nobody's news.
ADMISSIONS = ThreadPoolExecutor(2, "admission")
POLLER = ThreadPoolExecutor(1, "poller")


@dataclass(frozen=True)
class Ticket:
    """Who has been let in to a stream."""

    event_id: int
    attendee_id: int
    user_id: int
    token_id: str
    latest: int


class Item(NamedTuple):
    number: int
    kind: str
    recipients: list[int] | None
    frame: bytes


class Batch(NamedTuple):
    """An event's updates up to `last`. Those before the first item may have been deleted."""

    last: int
    items: list[Item]


async def ask(threads: ThreadPoolExecutor, query: Callable[..., Result], *arguments: Any) -> Result:
    def on_a_sound_connection() -> Result:
        close_old_connections()
        return query(*arguments)

    return await asyncio.get_running_loop().run_in_executor(threads, on_a_sound_connection)


def admit(secret: str, slug: str) -> Ticket | None:
    token = tokens.authenticate(secret) if secret else None
    if token is None:
        return None
    attendee = access_attendee(token.user, slug)
    latest = feed.cursor(attendee.event_id)
    return Ticket(attendee.event_id, attendee.pk, token.user.pk, token.pk, latest)


def updates_after(cursors: dict[int, int]) -> dict[int, Batch]:
    """One query when nothing has happened, and one more for each event in which something has."""
    lasts = dict(Feed.objects.filter(event_id__in=cursors).values_list("event_id", "last"))
    batches = {}
    for event_id, cursor in cursors.items():
        last = lasts.get(event_id, 0)
        rows = Update.objects.filter(
            event_id=event_id, number__gt=max(cursor, last - LONGEST_REPLAY), number__lte=last
        ).order_by("number")
        fields = rows.values_list("number", "kind", "recipients", "payload")
        items = [
            Item(number, kind, recipients, event_frame(number, kind, payload))
            for number, kind, recipients, payload in (fields if cursor < last else [])
        ]
        batches[event_id] = Batch(last, items)
    return batches


def valid_tokens(token_ids: set[str]) -> set[str]:
    valid = AuthToken.objects.filter(
        pk__in=token_ids, expiry__gt=timezone.now(), user__is_active=True
    )
    return set(valid.values_list("pk", flat=True))
