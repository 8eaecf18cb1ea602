"""The pairs that a bridges round tries to seat together. They are shown to nobody."""

from time import sleep

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone

from matching.history import integer_columns, positions
from matching.models import Format, PairPreference, Round
from seren.core.bulk import insert_columns
from seren.core.events.access import lock_event, members
from seren.core.events.deleting import PAUSE_SECONDS
from seren.core.jobs.running import Claim
from seren.core.models import Event

# In the solver's units; see `wishes`. A mutual wish still counts for more.
BONUS = 1.0
PEOPLE_A_STEP = 1000


def replace_bridges(event: Event, pairs: np.ndarray, claim: Claim) -> None:
    """Store these distinct (m, 2) attendee ids, in short transactions that hold up no round."""
    everyone = list(event.attendees.order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(everyone), PEOPLE_A_STEP):
        if start:
            sleep(PAUSE_SECONDS)
        owners = everyone[start : start + PEOPLE_A_STEP]
        step = pairs[np.isin(pairs[:, 0], owners)]
        with claim.commit():
            lock_event(event.pk, shared=True)  # Holds off erasure, and no rating.
            (not_erased,) = integer_columns(members(event), "pk")
            owner, other = step[np.isin(step, not_erased).all(axis=1)].T.tolist()
            _bridges(event).filter(owner__in=owners).delete()
            insert_columns(
                PairPreference,
                {"owner": owner, "other": other},
                event=event.pk,
                kind=PairPreference.Kind.BRIDGE,
                created_at=timezone.now(),
            )


def bridge_pairs(round_: Round, ids: np.ndarray) -> np.ndarray:
    """The pairs among these attendees that count in this round: none, in any other format."""
    if round_.format != Format.BRIDGES:
        return np.empty((0, 2), np.int64)
    pairs = positions(ids, integer_columns(_bridges(round_.event), "owner", "other").T)
    return pairs[(pairs >= 0).all(axis=1)]


def _bridges(event: Event) -> QuerySet[PairPreference]:
    return event.pair_preferences.filter(kind=PairPreference.Kind.BRIDGE)
