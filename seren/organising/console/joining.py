"""The join link, whether phones can reach it, and who has come in through it."""

import io
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.db.models import Count
from django.http import HttpRequest, HttpResponse

from matching.models import Presence
from matching.presence import checked_in
from seren.core.events.access import members
from seren.core.models import Event

_LATEST_SHOWN = 8


def link(request: HttpRequest, event: Event) -> dict[str, Any]:
    return {"roster_only": event.access == Event.Access.ROSTER}


def qr_code(request: HttpRequest, event: Event) -> HttpResponse:
    image = io.BytesIO()
    segno.make_qr(event.join_url, error="m").save(image, kind="svg", scale=12, light="white")
    return HttpResponse(image.getvalue(), content_type="image/svg+xml")


def reach(request: HttpRequest) -> dict[str, Any]:
    """Signs that phones cannot open the links. On the server itself, localhost is no such sign."""
    public, used = urlsplit(settings.PUBLIC_URL), urlsplit(request.build_absolute_uri("/"))
    elsewhere = used.netloc != public.netloc and not _is_local(used.hostname)
    return {
        "public_url": settings.PUBLIC_URL,
        "only_local": _is_local(public.hostname),
        "reached_at": f"{used.scheme}://{used.netloc}" if elsewhere else None,
    }


def head_count(event: Event) -> tuple[int, list[tuple[str, int]]]:
    states = checked_in(event).values_list("state").annotate(Count("pk")).order_by("state")
    return members(event).count(), list(states)


def present(request: HttpRequest, event: Event) -> dict[str, Any]:
    joined, states = head_count(event)
    counts = dict(states)
    latest = checked_in(event).filter(state=Presence.State.HERE).order_by("-confirmed_at")
    return {
        "joined": joined,
        "here": counts.pop(Presence.State.HERE, 0),
        "others": [(Presence.State(state).label, count) for state, count in counts.items()],
        "latest": latest.values_list("attendee", "attendee__name")[:_LATEST_SHOWN],
    }


def _is_local(host: str | None) -> bool:
    try:
        address = ip_address(host or "")
    except ValueError:
        return f".{host}".endswith(".localhost")
    return address.is_loopback or address.is_unspecified
