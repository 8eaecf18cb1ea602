"""All that an organiser learns of the private questions: each mean, and its interval."""

import hashlib
import json
from dataclasses import replace
from datetime import datetime
from functools import partial

from privacy.device.reports import SLIDERS, Report
from privacy.inference.sliders import slider_means
from privacy.models import StoredReport
from privacy.release import Released, release
from privacy.sliders import Question, current_sliders
from seren.core.models import Event


def slider_results(event: Event) -> list[tuple[Question, Released]]:
    """Today's questions, each with {mean, low, high} in its own units once that may be shown.

    A report samples only some of the sliders, so each is gated on those who sampled it.
    """
    current = current_sliders(event)
    asked = dict(event.slider_lists.values_list("version", "questions"))
    reports = list(StoredReport.objects.filter(attendee__event=event, kind=SLIDERS))
    results = []
    for question in current.questions if current else []:
        readings: list[tuple[int, datetime, Report]] = [
            (
                stored.attendee_id,
                stored.updated_at,
                replace(stored.report, slots=(0,), bins=(bin_,)),
            )
            for stored in reports
            for slot, bin_ in zip(stored.slots, stored.bins, strict=True)
            if asked[stored.line][slot] == question
        ]
        released = release(event, _key(question), readings, partial(_summary, question))
        results.append((question, released))
    return results


def _key(question: Question) -> str:
    """The same in every version of the list, so that editing the list opens no second view."""
    identity = [question["label"], float(question["low"]), float(question["high"])]
    return f"slider {hashlib.sha256(json.dumps(identity).encode()).hexdigest()}"


def _summary(question: Question, readings: list[Report]) -> dict[str, float]:
    [found] = slider_means(readings, 1)
    assert found is not None
    half_range = (question["high"] - question["low"]) / 2
    return {
        name: question["low"] + (getattr(found, name) + 1) * half_range
        for name in ("mean", "low", "high")
    }
