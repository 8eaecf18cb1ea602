"""The People tab: the help desk. Contact details that people share with each other stay out."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.db.models import Max, OuterRef, QuerySet, Subquery
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from matching.models import Presence, Round, Seat
from matching.presence import checked_in, set_presence
from seren.core.errors import Conflict
from seren.core.events.access import lock_event, members, require_open
from seren.core.events.cards import CARD_FIELDS, fill_profile
from seren.core.forms import ChangesForm, posted
from seren.core.models import Attendee, Event
from seren.organising.fields import LanguagesField
from seren.organising.pages import Route, go_to, last_seen, paginate, refusals_shown, show
from seren.organising.search import people_matching

PAGE_SIZE = 50
_BY_NAME = (Lower("name"), "pk")  # SQLite would put "ann" after "Zoe".


class PersonForm(ChangesForm):
    languages = LanguagesField(required=False)

    class Meta:
        model = Attendee
        fields = (*CARD_FIELDS, "mentor_capacity", "needs_step_free")
        labels = {"about": _("One line about them"), "spot_me": _("How to spot them")}
        help_texts = {
            "mentor_capacity": _("Above 0, their card says that they are a mentor."),
            "needs_step_free": _("Never shown on their card."),
        }

    def store(self) -> Attendee:
        """Write only what was changed on this page: the attendee may have edited the rest since."""
        person = self.instance
        fill_profile(person, {name: self.cleaned_data[name] for name in CARD_FIELDS})
        person.save(update_fields=self.changed_data if person.pk else None)
        return person


def access_person(event: Event, attendee_id: int) -> Attendee:
    return get_object_or_404(members(event).select_related("event"), pk=attendee_id)


def people(request: HttpRequest, event: Event) -> HttpResponse:
    query, only = request.GET.get("q", ""), request.GET.get("only", "")
    listed = event.attendees.filter(removed_at__isnull=only != "removed")
    found = listed.filter(people_matching(query))
    if only in ("present", "away"):
        narrow = found.filter if only == "present" else found.exclude
        found = narrow(pk__in=checked_in(event).values("attendee"))
    paged = paginate(request, found.order_by(*_BY_NAME).values_list("pk", flat=True), PAGE_SIZE)
    rows = _with_whereabouts(event, listed.filter(pk__in=list(paged.page)))
    return show(request, "people", paged=paged, rows=rows, query=query, only=only)


def add_person(request: HttpRequest, event: Event) -> HttpResponse:
    form = PersonForm(posted(request), instance=Attendee(event=event, languages=event.languages))
    if form.is_valid():
        with refusals_shown(request, form), transaction.atomic():
            require_open(event)
            lock_event(event.pk)
            added = form.store()
            since = event.attendees.filter(pk__gt=last_seen(request), user=None)
            if since.filter(name=added.name).count() > 1:
                raise Conflict("just_added", _("%s has just been added.") % added.name)
            if "check_in" in request.POST:
                set_presence(added, Presence.State.HERE, by_staff=True)
            messages.success(request, _("%s is added. Their table will show here.") % added.name)
            return go_to("person", event, added.pk)
    newest = event.attendees.aggregate(pk=Max("pk", default=0))["pk"]
    return show(request, "person_add", form=form, newest=newest)


def person(request: HttpRequest, event: Event, attendee_id: int) -> HttpResponse:
    if removed := event.attendees.exclude(removed_at=None).filter(pk=attendee_id).first():
        return show(request, "person_removed", person=removed)
    form = PersonForm(posted(request), instance=access_person(event, attendee_id))
    if form.is_valid():
        with refusals_shown(request, form):
            messages.success(request, _("The card of %s is saved.") % form.store().name)
            return go_to("person", event, attendee_id)
    [row] = _with_whereabouts(event, members(event).filter(pk=attendee_id))
    seats = Seat.objects.filter(attendee=attendee_id).select_related("round")
    return show(request, "person", form=form, person=row, seats=seats.order_by("-round__number"))


@require_POST
def check(request: HttpRequest, event: Event, attendee_id: int) -> HttpResponse:
    attendee = access_person(event, attendee_id)
    arriving = request.POST.get("state") == Presence.State.HERE
    with refusals_shown(request):
        set_presence(
            attendee, Presence.State.HERE if arriving else Presence.State.AWAY, by_staff=True
        )
        done = _("%s is checked in.") if arriving else _("%s is checked out.")
        messages.success(request, done % attendee.name)
    if "list" in request.POST:
        return redirect(
            f"{reverse('admin:event_people', args=[event.pk])}?{request.GET.urlencode()}"
        )
    return go_to("person", event, attendee_id)


def _with_whereabouts(event: Event, attendees: QuerySet[Attendee]) -> list[dict[str, Any]]:
    mine = {"attendee": OuterRef("pk")}
    live_seat = Seat.objects.filter(round__state=Round.State.PUBLISHED, **mine)
    rows = attendees.order_by(*_BY_NAME).values(
        *("pk", "name", "organisation", "role", "user", "is_simulated", "mentor_capacity"),
        state=Subquery(checked_in(event).filter(**mine).values("state")),
        table_now=Subquery(live_seat.values("table")),
    )
    return [{**row, "status": Presence.State(row["state"] or "away").label} for row in rows]


ROUTES: list[Route] = [
    ("people/", people, "people"),
    ("people/add/", add_person, "person_add"),
    ("people/<int:attendee_id>/", person, "person"),
    ("people/<int:attendee_id>/check/", check, "person_check"),
]
