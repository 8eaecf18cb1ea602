"""Announcements to every phone."""

from typing import Any

from django.http import HttpRequest

from seren.chat.announcements import announce, announcements_of
from seren.chat.models import LONGEST_TEXT
from seren.core.events.access import require_open
from seren.core.models import Event
from seren.organising.console.actions import button
from seren.organising.pages import Route, last_seen

_LATEST_SHOWN = 3


def stamp(event: Event) -> object:
    return event.announcements.count(), event.has_ended


def context(request: HttpRequest, event: Event) -> dict[str, Any]:
    return {"latest": list(announcements_of(event)[:_LATEST_SHOWN]), "longest": LONGEST_TEXT}


@button
def send(request: HttpRequest, event: Event) -> None:
    require_open(event)
    # A browser counts a line break as one character, and sends it as two.
    text = request.POST.get("text", "").replace("\r\n", "\n")
    announce(event, text, after=last_seen(request))


ROUTES: list[Route] = [("announce/", send, "announce")]
