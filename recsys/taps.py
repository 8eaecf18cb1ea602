"""Saying "Interested", and the separate consent to be contacted by a sponsor."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from matching.acquaintances import table_mates_ever
from matching.preferences import blocked_by
from matching.wishes import wishes_of
from recsys.changes import taps_changed
from recsys.items import access_item
from recsys.models import Item, Tap
from seren.core.errors import Conflict, Refusal
from seren.core.models import Attendee


@transaction.atomic
def tap(attendee: Attendee, item_id: int) -> None:
    item = access_item(attendee.event, item_id)
    _tap, is_new = Tap.objects.get_or_create(attendee=attendee, item=item)
    if is_new:
        taps_changed(attendee.event)


def withdraw_tap(attendee: Attendee, item_id: int) -> None:
    """A shared contact goes with it. Withdrawing works even once the item is off show."""
    attendee.taps.filter(item__pk=item_id).delete()


def share_contact(attendee: Attendee, item_id: int, email: str) -> None:
    item = access_item(attendee.event, item_id)
    if item.kind != Item.Kind.CAMPAIGN:
        raise Refusal("not_a_campaign", _("Only a campaign has a sponsor to share a contact with."))
    if not attendee.taps.filter(item=item).update(shared_email=email):
        raise Conflict("not_interested", _("Say that you are interested first."))


def withdraw_contact(attendee: Attendee, item_id: int) -> None:
    attendee.taps.filter(item__pk=item_id).update(shared_email="")


def discoveries(attendee: Attendee) -> dict[str, Any]:
    """What the device needs beside the bundle. All of it is known to the server already."""
    taps = list(attendee.taps.order_by("pk").values_list("item", "shared_email"))
    met = table_mates_ever(attendee).values_list("attendee", flat=True)
    return {
        "taps": [item for item, _email in taps],
        "shared": [item for item, email in taps if email],
        "wishes": sorted(wishes_of(attendee).values_list("other", flat=True)),
        "leave_out": sorted(blocked_by(attendee).union(met)),
    }
