"""The console's panels, in order. Each has a template, templates/organising/panels/NAME.html."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest

from seren.core.models import Event
from seren.organising.console import (
    announcing,
    complaints,
    current,
    joining,
    learning,
    retention,
    seating,
    sitting,
    upcoming,
)


@dataclass(frozen=True)
class Panel:
    name: str
    stamp: Callable[[Event], object]
    """Asked at every poll, so keep it cheap. The panel is drawn again when its repr changes."""
    context: Callable[[HttpRequest, Event], dict[str, Any]]
    aside: bool = False


PANELS = [
    Panel("complaints", complaints.stamp, complaints.context),
    Panel("retention", retention.reminder, retention.context),
    Panel("current", current.stamp, current.context),
    Panel("sitting", sitting.stamp, sitting.context),
    Panel("upcoming", upcoming.stamp, upcoming.context),
    Panel("seating", seating.stamp, seating.context),
    Panel("present", joining.head_count, joining.present, aside=True),
    Panel("join", lambda event: event.join_url, joining.link, aside=True),
    Panel("announcements", announcing.stamp, announcing.context, aside=True),
    Panel("learning", learning.stamp, learning.context, aside=True),
]
