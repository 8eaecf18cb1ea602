"""Blocks, and the organiser's keep-apart pairs."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from matching.models import PairPreference
from seren.core.errors import Refusal
from seren.core.events.access import lock_event
from seren.core.models import Attendee
from seren.core.prepared import Prepared


def blocks(event_id: int) -> QuerySet[PairPreference]:
    """The one query behind every use of blocks. `owner` has blocked `other`."""
    return PairPreference.objects.filter(event=event_id, kind=PairPreference.Kind.BLOCK)


def blocked_by(attendee: Attendee) -> set[int]:
    """Whom this person's own phone hides. The blocked must never notice a difference."""
    return blocked_by_each([attendee])[attendee.pk]


def blocked_by_each(attendees: Sequence[Attendee]) -> dict[int, set[int]]:
    """For some people at one event."""
    hidden: dict[int, set[int]] = {attendee.pk: set() for attendee in attendees}
    for owner, other in _blocks_by(attendees[0].event_id, set(hidden)):
        hidden[owner].add(other)
    return hidden


def cut_off_from(attendee: Attendee) -> set[int]:
    """Everyone with a block between them and this person, in either direction."""
    pairs = _blocks_around(attendee.event_id, attendee.pk)
    return {person for pair in pairs for person in pair} - {attendee.pk}


@Prepared
def _blocks_by(event_id: int, owners: set[int]) -> QuerySet[PairPreference, tuple[int, int]]:
    return blocks(event_id).filter(owner__in=owners).values_list("owner", "other")


@Prepared
def _blocks_around(event_id: int, person: int) -> QuerySet[PairPreference, tuple[int, int]]:
    return blocks(event_id).filter(Q(owner=person) | Q(other=person)).values_list("owner", "other")


@transaction.atomic
def separate(owner: Attendee, other: Attendee, kind: PairPreference.Kind) -> None:
    """Never seat these two together again. A table that they already share stays as it is."""
    if owner == other or owner.event_id != other.event_id:
        raise Refusal("not_a_pair", _("Choose two different people at this event."))
    # Publishing checks its draft under the same lock, so no block slips in between.
    lock_event(owner.event_id)
    PairPreference.objects.get_or_create(
        event_id=owner.event_id, owner=owner, other=other, kind=kind
    )


def kept_apart(event_id: int) -> QuerySet[PairPreference]:
    return PairPreference.objects.filter(event=event_id, kind=PairPreference.Kind.KEEP_APART)


def keep_apart(first: Attendee, second: Attendee) -> None:
    """The organiser's pairs have no direction, so each is stored one way round."""
    owner, other = sorted((first, second), key=lambda person: person.pk)
    separate(owner, other, PairPreference.Kind.KEEP_APART)
