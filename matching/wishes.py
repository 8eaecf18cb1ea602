"""Wishing to meet someone. It raises the pair's score until they meet, and is shown to nobody."""

import numpy as np
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from matching.acquaintances import directory
from matching.history import integer_columns, positions
from matching.models import PairPreference
from seren.core.errors import NotFound, Refusal
from seren.core.models import Attendee, Event

MOST_WISHES = 30
# In the solver's units, where a pair with every interest in common scores about 2.
ONE_WAY_BONUS, MUTUAL_BONUS = 1.0, 4.0


def wishes_of(attendee: Attendee) -> QuerySet[PairPreference]:
    return PairPreference.objects.filter(owner=attendee, kind=PairPreference.Kind.WISH)


@transaction.atomic
def wish(attendee: Attendee, person_id: int) -> None:
    """It is accepted alike if they have blocked the wisher; the block then outranks it."""
    person = directory(attendee.event).exclude(pk=attendee.pk).filter(pk=person_id).first()
    if person is None:
        raise NotFound("unknown_person", _("This person is not in the directory."))
    if wishes_of(attendee).exclude(other=person).count() >= MOST_WISHES:
        raise Refusal("too_many_wishes", _("You can ask to meet at most %d people.") % MOST_WISHES)
    PairPreference.objects.get_or_create(
        event=attendee.event, owner=attendee, other=person, kind=PairPreference.Kind.WISH
    )


def withdraw_wish(attendee: Attendee, person_id: int) -> None:
    wishes_of(attendee).filter(other__pk=person_id).delete()


def wish_bonuses(event: Event, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pairs among these attendees with a wish between them, and what each pair gains."""
    wishes = event.pair_preferences.filter(kind=PairPreference.Kind.WISH)
    pairs = np.sort(positions(ids, integer_columns(wishes, "owner", "other").T))
    pairs, wishers = np.unique(pairs[pairs[:, 0] >= 0], axis=0, return_counts=True)
    return pairs, np.where(wishers > 1, MUTUAL_BONUS, ONE_WAY_BONUS)
