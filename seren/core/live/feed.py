"""Tell an event's phones what has changed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from seren.core.bulk import insert_columns
from seren.core.live import doorbell
from seren.core.live.models import Feed, Update
from seren.core.prepared import Prepared, execute

# Delivered like any other news, and then ends its recipients' streams.
SIGNED_OUT = "signed_out"
_to_json = DjangoJSONEncoder().encode
_ADVANCE = """
    INSERT INTO core_feed (event_id, "last") VALUES (%s, %s)
    ON CONFLICT (event_id) DO UPDATE SET "last" = core_feed."last" + excluded."last"
"""


@dataclass(frozen=True)
class News:
    kind: str
    payload: Any
    recipients: list[int] | None  # Attendee ids; None is everyone.


def broadcast(event_id: int, news: Iterable[News]) -> None:
    """Store news in the caller's transaction. Call it late: it locks the feed until the commit."""
    items = [item for item in news if item.recipients != []]
    if not items:
        return
    with transaction.atomic(savepoint=False):
        execute(_ADVANCE, event_id, len(items))
        last = cursor(event_id)
        columns: dict[str, Sequence[Any]] = {
            "number": range(last - len(items) + 1, last + 1),
            "kind": [item.kind for item in items],
            "recipients": [item.recipients and _to_json(item.recipients) for item in items],
            "payload": [_to_json(item.payload) for item in items],
        }
        insert_columns(Update, columns, event=event_id, created_at=timezone.now())
        transaction.on_commit(doorbell.ring)


def cursor(event_id: int) -> int:
    """The number of the latest update. Read it before the state that a stream is to continue."""
    return _last.first(event_id) or 0


@Prepared
def _last(event_id: int) -> QuerySet[Feed, int]:
    return Feed.objects.filter(event_id=event_id).values_list("last", flat=True)


def forget(event_id: int) -> None:
    """Delete the stored updates. A phone that has not had them all is told to reset."""
    Update.objects.filter(event_id=event_id).delete()
