"""An organiser shuts someone out of an event. Their data stays, and they can still erase it."""

from django.db import transaction
from django.utils import timezone

from matching.models import Presence
from matching.presence import set_presence
from matching.reseating import give_up_seat
from seren.core.live.feed import SIGNED_OUT, News, broadcast
from seren.core.models import Attendee


@transaction.atomic
def remove(attendee: Attendee) -> None:
    set_presence(attendee, Presence.State.AWAY)
    give_up_seat(attendee, for_good=True)
    Attendee.objects.filter(pk=attendee.pk, removed_at=None).update(removed_at=timezone.now())
    broadcast(attendee.event_id, [News(SIGNED_OUT, {}, [attendee.pk])])


def reinstate(attendee: Attendee) -> None:
    Attendee.objects.filter(pk=attendee.pk).update(removed_at=None)
