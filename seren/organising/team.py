"""The Organisers tab: who else may run this event."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from seren.core.events.access import lock_event
from seren.core.models import Event, User
from seren.organising.accounts import NewOrganiserForm
from seren.organising.pages import Route, go_to, show


class ColleagueForm(forms.Form):
    colleague = forms.ModelChoiceField(
        User.objects.filter(is_staff=True, is_active=True),
        label=_("Their username"),
        to_field_name="username",
        widget=forms.TextInput({"autocapitalize": "none"}),
        error_messages={"invalid_choice": _("No organiser has that username.")},
    )


def team(request: HttpRequest, event: Event) -> HttpResponse:
    existing = ColleagueForm(request.POST if "colleague" in request.POST else None)
    new = NewOrganiserForm(request.POST if "username" in request.POST else None)
    if existing.is_valid() or new.is_valid():
        colleague = existing.cleaned_data["colleague"] if existing.is_valid() else new.save()
        event.organisers.add(colleague)
        messages.success(request, _("%s can now run this event.") % colleague.username)
        return go_to("team", event)
    organisers = event.organisers.order_by("username")
    return show(request, "team", organisers=organisers, existing=existing, new=new)


@require_POST
@transaction.atomic
def remove(request: HttpRequest, event: Event, user_id: int) -> HttpResponse:
    lock_event(event.pk)
    organiser = get_object_or_404(event.organisers, pk=user_id)
    if not event.organisers.filter(is_active=True).exclude(pk=user_id).exists():
        messages.error(request, _("An event needs at least one organiser."))
        return go_to("team", event)
    event.organisers.remove(organiser)
    messages.success(request, _("%s no longer runs this event.") % organiser.username)
    return redirect("admin:index") if organiser == request.user else go_to("team", event)


ROUTES: list[Route] = [
    ("organisers/", team, "team"),
    ("organisers/<int:user_id>/remove/", remove, "team_remove"),
]
