"""The big screen. It needs no sign-in, only the key in its link.

The key stands after the #, which browsers never send. The page's script passes it in a header, so
it reaches no proxy's log, no referrer and no cache.
"""

import secrets
from http import HTTPStatus

import segno
from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from matching.reseating import live_round
from matching.timetable import describe_timetable
from seren.core.models import Event
from seren.organising.display.names import public_seating

_NAMES_A_PAGE = (24, 54, 100)
"""Each has a grid in projector.css. The first that needs few enough pages is used."""
_FEW_PAGES = 12


def projector_link(event: Event) -> str | None:
    page = reverse("projector", args=[event.pk])
    return f"{settings.PUBLIC_URL}{page}#{event.projector_key}" if event.projector_key else None


def open_link(event: Event) -> None:
    """A link that exists is kept, so that a second press does not blank the screen."""
    closed = Event.objects.filter(pk=event.pk, projector_key="", erased_at=None)
    closed.update(projector_key=secrets.token_urlsafe(32))


def revoke_link(event: Event) -> None:
    Event.objects.filter(pk=event.pk).update(projector_key="")


@require_safe
@never_cache
def page(request: HttpRequest, event_id: int) -> HttpResponse:
    """An empty frame, the same for every event."""
    response = render(request, "organising/projector.html")
    response["Referrer-Policy"] = "no-referrer"
    return response


@require_safe
@never_cache
def screen(request: HttpRequest, event_id: int) -> HttpResponse:
    event = Event.objects.filter(pk=event_id).exclude(projector_key="").first()
    key = request.headers.get("Authorization", "").removeprefix("Bearer ")
    if event is None or not constant_time_compare(key, event.projector_key):
        return HttpResponse(status=HTTPStatus.NOT_FOUND)
    round_ = live_round(event.pk)
    entries = public_seating(round_) if round_ else []
    roomy = (size for size in _NAMES_A_PAGE if len(entries) <= size * _FEW_PAGES)
    names = Paginator(entries, next(roomy, _NAMES_A_PAGE[-1]))
    context = {
        "event": event,
        "round": round_,
        "names": names.get_page(request.GET.get("page")),
        "qr_code": segno.make_qr(event.join_url, error="m").svg_data_uri(light="white"),
        "next_tables": describe_timetable(event)["next_round"]["starts_at"],
        "now": timezone.now(),
    }
    with timezone.override(event.zone):
        return render(request, "organising/parts/screen.html", context)


urlpatterns = [
    path("<int:event_id>/", page, name="projector"),
    path("<int:event_id>/screen/", screen),
]
