"""Form fields that several of the organiser's pages use."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from seren.core.events.languages import LANGUAGES


class LanguagesField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple(attrs={"class": "languages"})

    def __init__(self, **options: Any) -> None:
        super().__init__(label=_("Languages"), choices=list(LANGUAGES.items()), **options)


class LocalTimeField(forms.DateTimeField):
    """A date and time in the active zone, which on an event's pages is the event's."""

    widget = forms.DateTimeInput(attrs={"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
