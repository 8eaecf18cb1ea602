"""An attendee's profile, and the public card that others see of it."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from seren.core.events.models import MAX_PINS
from seren.core.models import Attendee, Event, User

CARD_FIELDS = ("name", "organisation", "role", "languages", "newcomer", "about", "spot_me")
CONTACT_FIELDS = ("contact_email", "contact_phone", "contact_url")
CHOICE_FIELDS = ("needs_step_free", "on_projector", "discoverable")
PROFILE_FIELDS = (*CARD_FIELDS, *CONTACT_FIELDS, *CHOICE_FIELDS, "pins", "email")
"""All that attendees may set about themselves."""

CARD_COLUMNS = ("id", *CARD_FIELDS, "pins", "mentor_capacity", "is_simulated")
"""What `public_card` reads."""


def fill_profile(attendee: Attendee, changes: Mapping[str, Any]) -> None:
    """Set and check the given fields, unsaved. Raises ValidationError, keyed by field."""
    if unknown := changes.keys() - set(PROFILE_FIELDS):
        raise ValidationError({name: _("This cannot be set.") for name in unknown})
    for name, value in changes.items():
        setattr(attendee, name, " ".join(value.split()) if isinstance(value, str) else value)
    attendee.email = attendee.email.lower()
    attendee.clean_fields(exclude=["event", "user"])
    attendee.languages = list(dict.fromkeys(attendee.languages or attendee.event.languages))
    if "pins" in changes:
        attendee.pins = _checked_pins(attendee.event, changes["pins"])


@transaction.atomic
def update_profile(attendee: Attendee, changes: Mapping[str, Any]) -> None:
    """The attendee's own edit, which alone may change where their sign-in codes are mailed."""
    fill_profile(attendee, changes)
    attendee.save(update_fields=list(changes))
    if "email" in changes and attendee.user_id:
        User.objects.filter(pk=attendee.user_id).update(email=attendee.email)


def public_card(values: Mapping[str, Any], topic_names: Mapping[int, str]) -> dict[str, Any]:
    """A card from an attendee's CARD_COLUMNS, or from `vars(attendee)`."""
    return {
        "id": values["id"],
        **{name: values[name] for name in CARD_FIELDS},
        "pins": [{"id": pin, "name": topic_names[pin]} for pin in values["pins"]],
        "mentor": values["mentor_capacity"] > 0,
        "simulated": values["is_simulated"],
    }


def _checked_pins(event: Event, pins: list[int]) -> list[int]:
    # Tree order: the order of picking would say something about the picks that are not pinned.
    wanted = set(pins)
    if len(wanted) > MAX_PINS:
        raise ValidationError({"pins": _("Pin at most %d topics.") % MAX_PINS})
    known = list(event.topics.filter(pk__in=wanted).values_list("pk", flat=True)) if pins else []
    if len(known) < len(wanted):
        raise ValidationError({"pins": _("Pin only this event's topics.")})
    return known
