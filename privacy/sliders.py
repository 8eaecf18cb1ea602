"""An event's private numeric questions."""

from collections.abc import Sequence
from typing import Any, TypedDict

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from privacy.models import SliderList
from seren.core.errors import Refusal
from seren.core.events.access import lock_event
from seren.core.models import Event
from seren.core.prepared import Prepared

MAX_SLIDERS = 8


class Question(TypedDict):
    label: str
    low: float
    high: float


@transaction.atomic
def save_sliders(event: Event, questions: Sequence[Question]) -> None:
    """Any change makes a new version, so that earlier reports keep their meaning."""
    if len(questions) > MAX_SLIDERS:
        raise Refusal("too_many_sliders", _("Ask at most %d private questions.") % MAX_SLIDERS)
    for question in questions:
        if not question["low"] < question["high"]:
            message = _("“%s” needs a lowest answer that is below its highest.") % question["label"]
            raise Refusal("empty_range", message)
    lock_event(event.pk)
    current = current_sliders(event)
    if list(questions) != (current.questions if current else []):
        version = current.version + 1 if current else 1
        event.slider_lists.create(version=version, questions=list(questions))


def current_sliders(event: Event) -> SliderList | None:
    return _latest.first(event.pk)


@Prepared
def _latest(event_id: int) -> QuerySet[SliderList]:
    return SliderList.objects.filter(event=event_id).order_by("-version")[:1]


def describe_sliders(event: Event) -> dict[str, Any] | None:
    current = current_sliders(event)
    if current is None or not current.questions:
        return None
    return {"version": current.version, "questions": current.questions}
