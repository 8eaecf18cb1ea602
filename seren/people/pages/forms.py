from typing import Any, cast

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from seren.chat.models import LONGEST_TEXT
from seren.core.events.languages import LANGUAGES
from seren.core.forms import ChangesForm
from seren.core.models import Attendee
from seren.insights.closing import QUESTION
from seren.insights.models import ClosingAnswer


class JoinForm(forms.ModelForm):
    """Never saved: the services take its cleaned data."""

    languages = forms.MultipleChoiceField(
        label=_("Languages you can talk in"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    class Meta:
        model = Attendee
        fields = [
            *("name", "organisation", "role", "about", "languages", "newcomer"),
            *("needs_step_free", "discoverable", "email"),
        ]
        labels = {
            "name": _("Your name"),
            "newcomer": _("It’s my first time here"),
            "needs_step_free": _("I need a step-free table"),
        }
        help_texts = {
            "needs_step_free": _("Used for seating. Never on your card."),
            "discoverable": _("Anyone at this event can then find it under Discover."),
            "email": _("Only for sending you a sign-in code. Never on your card."),
            "spot_me": _("Such as “red scarf, by the window”."),
            "on_projector": _("The seating list on the big screen."),
        }
        widgets = {
            "name": forms.TextInput({"autocomplete": "name"}),
            "organisation": forms.TextInput({"autocomplete": "organization"}),
            "role": forms.TextInput({"autocomplete": "organization-title"}),
            "email": forms.EmailInput({"autocomplete": "email"}),
            "contact_phone": forms.TelInput({"autocomplete": "tel"}),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        chosen = self["languages"].value() or ()
        chosen_first = sorted(LANGUAGES.items(), key=lambda language: language[0] not in chosen)
        cast(forms.ChoiceField, self.fields["languages"]).choices = chosen_first
        if not settings.EMAIL_HOST:
            del self.fields["email"]


class ProfileForm(ChangesForm, JoinForm):
    contact_url = forms.URLField(
        label=_("Web page to share"),
        required=False,
        assume_scheme="https",
        widget=forms.TextInput({"inputmode": "url", "autocapitalize": "none"}),
    )

    class Meta(JoinForm.Meta):
        fields = [
            *JoinForm.Meta.fields,
            *("spot_me", "contact_email", "contact_phone", "contact_url", "on_projector"),
        ]


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Your code"),
        max_length=100,
        widget=forms.TextInput(
            {
                "class": "code-input",
                "placeholder": "XXXX-XXXX-XXXX",
                "autocomplete": "one-time-code",
                "autocapitalize": "characters",
                "spellcheck": "false",
            }
        ),
    )


class MailForm(forms.Form):
    email = forms.EmailField(
        label=_("E-mail address"), widget=forms.EmailInput({"autocomplete": "email"})
    )


class RatingForm(forms.Form):
    value = forms.TypedChoiceField(
        choices=[(value, value) for value in range(1, 6)],
        coerce=int,
        empty_value=None,
        required=False,
        widget=forms.RadioSelect,
    )

    def __init__(self, mates: list[dict[str, Any]], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        people = [(mate["id"], mate["name"]) for mate in mates]
        for mark in ("keep_in_touch", "absent"):
            self.fields[mark] = forms.TypedMultipleChoiceField(
                choices=people, coerce=int, required=False, widget=forms.CheckboxSelectMultiple
            )


class ComplaintForm(forms.Form):
    text = forms.CharField(
        label=_("What happened?"),
        required=False,
        max_length=LONGEST_TEXT,
        widget=forms.Textarea({"rows": 4}),
    )


class ClosingForm(forms.Form):
    answer = forms.ChoiceField(
        label=QUESTION, choices=ClosingAnswer.Answer.choices, widget=forms.RadioSelect
    )


class EraseForm(forms.Form):
    sure = forms.BooleanField(label=_("I understand that this cannot be undone"))
