"""Fetch and authorise in one step. Views reach events and attendees only through these."""

from django.db import connection
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from seren.core.errors import Conflict, NotAllowed, NotFound
from seren.core.models import Attendee, Event, User
from seren.core.prepared import Prepared, execute


def access_event(slug: str) -> Event:
    """For what anyone who has the link may see."""
    event = _event.first(slug)
    if event is None:
        raise NotFound("unknown_event", _("There is no event at this link."))
    return event


def access_attendee(user: User, slug: str, *, even_removed: bool = False) -> Attendee:
    """The user's own entry, with its event loaded. The removed may still export and erase."""
    return admitted(entries_of({user.pk}).get((user.pk, slug)), even_removed=even_removed)


def entries_of(user_ids: set[int]) -> dict[tuple[int | None, str], Attendee]:
    """By account and slug, and not yet authorised: pass each through `admitted`."""
    return {(entry.user_id, entry.event.slug): entry for entry in _entries(user_ids)}


def admitted(attendee: Attendee | None, *, even_removed: bool = False) -> Attendee:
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


def lock_event(event_id: int, *, shared: bool = False) -> None:
    """Hold off other changes to this event's seats and lists until the transaction ends.

    Take it before any row's lock. `shared` holders do not wait for each other, and must not go on
    to ask for it whole. It is an advisory lock because those are granted in turn, whereas a hall
    that shared a row's lock could keep the organiser waiting for good.
    """
    if connection.vendor == "postgresql":
        execute(f"SELECT pg_advisory_xact_lock{'_shared' if shared else ''}(%s)", event_id)
    else:
        execute("SELECT %s", event_id)  # SQLite has one writer. This keeps query counts alike.


@Prepared
def _event(slug: str) -> QuerySet[Event]:
    return Event.objects.filter(slug=slug)


@Prepared
def _entries(user_ids: set[int]) -> QuerySet[Attendee]:
    return Attendee.objects.select_related("event").filter(user__in=user_ids)
