"""The reminder that an event's personal data is about to be erased."""

from typing import Any

from django.http import HttpRequest
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from seren.core.models import Event
from seren.people.erasure import erasure_date, erasure_is_near


def reminder(event: Event) -> str:
    """Empty while there is nothing to say."""
    if event.erased_at:
        text, when = _("Personal data was erased on %s."), event.erased_at
    elif erasure_is_near(event):
        text, when = _("Personal data will be erased on %s."), erasure_date(event)
    else:
        return ""
    return text % date_format(when.astimezone(event.zone), "D j M Y")


def context(request: HttpRequest, event: Event) -> dict[str, Any]:
    return {"reminder": reminder(event)}
