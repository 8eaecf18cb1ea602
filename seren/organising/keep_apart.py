"""Pairs that the organiser keeps apart. Attendees' own blocks never appear here."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from matching.preferences import keep_apart, kept_apart
from seren.core.events.access import members
from seren.core.forms import posted
from seren.core.models import Attendee, Event
from seren.organising.pages import Route, go_to, paginate, refusals_shown, show
from seren.organising.person_field import PersonField

_PAIRS_A_PAGE = 50


class PairForm(forms.Form):
    first = PersonField(label=_("Keep"), help_text=_("Part of a name is enough."))
    second = PersonField(label=_("Apart from"))

    def __init__(self, event: Event, data: Any) -> None:
        super().__init__(data)
        field: Any
        for field in self.fields.values():
            field.among = members(event)


def pairs(request: HttpRequest, event: Event) -> HttpResponse:
    form = PairForm(event, posted(request))
    if form.is_valid():
        with refusals_shown(request, form):
            part(request, **form.cleaned_data)
            return go_to("keep_apart", event)
    listed = kept_apart(event.pk).select_related("owner", "other").order_by("-pk")
    return show(request, "keep_apart", form=form, paged=paginate(request, listed, _PAIRS_A_PAGE))


def part(request: HttpRequest, first: Attendee, second: Attendee) -> None:
    keep_apart(first, second)
    done = _(
        "%(first)s and %(second)s will not be seated together. "
        "If they share a table right now, move one of them."
    )
    messages.success(request, done % {"first": first, "second": second})


@require_POST
def forget(request: HttpRequest, event: Event, owner_id: int, other_id: int) -> HttpResponse:
    # By its people: gaps between row ids would count the blocks, which share the table.
    get_object_or_404(kept_apart(event.pk), owner=owner_id, other=other_id).delete()
    return go_to("keep_apart", event)


ROUTES: list[Route] = [
    ("people/keep-apart/", pairs, "keep_apart"),
    ("people/keep-apart/<int:owner_id>/<int:other_id>/remove/", forget, "keep_apart_remove"),
]
