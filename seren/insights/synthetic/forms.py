from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from privacy.device.topic_line import MAX_PICKS
from seren.core.formats.topic_trees import Leaf
from seren.insights.synthesis.limits import MAX_ROWS
from seren.insights.synthetic.models import SyntheticTable


class CrowdForm(forms.Form):
    picks = forms.FloatField(
        label=_("Topics that a person picks, on average"),
        required=False,
        min_value=1,
        max_value=MAX_PICKS,
        help_text=_(
            "Reports hide this. If you know it, say from a survey, the intervals get much "
            "narrower. If you don't, leave it empty: a wrong number makes every size wrong."
        ),
    )


class AudienceForm(forms.Form):
    topics = forms.TypedMultipleChoiceField(
        label=_("Who cares about any of these?"), coerce=int, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, tree: dict[int, Leaf], data: Any) -> None:
        super().__init__(data)
        field: Any = self.fields["topics"]
        field.choices = [(topic, f"{area}: {name}") for topic, (area, name) in tree.items()]


class TableForm(forms.Form):
    file = forms.FileField(label=_("Your table"), help_text=_("CSV or XLSX, one row a person."))
    method = forms.ChoiceField(
        label=_("Method"),
        choices=SyntheticTable.Method,
        initial=SyntheticTable.Method.COPULA,
        widget=forms.RadioSelect,
    )
    count = forms.IntegerField(
        label=_("Synthetic rows"),
        required=False,
        min_value=2,
        max_value=MAX_ROWS,
        help_text=_("Leave it empty for as many as your table has."),
    )


class HeadStartForm(forms.Form):
    file = forms.FileField(
        label=_("A synthetic people.csv"),
        help_text=_("It needs a column named topics, with each person's topics joined by |."),
    )
