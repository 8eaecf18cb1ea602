"""The Rooms tab: rooms, and their numbered tables."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Max, Min, Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from matching import venue
from matching.models import Room, Table
from seren.core.events.access import members
from seren.core.forms import posted
from seren.core.models import Event
from seren.organising.pages import Route, go_to, paginate, refusals_shown, show
from seren.organising.person_field import PersonField

_TABLES_A_PAGE = 50


class RoomForm(forms.ModelForm):
    class Meta:
        model = Room
        fields = ("name", "directions")
        help_texts = {"directions": _("Phones show them under the table number.")}


class FurnitureForm(forms.Form):
    seats = forms.IntegerField(label=_("Seats at each"), min_value=2, max_value=50, initial=6)
    room: forms.ModelChoiceField = forms.ModelChoiceField(None, label=_("Room"), empty_label=None)
    step_free = forms.BooleanField(label=_("Step-free"), required=False)

    def __init__(self, event: Event, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        room: Any = self.fields["room"]
        room.queryset = event.rooms.order_by("pk")

    @property
    def furniture(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in FurnitureForm.base_fields}


class TablesForm(FurnitureForm):
    first = forms.IntegerField(label=_("From table"), min_value=1, max_value=venue.HIGHEST_NUMBER)
    last = forms.IntegerField(
        label=_("To table"), min_value=1, max_value=venue.HIGHEST_NUMBER, required=False
    )
    field_order = ["first", "last"]

    @property
    def numbers(self) -> range:
        first = self.cleaned_data["first"]
        return range(first, (self.cleaned_data["last"] or first) + 1)


class TableForm(FurnitureForm):
    host = PersonField(
        label=_("Host"),
        required=False,
        help_text=_("Part of their name. They stay here in rounds with a host at each table."),
    )

    def __init__(self, table: Table, data: Any) -> None:
        initial = {name: getattr(table, name) for name in self.base_fields}
        super().__init__(table.event, data, initial=initial)
        self.fields["seats"].label = _("Seats")
        host: Any = self.fields["host"]
        host.among = members(table.event)


def rooms(request: HttpRequest, event: Event) -> HttpResponse:
    action = request.POST.get("action")
    highest = event.tables.aggregate(number=Max("number"))["number"] or 0
    room_form = RoomForm(request.POST if action == "room" else None, instance=Room(event=event))
    is_for_tables = action in ("add", "change", "delete")
    tables_form = TablesForm(
        event, request.POST if is_for_tables else None, initial={"first": highest + 1}
    )
    if room_form.is_valid():
        with refusals_shown(request, room_form):
            venue.save_room(room_form.instance)
            return go_to("rooms", event)
    if tables_form.is_valid():
        with refusals_shown(request, tables_form):
            messages.success(request, _apply(event, tables_form, action))
            return go_to("rooms", event)
    query = request.GET.get("q", "").strip()
    tables = event.tables.select_related("room", "host")
    if query.isdecimal() and len(query) < 9:
        tables = tables.filter(number__gte=int(query))
    summaries = event.rooms.order_by("pk").annotate(
        count=Count("tables"),
        chairs=Sum("tables__seats", default=0),
        step_free=Count("tables", filter=Q(tables__step_free=True)),
        lowest=Min("tables__number"),
        highest=Max("tables__number"),
    )
    return show(
        request,
        "rooms",
        rooms=summaries,
        room_form=room_form,
        tables_form=tables_form,
        has_tables=bool(highest),
        paged=paginate(request, tables, _TABLES_A_PAGE),
        query=query,
    )


def _apply(event: Event, form: TablesForm, action: str | None) -> str:
    if action == "add":
        venue.add_tables(numbers=form.numbers, **form.furniture)
        count = len(form.numbers)
        return ngettext("%d table is added.", "%d tables are added.", count) % count
    if action == "change":
        count = venue.change_tables(event, form.numbers, **form.furniture)
        return ngettext("%d table is changed.", "%d tables are changed.", count) % count
    count = venue.delete_tables(event, form.numbers)
    return ngettext("%d table is deleted.", "%d tables are deleted.", count) % count


def room(request: HttpRequest, event: Event, room_id: int) -> HttpResponse:
    found = get_object_or_404(event.rooms, pk=room_id)
    if "delete" in request.POST:
        venue.delete_room(found)
        return go_to("rooms", event)
    form = RoomForm(posted(request), instance=found)
    if form.is_valid():
        with refusals_shown(request, form):
            venue.save_room(form.instance)
            return go_to("rooms", event)
    question = _("Delete this room and all its tables? Anyone seated there is moved.")
    return show(request, "edit", heading=_("Room"), form=form, delete_question=question)


def table(request: HttpRequest, event: Event, number: int) -> HttpResponse:
    found, numbers = get_object_or_404(event.tables, number=number), range(number, number + 1)
    form = TableForm(found, posted(request))
    with refusals_shown(request, form):
        if "delete" in request.POST:
            venue.delete_tables(event, numbers)
            return go_to("rooms", event)
        if form.is_valid():
            venue.change_tables(event, numbers, **form.cleaned_data)
            messages.success(request, _("%s is saved.") % found)
            return go_to("rooms", event)
    question = _("Delete this table? Anyone seated there is moved.")
    return show(request, "edit", heading=found, form=form, delete_question=question)


ROUTES: list[Route] = [
    ("rooms/", rooms, "rooms"),
    ("rooms/<int:room_id>/", room, "room"),
    ("tables/<int:number>/", table, "table"),
]
