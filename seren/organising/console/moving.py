"""Moving one person to another table, or swapping them with someone."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from matching import drafts
from seren.core.models import Event
from seren.organising.console.seating import editable_rounds, list_tables
from seren.organising.pages import Route, go_to, refusals_shown, show
from seren.organising.people import access_person

_NUMBER = forms.IntegerField(min_value=1, max_value=2**31 - 1)


def move(request: HttpRequest, event: Event, round_id: int, attendee_id: int) -> HttpResponse:
    person = access_person(event, attendee_id)
    round_ = editable_rounds(event).filter(pk=round_id).first()
    if round_ is None:
        messages.error(request, _("Only a draft or the current round can be changed."))
        return go_to("console", event)
    seat = round_.seats.filter(attendee=person).first()
    table_now = str((seat and seat.table) or 0)
    if request.POST.get("from", table_now) != table_now:  # A second press would swap them back.
        messages.info(request, _("%s has been moved already.") % person)
        return go_to("console", event)
    if request.method == "POST":
        with refusals_shown(request):
            if "swap" in request.POST:
                other = access_person(event, _NUMBER.clean(request.POST["swap"]))
                drafts.swap(round_, person, other)
                done = _("%(name)s and %(other)s have swapped.") % {"name": person, "other": other}
            else:
                table = _NUMBER.clean(request.POST.get("table"))
                drafts.move(round_, person, table)
                done = _("%(name)s is now at table %(table)d.") % {"name": person, "table": table}
            messages.success(request, done)
            return go_to("console", event)
    return show(request, "move", mover=person, own_seat=seat, **list_tables(request, round_))


ROUTES: list[Route] = [("rounds/<int:round_id>/move/<int:attendee_id>/", move, "move")]
