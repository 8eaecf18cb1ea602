"""Who sits where, and who has no seat: in the draft, or else in the round that is running."""

from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from matching.models import Round, Seat
from seren.core.models import Event
from seren.organising.pages import paginate
from seren.organising.search import people_matching

_TABLES_A_PAGE = 24
_UNSEATED_A_PAGE = 10


def editable_rounds(event: Event) -> QuerySet[Round]:
    return event.rounds.filter(state__in=[Round.State.DRAFT, Round.State.PUBLISHED])


def stamp(event: Event) -> object:
    return editable_rounds(event).values_list("pk", "state", "revision").last()


def context(request: HttpRequest, event: Event) -> dict[str, Any]:
    round_ = editable_rounds(event).last()
    if round_ is None:
        return {}
    unseated = _named(round_.seats.filter(table=None))
    return {
        "unseated": paginate(request, unseated, _UNSEATED_A_PAGE, "unseated"),
        **list_tables(request, round_),
    }


def list_tables(request: HttpRequest, round_: Round) -> dict[str, Any]:
    """A page of whole tables. A search is for a table's number, or for someone at it."""
    query = request.GET.get("q", "").strip()
    is_number = query.isdecimal() and len(query) < 9
    wanted = Q(table=int(query)) if is_number else people_matching(query, "attendee__")
    seats = round_.seats.exclude(table=None)
    numbers = seats.filter(wanted).order_by("table").values_list("table", flat=True).distinct()
    paged = paginate(request, numbers, _TABLES_A_PAGE)
    shown = _named(seats.filter(table__in=list(paged.page)))
    tables = [(number, list(group)) for number, group in groupby(shown, attrgetter("table"))]
    return {"round": round_, "query": query, "table_pages": paged, "tables": tables}


def _named(seats: QuerySet[Seat]) -> QuerySet[Seat]:
    columns = ("round", "table", "reason", "attendee__name", "attendee__organisation")
    return seats.select_related("attendee").only(*columns).order_by("table", "attendee__name", "pk")
