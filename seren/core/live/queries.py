"""What streams ask of the database, on a few threads however many phones there are."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, TypeVar

from django.db import close_old_connections
from django.db.models import QuerySet
from django.utils import timezone
from knox.models import AuthToken

from seren.core.accounts import tokens
from seren.core.errors import Refusal
from seren.core.events.access import admitted, entries_of
from seren.core.live import feed
from seren.core.live.models import Feed, Update
from seren.core.live.wire import event_frame
from seren.core.models import Attendee
from seren.core.prepared import Prepared

Result = TypeVar("Result")

# A phone further behind than this is better off fetching the present state.
LONGEST_REPLAY = 20_000

POLLER = ThreadPoolExecutor(1, "poller")


class Caller(NamedTuple):
    secret: str
    slug: str


class Member(NamedTuple):
    token: AuthToken
    attendee: Attendee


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


def identify(callers: list[Caller]) -> list[Member | Refusal | None]:
    """In two queries. None is for someone who is not signed in."""
    found = tokens.authenticate_all([caller.secret for caller in callers])
    entries = entries_of({token.user_id for token in found if token})

    def member(token: AuthToken, slug: str) -> Member | Refusal:
        try:
            return Member(token, admitted(entries.get((token.user_id, slug))))
        except Refusal as refusal:
            return refusal

    pairs = zip(found, callers, strict=True)
    return [member(token, caller.slug) if token else None for token, caller in pairs]


def admit(callers: list[Caller]) -> list[Ticket | Refusal | None]:
    latest = cache(feed.cursor)

    def ticket(token: AuthToken, attendee: Attendee) -> Ticket:
        event_id = attendee.event_id
        return Ticket(event_id, attendee.pk, token.user_id, token.pk, latest(event_id))

    return [ticket(*each) if isinstance(each, Member) else each for each in identify(callers)]


def updates_after(cursors: dict[int, int]) -> dict[int, Batch]:
    """One query when nothing has happened, and one more for each event in which something has."""
    lasts = dict(_lasts(set(cursors)))
    batches = {}
    for event_id, cursor in cursors.items():
        last = lasts.get(event_id, 0)
        rows = _updates(event_id, max(cursor, last - LONGEST_REPLAY), last) if cursor < last else []
        items = [
            Item(number, kind, recipients, event_frame(number, kind, payload))
            for number, kind, recipients, payload in rows
        ]
        batches[event_id] = Batch(last, items)
    return batches


@Prepared
def _lasts(event_ids: set[int]) -> QuerySet[Feed, tuple[int, int]]:
    return Feed.objects.filter(event_id__in=event_ids).values_list("event_id", "last")


@Prepared
def _updates(event_id: int, after: int, last: int) -> QuerySet[Update, Any]:
    updates = Update.objects.filter(event_id=event_id, number__gt=after, number__lte=last)
    return updates.order_by("number").values_list("number", "kind", "recipients", "payload")


def valid_tokens(token_ids: set[str]) -> set[str]:
    valid = AuthToken.objects.filter(
        pk__in=token_ids, expiry__gt=timezone.now(), user__is_active=True
    )
    return set(valid.values_list("pk", flat=True))
