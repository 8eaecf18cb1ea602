"""Whose cards an attendee has been shown, and so whom they can block or complain about."""

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _

from matching.meetings import meetings_of
from matching.models import Seat
from matching.preferences import blocked_by
from seren.core.errors import NotFound
from seren.core.models import Attendee


def access_acquaintance(attendee: Attendee, person_id: int) -> Attendee:
    """Anyone else is not found, so that trying ids does not list the roster."""
    same_table = meetings_of(attendee).filter(round=OuterRef("round"), table=OuterRef("table"))
    sat_together = Seat.objects.filter(Exists(same_table), attendee=OuterRef("pk"))
    known = Q(Exists(sat_together)) | Q(pk__in=blocked_by(attendee))
    others = Attendee.objects.filter(known, event=attendee.event_id).exclude(pk=attendee.pk)
    person = others.filter(pk=person_id).first()
    if person is None:
        raise NotFound("unknown_person", _("You have not seen this person's card."))
    return person
