"""The organiser's choices, and the one gate through which a member's messages leave."""

import io
import json
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import QuerySet, Sum
from django.utils.translation import gettext as _

from seren.core.errors import Conflict, NotAllowed
from seren.core.events.access import lock_event
from seren.core.formats.topic_trees import Leaf
from seren.core.models import Event
from seren.federation.letters import Letter
from seren.federation.models import Run, SendingBudget, Sent

RECORD_BYTES = 512 * 2**20
"""Once an event's sent messages take up this much, it stops sending, and forgets none."""
_ROW_BYTES = 1024

StoredLedger = dict[str, Any] | None


@transaction.atomic
def switch(event: Event, *, on: bool) -> None:
    lock_event(event.pk)
    event.federates = on
    event.save(update_fields=["federates"])
    if not on:
        SendingBudget.objects.filter(event=event).update(allows_no_noise=False)


@transaction.atomic
def allow_no_noise(event: Event, *, allowed: bool) -> None:
    lock_event(event.pk)
    SendingBudget.objects.update_or_create(event=event, defaults={"allows_no_noise": allowed})


def budget_of(event: Event) -> SendingBudget:
    return SendingBudget.objects.filter(event=event).first() or SendingBudget(event=event)


def tree_of(event: Event) -> list[Leaf]:
    return list(event.topics.exclude(position=None).values_list("area", "name"))


def require_permission(event: Event, *, private: bool) -> None:
    """Asks the database, since the organiser may have changed their mind."""
    if Event.objects.filter(pk=event.pk).exclude(erased_at=None).exists():
        raise NotAllowed(
            "erased", _("This event's data has been erased, so it joins no more runs.")
        )
    if not Event.objects.filter(pk=event.pk, federates=True).exists():
        raise NotAllowed(
            "switched_off",
            _("Federation is off for this event. Its organiser turns it on, under Insights."),
        )
    if not private and not budget_of(event).allows_no_noise:
        raise NotAllowed(
            "needs_noise",
            _("This event's organiser has not allowed sending without noise, under Insights."),
        )


@transaction.atomic
def record(
    run: Run, number: int, letter: Letter, before: StoredLedger, after: StoredLedger
) -> None:
    """Store a message and the ledger that paid for it. It may be sent only if this returns."""
    lock_event(run.event_id)
    require_permission(run.event, private=run.private)
    budget = budget_of(run.event)
    if after != before:
        if budget.ledger != before:
            raise Conflict(
                "joined_twice",
                _("Another `seren federate` is spending this event's budget, so this one stops."),
            )
        budget.ledger = after
        budget.save()
    # Without this letter's size, or leaving would tell something of a letter that was not paid for.
    if stored_bytes(run.event) >= RECORD_BYTES:
        raise Conflict(
            "record_full",
            _("The record of sent messages is full. The organiser can delete it, under Insights."),
        )
    arrays = io.BytesIO()
    np.savez(arrays, allow_pickle=False, **letter.arrays)
    run.sent.create(
        round=number,
        kind=letter.kind,
        facts=letter.facts,
        arrays=arrays.getvalue(),
        numbers=sum(array.size for array in letter.arrays.values()),
        size=_ROW_BYTES + arrays.tell() + len(json.dumps(letter.facts)),
        spent=budget.ledger["spent"] if budget.ledger else 0,
    )


def sent_by(event: Event) -> QuerySet[Sent]:
    return Sent.objects.filter(run__event=event)


def stored_bytes(event: Event) -> int:
    return sent_by(event).aggregate(total=Sum("size", default=0))["total"]


def arrays_of(sent: Sent) -> dict[str, np.ndarray]:
    return dict(np.load(io.BytesIO(sent.arrays), allow_pickle=False))


def delete_record(event: Event) -> None:
    """The ledger stays: what was sent cannot be called back."""
    sent_by(event).delete()
