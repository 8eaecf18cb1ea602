"""The graver things that the help desk does to someone's entry."""

from typing import Any, cast

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from seren.core.forms import posted
from seren.core.models import Attendee, Event, User
from seren.organising.pages import Route, go_to, refusals_shown, show
from seren.organising.people import access_person
from seren.organising.person_field import PersonField, identify
from seren.people import erasure, recovery, removal


class MergeForm(forms.Form):
    duplicate = PersonField(label=_("The duplicate entry"), help_text=_("Part of its name."))

    def __init__(self, keep: Attendee, data: Any) -> None:
        super().__init__(data, initial={"duplicate": keep.name})
        field: Any = self.fields["duplicate"]
        field.among = keep.event.attendees.exclude(pk=keep.pk)


def shut_out(request: HttpRequest, person: Attendee) -> None:
    removal.remove(person)
    messages.success(request, _("%s is removed from the event.") % person)


@require_POST
def remove(request: HttpRequest, event: Event, attendee_id: int) -> HttpResponse:
    shut_out(request, get_object_or_404(event.attendees, pk=attendee_id))
    return go_to("person", event, attendee_id)


@require_POST
def reinstate(request: HttpRequest, event: Event, attendee_id: int) -> HttpResponse:
    person = get_object_or_404(event.attendees, pk=attendee_id)
    removal.reinstate(person)
    messages.success(request, _("%s is back, and can check in again.") % person)
    return go_to("person", event, attendee_id)


def erase(request: HttpRequest, event: Event, attendee_id: int) -> HttpResponse:
    person = get_object_or_404(event.attendees, pk=attendee_id)
    if "confirm" not in request.POST:
        return show(request, "person_erase", person=person)
    erasure.erase(person)
    messages.success(request, _("Their data is erased."))
    return go_to("people", event)


@require_POST
def issue_code(request: HttpRequest, event: Event, attendee_id: int) -> HttpResponse:
    """Shown in this response alone: a message would carry the code in a cookie."""
    person = access_person(event, attendee_id)
    code = recovery.issue_recovery_code(person, cast(User, request.user))
    return show(request, "person_code", person=person, code=code)


def merge(request: HttpRequest, event: Event, attendee_id: int) -> HttpResponse:
    keep = access_person(event, attendee_id)
    form = MergeForm(keep, posted(request))
    if not form.is_valid():
        return show(request, "person_merge", keep=keep, form=form)
    duplicate = form.cleaned_data["duplicate"]
    if "confirm" not in request.POST:
        entries = [(_("Stays"), keep), (_("Goes"), duplicate)]
        return show(request, "person_merge", keep=keep, entries=entries, chosen=identify(duplicate))
    with refusals_shown(request):
        recovery.merge(keep, duplicate, cast(User, request.user))
        messages.success(request, _("The two entries are now one."))
    return go_to("person", event, attendee_id)


ROUTES: list[Route] = [
    ("people/<int:attendee_id>/remove/", remove, "person_remove"),
    ("people/<int:attendee_id>/reinstate/", reinstate, "person_reinstate"),
    ("people/<int:attendee_id>/erase/", erase, "person_erase"),
    ("people/<int:attendee_id>/code/", issue_code, "person_code"),
    ("people/<int:attendee_id>/merge/", merge, "person_merge"),
]
