"""The Private questions tab: up to eight sliders, and their means."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from privacy.slider_results import slider_results
from privacy.sliders import MAX_SLIDERS, Question, current_sliders, save_sliders
from seren.core.forms import posted
from seren.core.models import Event
from seren.organising.pages import Route, go_to, refusals_shown, show

_LARGEST = 10**9


class QuestionForm(forms.Form):
    label = forms.CharField(label=_("Question"), max_length=120, required=False)
    low = forms.FloatField(label=_("Lowest"), min_value=-_LARGEST, required=False)
    high = forms.FloatField(label=_("Highest"), max_value=_LARGEST, required=False)

    def clean(self) -> dict[str, Any]:
        row = self.cleaned_data
        if row.get("label") and not self.errors and None in (row["low"], row["high"]):
            raise forms.ValidationError(_("Give the lowest and the highest answer."))
        return row


Questions = forms.formset_factory(
    QuestionForm, extra=MAX_SLIDERS, max_num=MAX_SLIDERS, validate_max=True
)


def sliders(request: HttpRequest, event: Event) -> HttpResponse:
    current = current_sliders(event)
    rows = Questions(posted(request), initial=current.questions if current else [])
    if rows.is_valid():
        with refusals_shown(request):
            questions = [
                Question(label=row["label"], low=_plain(row["low"]), high=_plain(row["high"]))
                for row in rows.cleaned_data
                if row.get("label")
            ]
            save_sliders(event, questions)
            messages.success(request, _("The questions are saved."))
            return go_to("sliders", event)
    return show(request, "sliders", rows=rows, results=slider_results(event))


def _plain(number: float) -> float:
    return int(number) if number.is_integer() else number


ROUTES: list[Route] = [("questions/", sliders, "sliders")]
