"""The worker's side of learning: retraining between rounds, and scoring pairs for one."""

import time
from datetime import timedelta

import numpy as np
from django.utils import timezone
from django.utils.translation import gettext as _

from matching.engine.learning.factors import pair_factors
from matching.engine.learning.model import Model
from matching.engine.learning.training import train
from matching.evidence import load_beliefs, load_crowd
from matching.history import positions
from matching.models import Format, Rating, Round
from matching.ratings import RATING_MODEL
from privacy.evidence import poster_vectors
from privacy.models import Belief
from seren.core.artifacts.versions import load_current, store_version
from seren.core.events.access import lock_event, members
from seren.core.jobs.running import Claim
from seren.core.models import Event

RUSH_PER_SECOND = 15
LONGEST_WAIT_SECONDS = 25


def retrain(event_id: int, claim: Claim) -> None:
    event = Event.objects.get(pk=event_id)
    _wait_for_a_lull(event, claim)
    claim.progress(0.1, _("Reading the ratings"))
    crowd = load_crowd(event)
    ratings = int(np.count_nonzero(crowd.evidence.meetings.rating))
    if not ratings:
        return
    claim.progress(0.3, _("Learning from the ratings"))
    trained = train(crowd.evidence, _current_model(event), load_beliefs(event, crowd), seed=ratings)
    beliefs = [
        Belief(attendee_id=attendee, basis=basis, values=values.astype(np.float32).tobytes())
        for attendee, basis, values in zip(
            crowd.ids.tolist(), crowd.bases, trained.people.values, strict=True
        )
    ]
    with claim.commit():
        lock_event(event_id, shared=True)  # Holds off erasure, and no rating.
        store_version(
            event,
            RATING_MODEL,
            trained.model.arrays,
            trained.model.settings,
            examples=trained.ratings,
            error=trained.error,
            previous_error=trained.previous_error,
        )
        not_erased = set(members(event).values_list("pk", flat=True))
        Belief.objects.filter(attendee__event=event).delete()
        Belief.objects.bulk_create([b for b in beliefs if b.attendee_id in not_erased], 2000)


def _wait_for_a_lull(event: Event, claim: Claim) -> None:
    """Training takes every core, which a hall that is still rating needs more."""
    if event.is_rehearsal:
        return
    ratings = Rating.objects.filter(seat__round__event=event)
    before = ratings.filter(updated_at__lte=timezone.now() - timedelta(seconds=1)).count()
    for _second in range(LONGEST_WAIT_SECONDS):
        now = ratings.count()
        if now - before < RUSH_PER_SECOND:
            return
        claim.progress(0, _("Waiting for the last ratings"))
        time.sleep(1)
        before = now


def score_pairs(
    round_: Round, ids: np.ndarray, rounds_left: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """The solver's factors for these attendees, from whatever has been learned so far."""
    event = round_.event
    if (vectors := poster_vectors(event, ids)) is not None:
        return vectors / 2, vectors
    crowd = load_crowd(event)
    # Anyone erased a moment ago borrows a row; their seat is dropped before it is stored.
    present = np.maximum(positions(crowd.ids, ids), 0)
    return pair_factors(
        crowd.evidence,
        _current_model(event),
        load_beliefs(event, crowd),
        present,
        rounds_left,
        round_.seed,
        mixed=round_.format == Format.MIXED,
    )


def _current_model(event: Event) -> Model | None:
    stored = load_current(event, RATING_MODEL)
    return Model(*stored) if stored else None
