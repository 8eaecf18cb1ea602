"""Tasks for testing the job runner. Each leaves its mark in the event's name."""

import time

from django.conf import settings
from django.db.models import F, Value
from django.db.models.functions import Concat

from seren.core.errors import Conflict
from seren.core.models import Event


def mark(event_id, claim):
    with claim.commit():
        Event.objects.filter(pk=event_id).update(name=Concat(F("name"), Value("!")))


def mark_when_released(event_id, claim):
    claim.progress(0.5, "Waiting")
    while not (settings.DATA_DIR / f"release-{event_id}").exists():
        time.sleep(0.02)
    mark(event_id, claim)


def crash(event_id, claim):
    raise ValueError(Event.objects.get(pk=event_id).name)


def refuse(event_id, claim):
    raise Conflict("nobody_here", "Nobody is here.")
