"""The one gate for aggregates of private data: ratings, ticks, answers and reports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from django.db import transaction
from django.utils.translation import gettext as _

from privacy.audit.cells import CROWD
from privacy.models import Release
from seren.core.events.access import lock_event
from seren.core.models import Event

__all__ = ["CROWD", "Released", "release"]

T = TypeVar("T")


@dataclass(frozen=True)
class Released:
    value: Any
    """None while it is withheld."""
    people: int
    note: str = ""
    """Why it is withheld, or why it may be behind."""


def release(
    event: Event,
    key: str,
    contributions: Sequence[tuple[int, datetime, T]],
    summarise: Callable[[list[T]], Any],
) -> Released:
    """Summarise (attendee id, when it last changed, value) rows into JSON, if that is safe.

    The summary is stored, and served again until CROWD people have added or changed something.
    Watching it therefore never isolates one person's answer, edit or erasure.
    """
    with transaction.atomic():
        lock_event(event.pk)
        last = Release.objects.filter(event=event, key=key).first()
        changed = {
            who for who, when, _value in contributions if not last or when > last.covers_until
        }
        if len(changed) >= CROWD:
            last = last or Release(event=event, key=key)
            last.value = summarise([value for _who, _when, value in contributions])
            last.people = len({who for who, _when, _value in contributions})
            last.covers_until = max(when for _who, when, _value in contributions)
            last.save()
    if last is None:
        return Released(None, 0, _("Withheld until at least %d people have contributed.") % CROWD)
    return Released(last.value, last.people, _("Updated once %d more people contribute.") % CROWD)
