"""Choosing one person out of thousands, by typing enough of their name."""

import re
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from seren.core.models import Attendee
from seren.organising.search import people_matching

_MOST_OFFERED = 20
_CHOSEN = re.compile(r"\(#([0-9]{1,18})\)\Z")


class PersonField(forms.CharField):
    """Cleans to an attendee. When several match, it comes back as a list of them to choose from."""

    among: QuerySet[Attendee]

    def __init__(self, **options: Any) -> None:
        super().__init__(widget=forms.TextInput({"autocomplete": "off"}), **options)

    def prepare_value(self, value: Any) -> Any:
        return identify(value) if isinstance(value, Attendee) else value

    def clean(self, value: Any) -> Attendee | None:
        text = super().clean(value)
        if not text:
            return None
        chosen = _CHOSEN.search(text)
        found = (
            self.among.filter(pk=chosen[1]) if chosen else self.among.filter(people_matching(text))
        )
        people = list(found.order_by("name", "pk")[: _MOST_OFFERED + 1])
        if not people:
            raise forms.ValidationError(_("Nobody matches. Try part of the name."))
        if len(people) > _MOST_OFFERED:
            raise forms.ValidationError(
                _("Many people match. Add more of the name, or their organisation.")
            )
        if len(people) > 1:
            self.widget = forms.Select(choices=[("", "—"), *((identify(p),) * 2 for p in people)])
            raise forms.ValidationError(_("Several people match. Choose one."))
        return people[0]


def identify(person: Attendee) -> str:
    details = [person.name, person.organisation, "" if person.user_id else _("no phone yet")]
    return f"{', '.join(filter(None, details))} (#{person.pk})"
