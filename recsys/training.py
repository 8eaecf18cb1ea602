"""Retraining an event's recommender, from taps and pins alone. Only the slow worker runs this.

Every attendee can compare two versions, so a version must not differ from the last by one person.
"""

import secrets
from collections import defaultdict
from dataclasses import asdict
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count
from django.utils.translation import gettext as _

from privacy.release import CROWD
from recsys.head_starts import current_head_start, head_start_version
from recsys.hyperbolic.data import Likes, Space
from recsys.hyperbolic.layout import untrained_space
from recsys.models import Tap
from recsys.spaces import RECOMMENDER, Rows, current_space, indices
from seren.core.artifacts.versions import store_version
from seren.core.events.access import members
from seren.core.jobs.running import Claim
from seren.core.models import Event

BEFORE_ANY_TAP = "2000-01-01T00:00:00+00:00"


class Tapped(NamedTuple):
    person: int
    item: int
    at: datetime


class Fit(NamedTuple):
    space: Space
    examples: int = 0
    error: float | None = None
    previous_error: float | None = None


def retrain(event_id: int, claim: Claim) -> None:
    event = Event.objects.get(pk=event_id)
    rows, taps, seen_until = Rows.of(event), _taps(event), _seen_until(event)
    current, start = current_space(event, rows), head_start_version(event)
    if len({tap.person for tap in taps if tap.at > seen_until}) >= CROWD:
        # Only a space for the very same tree and items may keep its place by doing better.
        rival = current[0] if current and current[1] == rows else None
        fit = _fit(event, rows, taps, rival, _judges(taps, seen_until) if rival else set(), claim)
        seen_until = taps[-1].at
    elif current is None or _awaits_head_start(event, current[0], start):
        fit = Fit(_before_taps(event, rows))
    else:
        return  # The bundle places new and edited items from their topics.
    arrays, settings = fit.space.to_arrays()
    origins = {"rows": asdict(rows), "seen_until": seen_until.isoformat(), "head_start": start}
    with claim.commit():
        store_version(
            event,
            RECOMMENDER,
            arrays,
            {**settings, **origins},
            examples=fit.examples,
            error=fit.error,
            previous_error=fit.previous_error,
        )


def _awaits_head_start(event: Event, space: Space, start: int) -> bool:
    """A space that has learned from taps gives way only to one that predicts taps as well."""
    versions = event.artifacts.filter(kind=RECOMMENDER, settings__head_start=start)
    return start > 0 and not space.learned.any() and not versions.exists()


def _before_taps(event: Event, rows: Rows) -> Space:
    catalogue, start = rows.catalogue(), current_head_start(event, rows.topic_ids)
    space = untrained_space(catalogue)
    return start.applied_to(space, catalogue) if start else space


def _fit(
    event: Event,
    rows: Rows,
    taps: list[Tapped],
    rival: Space | None,
    judges: set[int],
    claim: Claim,
) -> Fit:
    # Imported late: torch is large, and most events never need it before their first taps.
    from recsys.hyperbolic.training import held_out_error, train

    catalogue, pins = rows.catalogue(), dict(members(event).values_list("pk", "pins"))
    lessons = _in_whole_crowds([tap for tap in taps if tap.person not in judges])
    space = train(
        catalogue,
        _likes(lessons, pins, rows),
        # A known seed would let anyone check a guess at the taps by training again.
        seed=secrets.randbits(32),
        progress=lambda done: claim.progress(done, _("Learning from taps")),
        min_people=CROWD,
        start=current_head_start(event, rows.topic_ids),
    )
    if rival is None or not judges:
        return Fit(space, len(lessons))
    test = _likes([tap for tap in taps if tap.person in judges], pins, rows)
    errors = (held_out_error(candidate, catalogue, test) for candidate in (space, rival))
    return Fit(space, len(lessons), *errors)


def _taps(event: Event) -> list[Tapped]:
    """Taps on rarer items must not even decide when a version comes, or which one wins."""
    taps = Tap.objects.filter(item__event=event, attendee__removed_at=None)
    crowded = taps.values("item").annotate(people=Count("pk")).filter(people__gte=CROWD)
    oldest_first = taps.filter(item__in=crowded.values("item")).order_by("tapped_at", "pk")
    return [Tapped(*tap) for tap in oldest_first.values_list("attendee", "item", "tapped_at")]


def _seen_until(event: Event) -> datetime:
    versions = event.artifacts.filter(kind=RECOMMENDER).order_by("version")
    last = versions.values_list("settings__seen_until", flat=True).last()
    return datetime.fromisoformat(last or BEFORE_ANY_TAP)


def _judges(taps: list[Tapped], seen_until: datetime) -> set[int]:
    """People to hold out, whom no earlier version has seen; none unless a crowd is left over."""
    known = {tap.person for tap in taps if tap.at <= seen_until}
    fresh = list({tap.person for tap in taps} - known)
    if len(fresh) < 2 * CROWD:
        return set()
    return set(secrets.SystemRandom().sample(fresh, max(CROWD, len(fresh) // 5)))


def _in_whole_crowds(taps: list[Tapped]) -> list[Tapped]:
    """Each item's oldest 10, 20, 30... taps, so that no item moves for the sake of one more."""
    by_item = defaultdict(list)
    for tap in taps:
        by_item[tap.item].append(tap)
    return [tap for own in by_item.values() for tap in own[: len(own) // CROWD * CROWD]]


def _likes(taps: list[Tapped], pins: dict[int, list[int]], rows: Rows) -> Likes:
    by_person = defaultdict(list)
    for tap in taps:
        by_person[tap.person].append(tap.item)
    return Likes(
        items=indices(list(by_person.values()), rows.item_ids),
        topics=indices([pins.get(person, []) for person in by_person], rows.topic_ids),
    )
