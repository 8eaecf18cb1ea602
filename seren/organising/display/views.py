"""The organiser's page for the projector's link, and the sheets to print."""

from itertools import groupby
from math import ceil
from operator import attrgetter

from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from matching.models import Seat
from seren.core.events.access import members
from seren.core.models import Event
from seren.organising.console.seating import editable_rounds
from seren.organising.display import projector
from seren.organising.display.names import public_seating
from seren.organising.pages import Route, go_to, show


def overview(request: HttpRequest, event: Event) -> HttpResponse:
    link = projector.projector_link(event)
    return show(request, "display", link=link, rounds=editable_rounds(event))


@require_POST
def change_link(request: HttpRequest, event: Event) -> HttpResponse:
    (projector.revoke_link if "revoke" in request.POST else projector.open_link)(event)
    return go_to("display", event)


def table_cards(request: HttpRequest, event: Event) -> HttpResponse:
    listed = event.tables.values_list("number", "room__name")
    cards = list(listed) or [(number + 1, "") for number in range(_tables_needed(event))]
    return show(request, "print/cards", cards=cards)


def _tables_needed(event: Event) -> int:
    """For an event that lists none: enough for tables of four, and for every round so far."""
    used = Seat.objects.filter(round__event=event).aggregate(most=Max("table", default=0))["most"]
    return max(used, ceil(members(event).count() / 4), 10)


def list_by_name(request: HttpRequest, event: Event, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(editable_rounds(event), pk=round_id)
    return show(request, "print/by_name", round=round_, entries=public_seating(round_))


def list_by_table(request: HttpRequest, event: Event, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(editable_rounds(event), pk=round_id)
    rooms, table = dict(event.tables.values_list("number", "room__name")), attrgetter("table")
    seated = groupby(sorted(public_seating(round_), key=table), table)
    tables = [(number, rooms.get(number, ""), list(entries)) for number, entries in seated]
    return show(request, "print/by_table", round=round_, tables=tables)


ROUTES: list[Route] = [
    ("display/", overview, "display"),
    ("display/link/", change_link, "projector_link"),
    ("print/cards/", table_cards, "print_cards"),
    ("print/<int:round_id>/names/", list_by_name, "print_names"),
    ("print/<int:round_id>/tables/", list_by_table, "print_tables"),
]
