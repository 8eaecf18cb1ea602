"""The Timetable tab: sittings whose rounds run by the clock."""

from collections.abc import Callable
from datetime import datetime

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from matching.models import Sitting
from matching.timetable import cancel_sitting, save_sitting
from seren.core.events.access import lock_event
from seren.core.forms import posted
from seren.core.models import Event
from seren.organising.fields import LocalTimeField
from seren.organising.pages import Route, View, go_to, refusals_shown, show


class SittingForm(forms.ModelForm):
    starts_at = LocalTimeField(label=_("First tables at"))

    class Meta:
        model = Sitting
        fields = (
            *("starts_at", "round_count", "table_size"),
            *("minutes", "walking_minutes", "format", "held"),
        )
        labels = {"minutes": _("Length (min)"), "walking_minutes": _("Walking (min)")}

    def clean_starts_at(self) -> datetime:
        starts_at: datetime = self.cleaned_data["starts_at"]
        if not 2000 < starts_at.year < 2200:
            raise forms.ValidationError(_("Check the year."))
        return starts_at


def timetable(request: HttpRequest, event: Event) -> HttpResponse:
    form = SittingForm(posted(request), instance=Sitting(event=event))
    if _saved(request, form):
        return go_to("timetable", event)
    return show(request, "timetable", form=form, sittings=event.sittings.all(), now=timezone.now())


def edit(request: HttpRequest, event: Event, sitting_id: int) -> HttpResponse:
    with transaction.atomic():
        form = SittingForm(posted(request), instance=_locked_sitting(event, sitting_id))
        if _saved(request, form):
            return go_to("timetable", event)
    return show(request, "edit", heading=_("Sitting"), form=form)


def _saved(request: HttpRequest, form: SittingForm) -> bool:
    if form.is_valid():
        with refusals_shown(request, form):
            save_sitting(form.instance)
            messages.success(request, _("The sitting of %s is saved.") % form.instance)
    return form.is_valid()


def _locked_sitting(event: Event, sitting_id: int) -> Sitting:
    """Read under the lock, so that saving it cannot undo a colleague's cancellation."""
    lock_event(event.pk)
    return get_object_or_404(event.sittings, pk=sitting_id, cancelled=False)


def _button(act: Callable[[HttpRequest, Sitting], None]) -> View:
    @require_POST
    def view(request: HttpRequest, event: Event, sitting_id: int) -> HttpResponse:
        with refusals_shown(request), transaction.atomic():
            act(request, _locked_sitting(event, sitting_id))
        return go_to("console" if "console" in request.POST else "timetable", event)

    return view


@_button
def hold(request: HttpRequest, sitting: Sitting) -> None:
    sitting.held = request.POST.get("held") == "yes"
    save_sitting(sitting)


@_button
def extend(request: HttpRequest, sitting: Sitting) -> None:
    """The button carries the new total, so a double click adds one round."""
    sitting.round_count = SittingForm.base_fields["round_count"].clean(request.POST.get("rounds"))
    sitting.clean_fields()
    save_sitting(sitting)


@_button
def cancel(request: HttpRequest, sitting: Sitting) -> None:
    cancel_sitting(sitting)


ROUTES: list[Route] = [
    ("timetable/", timetable, "timetable"),
    ("timetable/<int:sitting_id>/", edit, "sitting"),
    ("timetable/<int:sitting_id>/hold/", hold, "sitting_hold"),
    ("timetable/<int:sitting_id>/extend/", extend, "sitting_extend"),
    ("timetable/<int:sitting_id>/cancel/", cancel, "sitting_cancel"),
]
