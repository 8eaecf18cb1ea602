"""The console's buttons. Each names its round, so a stale page cannot act on a newer one."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from matching import rounds, timetable
from matching.models import Round
from seren.core.errors import NotFound, Refusal
from seren.core.jobs import outbox
from seren.core.models import Event
from seren.organising.console.upcoming import StartForm
from seren.organising.pages import Route, View, go_to, refusals_shown

_EXTRA_MINUTES = forms.IntegerField(min_value=1, max_value=60)
_SEEN_END = forms.DateTimeField(required=False)


def button(act: Callable[..., None]) -> View:
    """A view that acts, shows any refusal, and returns to the console."""

    @require_POST
    def view(request: HttpRequest, event: Event, **arguments: Any) -> HttpResponse:
        with refusals_shown(request):
            act(request, event, **arguments)
        return go_to("console", event)

    return view


@button
def start(request: HttpRequest, event: Event) -> None:
    form = StartForm(request.POST)
    if not form.is_valid():
        faults = (f"{field.label}: {error}" for field in form for error in field.errors)
        raise Refusal("invalid", " ".join(faults))
    rounds.start_round(event, **form.cleaned_data)


@button
def publish(request: HttpRequest, event: Event, round_id: int) -> None:
    rounds.publish(_round(event, round_id))


@button
def discard(request: HttpRequest, event: Event, round_id: int) -> None:
    rounds.discard(_round(event, round_id))


@button
def extend(request: HttpRequest, event: Event, round_id: int) -> None:
    minutes = _EXTRA_MINUTES.clean(request.POST.get("minutes"))
    rounds.extend(_round(event, round_id), minutes, _SEEN_END.clean(request.POST.get("ends_at")))


@button
def close(request: HttpRequest, event: Event, round_id: int) -> None:
    timetable.close_round(_round(event, round_id))


@button
def end_sitting(request: HttpRequest, event: Event) -> None:
    timetable.end_sitting_early(event)


@button
def retry(request: HttpRequest, event: Event, job_id: int) -> None:
    outbox.retry(get_object_or_404(event.jobs, pk=job_id))


def _round(event: Event, round_id: int) -> Round:
    round_ = event.rounds.filter(pk=round_id).first()
    if round_ is None:
        raise NotFound("discarded", _("This draft has been discarded."))
    return round_


ROUTES: list[Route] = [
    ("rounds/start/", start, "start"),
    ("rounds/<int:round_id>/publish/", publish, "publish"),
    ("rounds/<int:round_id>/discard/", discard, "discard"),
    ("rounds/<int:round_id>/extend/", extend, "extend"),
    ("rounds/<int:round_id>/close/", close, "close"),
    ("sitting/end/", end_sitting, "end_sitting"),
    ("jobs/<int:job_id>/retry/", retry, "retry"),
]
