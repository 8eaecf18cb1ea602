"""The round that is running: its countdown, and how many have answered."""

from typing import Any

from django.http import HttpRequest
from django.utils import timezone

from matching.jobs import REPAIR
from matching.models import Rating, Round
from matching.reseating import last_published_round
from seren.core.models import Event
from seren.insights.community_map.maps import why_not_bridged
from seren.organising.console.work import unfinished_work


def stamp(event: Event) -> dict[str, Any]:
    round_ = last_published_round(event.pk)
    if round_ is None:
        return {}
    is_live = round_.state == Round.State.PUBLISHED
    return {
        "round": round_,
        "is_live": is_live,
        "ends_at": round_.ends_at,
        "seated": round_.seats.exclude(table=None).count(),
        "answers": Rating.objects.filter(seat__round=round_).count(),
        "repair": unfinished_work(REPAIR, round_.pk) if is_live else None,
    }


def context(request: HttpRequest, event: Event) -> dict[str, Any]:
    shown = stamp(event)
    unbridged = why_not_bridged(shown["round"]) if shown.get("is_live") else ""
    return {**shown, "unbridged": unbridged, "now": timezone.now()}
