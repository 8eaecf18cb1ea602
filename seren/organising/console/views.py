"""The console page, and the poll that redraws only the panels that have changed."""

import hashlib
from collections.abc import Collection
from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from seren.core.models import Event
from seren.organising.console import actions, announcing, complaints, joining, moving
from seren.organising.console.panels import PANELS
from seren.organising.pages import Route, show


def console(request: HttpRequest, event: Event) -> HttpResponse:
    return show(request, "console", panels=_draw(request, event), **joining.reach(request))


def poll(request: HttpRequest, event: Event) -> HttpResponse:
    if panels := _draw(request, event, seen=request.GET.getlist("seen")):
        return show(request, "parts/changed_panels", panels=panels)
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


def _draw(request: HttpRequest, event: Event, seen: Collection[str] = ()) -> list[dict[str, Any]]:
    drawn = []
    for panel in PANELS:
        # Stamped before it is drawn: a change in between then costs a redraw, and is not missed.
        state = repr((panel.name, panel.stamp(event)))
        stamp = hashlib.blake2s(state.encode(), digest_size=6).hexdigest()
        if stamp not in seen:
            context = {"event": event, **panel.context(request, event)}
            html = render_to_string(f"organising/panels/{panel.name}.html", context, request)
            drawn.append({"name": panel.name, "aside": panel.aside, "stamp": stamp, "html": html})
    return drawn


ROUTES: list[Route] = [
    ("console/", console, "console"),
    ("console/poll/", poll, "poll"),
    ("console/qr.svg", joining.qr_code, "qr_code"),
    *actions.ROUTES,
    *moving.ROUTES,
    *announcing.ROUTES,
    *complaints.ROUTES,
]
