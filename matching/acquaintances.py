"""Whose cards an attendee is shown, and so whom they can block or complain about."""

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from matching.meetings import meetings_of
from matching.models import Seat
from matching.preferences import blocked_by
from seren.core.errors import NotFound
from seren.core.events.access import members
from seren.core.models import Attendee, Event


def directory(event: Event) -> QuerySet[Attendee]:
    """The same for everyone, so that nobody can tell from it who has blocked them."""
    return members(event).filter(discoverable=True)


def table_mates_ever(attendee: Attendee) -> QuerySet[Seat]:
    same_table = meetings_of(attendee).filter(round=OuterRef("round"), table=OuterRef("table"))
    seats = Seat.objects.filter(Exists(same_table), round__event=attendee.event_id)
    tables = meetings_of(attendee).values("table")  # Implied, but lets the database use its index.
    return seats.filter(table__in=tables).exclude(attendee=attendee)


def access_acquaintance(attendee: Attendee, person_id: int) -> Attendee:
    """Anyone else is not found, so that trying ids does not list the roster."""
    others = Attendee.objects.filter(event=attendee.event_id).exclude(pk=attendee.pk)
    person = others.filter(pk=person_id).first()
    if person is None or not (
        person.discoverable
        or _tables_of(person) & _tables_of(attendee)
        or person.pk in blocked_by(attendee)
    ):
        raise NotFound("unknown_person", _("You have not seen this person's card."))
    return person


def _tables_of(attendee: Attendee) -> set[tuple[int, int]]:
    """Those that they got up from too, or walking out would be a way to escape a block."""
    seats = attendee.seats.filter(round__published_at__isnull=False)
    rows = seats.values_list("round", "table", "left_table")
    return {(round_, table) for round_, *tables in rows for table in tables if table}
