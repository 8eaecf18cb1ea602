"""Two people who have ticked each other. A tick that is not returned leads nowhere."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from matching.models import Mark
from matching.preferences import cut_off_from
from seren.core.errors import NotFound
from seren.core.events.access import members
from seren.core.events.cards import CONTACT_FIELDS, public_card
from seren.core.events.topics import pinned_names
from seren.core.live.feed import News, broadcast
from seren.core.models import Attendee
from seren.core.prepared import Prepared


def ticks() -> QuerySet[Mark]:
    return Mark.objects.filter(kind=Mark.Kind.KEEP_IN_TOUCH)


def connections_of(attendee: Attendee) -> QuerySet[Attendee]:
    ticked = ticks().filter(rating__seat__attendee=attendee).values("person")
    ticked_by = ticks().filter(person=attendee).values("rating__seat__attendee")
    mutual = members(attendee.event).filter(pk__in=ticked).filter(pk__in=ticked_by)
    return mutual.exclude(pk__in=cut_off_from(attendee)).order_by("name", "pk")


def access_connection(attendee: Attendee, person_id: int) -> Attendee:
    person = connections_of(attendee).filter(pk=person_id).first()
    if person is None:
        raise NotFound("not_a_connection", _("You and this person have not ticked each other."))
    return person


def announce_connections(attendee: Attendee, newly_ticked: set[int]) -> None:
    """Tell both phones of each tick that has just been returned."""
    returned = _ticking_back(attendee.pk, newly_ticked)
    if not returned:
        return
    cut_off = cut_off_from(attendee)
    people = [person for person in returned if person.pk not in cut_off]
    mine, *theirs = describe_connections([attendee, *people])
    news = [News("connection", card, [attendee.pk]) for card in theirs]
    broadcast(attendee.event_id, [*news, News("connection", mine, [p.pk for p in people])])


@Prepared
def _ticking_back(attendee_id: int, among: set[int]) -> QuerySet[Attendee]:
    ticked_by = ticks().filter(person=attendee_id).values("rating__seat__attendee")
    people = Attendee.objects.filter(pk__in=among, removed_at=None)
    return people.filter(pk__in=ticked_by).order_by("name", "pk")


def describe_connections(people: list[Attendee]) -> list[dict[str, Any]]:
    """Their cards, with the contact details that they chose to share."""
    names = pinned_names(person.pins for person in people)
    return [
        public_card(vars(person), names) | {name: getattr(person, name) for name in CONTACT_FIELDS}
        for person in people
    ]
