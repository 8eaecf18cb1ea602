"""The timetable's sitting that is under way, or else the next."""

from typing import Any

from django.http import HttpRequest
from django.utils import timezone

from matching.models import Round
from matching.presence import check_in_opens, next_sitting
from matching.timetable import describe_timetable
from seren.core.models import Event


def stamp(event: Event) -> dict[str, Any]:
    sitting = next_sitting(event)
    if sitting is None:
        return {}
    published = sitting.rounds.exclude(published_at=None).count()
    due = describe_timetable(event)["next_round"]["starts_at"]
    return {
        "sitting": sitting,
        "settings": (sitting.held, sitting.round_count, sitting.ends_at, sitting.obstacle),
        "under_way": sitting.starts_at <= timezone.now(),
        "published": published,
        "due": due if published < sitting.round_count else None,
        "check_in_opens": check_in_opens(event, sitting),
        "has_draft": sitting.rounds.filter(state=Round.State.DRAFT).exists(),
    }


def context(request: HttpRequest, event: Event) -> dict[str, Any]:
    return stamp(event)
