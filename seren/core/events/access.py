"""Fetch and authorise in one step. Views reach events and attendees only through these."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from seren.core.errors import Conflict, NotAllowed, NotFound
from seren.core.models import Attendee, Event, User


def access_event(slug: str) -> Event:
    """For what anyone who has the link may see."""
    event = Event.objects.filter(slug=slug).first()
    if event is None:
        raise NotFound("unknown_event", _("There is no event at this link."))
    return event


def access_attendee(user: User, slug: str, *, even_removed: bool = False) -> Attendee:
    """The user's own entry, with its event loaded. The removed may still export and erase."""
    attendee = Attendee.objects.select_related("event").filter(user=user, event__slug=slug).first()
    if attendee is None:
        raise NotFound("not_joined", _("You have not joined an event at this link."))
    if attendee.removed_at and not even_removed:
        raise NotAllowed("removed", _("The organiser has removed you from this event."))
    return attendee


def organised_by(user: User) -> QuerySet[Event]:
    """Superusers too see only their own events; the operator can add them to any."""
    return Event.objects.filter(organisers=user)


def members(event: Event) -> QuerySet[Attendee]:
    return Attendee.objects.filter(event=event, removed_at=None)


def require_open(event: Event) -> None:
    if event.has_ended:
        raise Conflict("event_ended", _("This event has ended."))


def lock_event(event_id: int) -> None:
    """Hold off other changes to this event's seats and lists until the transaction ends."""
    list(Event.objects.select_for_update(no_key=True).filter(pk=event_id).values("pk"))
