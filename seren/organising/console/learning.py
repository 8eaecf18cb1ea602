"""The rating model's versions. Their errors are aggregates of ratings, and are gated as such."""

from itertools import compress
from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.http import HttpRequest

from matching.engine.learning.history import is_held_out
from matching.jobs import RETRAIN
from matching.models import Rating
from matching.ratings import RATING_MODEL
from privacy.release import Released, release
from seren.core.models import Artifact, Event
from seren.organising.console.work import Work, unfinished_work

_KEY = "rating model errors"
_VERSIONS_SHOWN = 6


def stamp(event: Event) -> object:
    return _versions(event).count(), _trouble(event)


def context(request: HttpRequest, event: Event) -> dict[str, Any]:
    versions = _versions(event).defer("arrays", "settings").order_by("-version")
    newest = versions.first()
    if newest is None:
        return {"work": _trouble(event)}
    released = _released_errors(event, newest)
    return {
        "work": _trouble(event),
        "newest": newest,
        "measured": (released.value or [])[::-1][:_VERSIONS_SHOWN],
        "note": released.note,
    }


def _versions(event: Event) -> QuerySet[Artifact]:
    return event.artifacts.filter(kind=RATING_MODEL)


def _trouble(event: Event) -> Work | None:
    work = unfinished_work(RETRAIN, event.pk)
    return work if work and work.in_trouble else None


def _released_errors(event: Event, newest: Artifact) -> Released:
    """Versions in between stay hidden for good: two of them may differ by a single rating."""
    so_far = release(event, _KEY, [], list)
    shown = so_far.value or []
    if newest.error is None or (shown and shown[-1]["version"] == newest.version):
        return so_far
    ratings = Rating.objects.filter(
        seat__round__event=event, value__isnull=False, updated_at__lte=newest.created_at
    )
    # The error is a mean over the held-out ratings alone, so only their authors count.
    rows = list(ratings.values_list("seat", "seat__attendee", "updated_at"))
    held_out = is_held_out(np.array([seat for seat, _who, _when in rows], np.int64))
    raters = [(who, when, None) for _seat, who, when in compress(rows, held_out)]
    entry = {"version": newest.version, "error": newest.error, "promoted": newest.promoted}
    return release(event, _KEY, raters, lambda _: [*shown, entry])
