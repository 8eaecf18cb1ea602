"""Invitations on paper. Codes cannot be read back, so each printing adds new ones to the old."""

from typing import NamedTuple

import segno
from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _

from seren.core.accounts.codes import draw_code
from seren.core.errors import Conflict
from seren.core.events.access import require_open
from seren.core.events.mailed_codes import sign_in_link
from seren.core.models import Attendee, Code, Event

MAX_SLIPS = 2000
# Any of the eight masks is valid, and scoring them all takes most of the time of a QR code.
_MASK = 2


class Slip(NamedTuple):
    name: str
    organisation: str
    code: str
    link: str

    @property
    def qr_code(self) -> str:
        return segno.make_qr(self.link, error="m", mask=_MASK).png_data_uri(scale=4)


def slip_codes(event: Event) -> QuerySet[Code]:
    return Code.objects.filter(
        attendee__event=event, kind=Code.Kind.INVITATION, sent_to="", used_at=None
    )


def print_slips(event: Event, entries: QuerySet[Attendee], organiser: str) -> list[Slip]:
    """Slips in order of name. Of more than MAX_SLIPS entries, those with the fewest come first."""
    require_open(event)
    printed = Count("code", filter=Q(code__kind=Code.Kind.INVITATION, code__sent_to=""))
    chosen = entries.alias(printed=printed).order_by("printed", "name", "pk")[:MAX_SLIPS]
    slips, codes = [], []
    with transaction.atomic():
        for pk, name, organisation in chosen.values_list("pk", "name", "organisation"):
            text, code = draw_code(Code.Kind.INVITATION, attendee_id=pk, issued_by=organiser)
            codes.append(code)
            slips.append(Slip(name, organisation, text, sign_in_link(event, text)))
        Code.objects.bulk_create(codes)
    if not slips:
        raise Conflict("no_slips", _("Nobody like that is waiting for a slip."))
    return sorted(slips, key=lambda slip: slip.name.casefold())


def cancel_slips(event: Event) -> int:
    """Stop every unused slip from working. Mailed invitations are left alone."""
    return slip_codes(event).delete()[0]
