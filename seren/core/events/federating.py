"""Telling attendees that their event learns with others, and who is included as a result."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from seren.core.errors import Conflict
from seren.core.models import Attendee, Event


@dataclass(frozen=True)
class Notice:
    id: str
    """Comes back with a sign-up, to say that this event's notice was on the screen."""
    text: str


def notice_for(event: Event) -> Notice | None:
    if not event.federates:
        return None
    text = _(
        "This event trains a model together with other events, to predict which sponsors’ offers "
        "people like. It learns from your role, your pinned topics, whether you are new here, and "
        "which random offers you see and open. It never uses your name, contact details, messages "
        "or private picks.\n\n"
        "Your records stay on this event’s server. The others get only what was learned from "
        "everyone together, blurred with random noise so that it says little about you.\n\n"
        "You can opt out at any time and lose nothing. What was already sent cannot be called back."
    )
    return Notice(salted_hmac("federation", str(event.pk), algorithm="sha256").hexdigest(), text)


def was_shown(event: Event, notice_id: str) -> bool:
    notice = notice_for(event)
    return notice is not None and notice.id == notice_id


def included_attendees(event: Event) -> QuerySet[Attendee]:
    """The only people whom a model that leaves this installation may learn from."""
    return event.attendees.filter(told_of_federation=True, left_federation=False, removed_at=None)


def is_included(attendee: Attendee) -> bool:
    event = attendee.event
    return event.federates and included_attendees(event).filter(pk=attendee.pk).exists()


def choose(attendee: Attendee, *, included: bool) -> None:
    """Opt out, or back in."""
    if included and not attendee.told_of_federation:
        raise Conflict("not_told", _("Only people who were told when they joined can be included."))
    attendee.left_federation = not included
    attendee.save(update_fields=["left_federation"])
