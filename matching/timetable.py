"""Sittings whose rounds start, publish and close by the clock."""

from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from matching import rounds
from matching.models import Round, Sitting
from matching.presence import LONGEST_BREAK, check_in_opens, next_sitting, ready_ids
from matching.reseating import last_published_round, live_round
from seren.core.errors import Conflict, Refusal
from seren.core.events.access import lock_event
from seren.core.live.feed import News, broadcast
from seren.core.models import Event
from seren.core.prepared import Prepared

RATING_TIME = timedelta(minutes=1)
"""The pause between rounds, which lets the next tables learn from the last."""
DRAFT_LEAD = timedelta(seconds=10)
_SETTINGS = ("table_size", "minutes", "walking_minutes", "format")


@transaction.atomic
def save_sitting(sitting: Sitting) -> None:
    """Add a sitting, or change one: more rounds extend it, and `held` stops it publishing."""
    event = sitting.event
    lock_event(event.pk)
    sitting.ends_at = _projected_end(sitting)
    if sitting.pk is None and sitting.ends_at <= timezone.now():
        raise Refusal("in_the_past", _("This sitting would already be over."))
    if sitting.ends_at > event.ends_at:
        raise Refusal("after_the_event", _("This sitting would end after the event does."))
    others = event.sittings.filter(cancelled=False).exclude(pk=sitting.pk)
    if clash := others.filter(starts_at__lt=sitting.ends_at, ends_at__gt=sitting.starts_at).first():
        raise Conflict("overlap", _("This would overlap the sitting of %s.") % clash)
    sitting.save()
    _announce(event)


@transaction.atomic
def cancel_sitting(sitting: Sitting) -> None:
    """Its remaining rounds do not happen. One that is running goes on to its end."""
    lock_event(sitting.event_id)
    Sitting.objects.filter(pk=sitting.pk).update(cancelled=True)
    sitting.rounds.filter(published_at=None).delete()
    _announce(sitting.event)


@transaction.atomic
def close_round(round_: Round) -> None:
    """This fixes when the next tables are due. Phones are told, or they would all ask."""
    rounds.close(round_)
    _announce(round_.event)


@transaction.atomic
def end_sitting_early(event: Event) -> None:
    rounds.end_sitting(event)
    _announce(event)


def describe_timetable(event: Event) -> dict[str, Any]:
    """When check-in opens and the next tables are due. Both are None without a timetable."""
    sitting, last = next_sitting(event), last_published_round(event.pk)
    return {
        "check_in_opens_at": check_in_opens(event, sitting),
        "next_round": {
            "number": last.number + 1 if last else 1,
            "starts_at": _next_tables_due(event, sitting),
        },
    }


def _next_tables_due(event: Event, sitting: Sitting | None) -> datetime | None:
    if sitting is None:
        return None
    due, left = _progress(sitting)
    if left:
        return due
    later = event.sittings.filter(cancelled=False, starts_at__gt=sitting.starts_at).first()
    return later.starts_at if later else None


def advance_timetables() -> None:
    """Celery beat calls this every few seconds."""
    now = timezone.now()
    over = Round.objects.filter(state=Round.State.PUBLISHED, ends_at__lte=now)
    for round_ in over.exclude(sitting=None):
        _close_if_over(round_)
    # A held or extended round can carry a sitting past the end that was last worked out.
    near = Sitting.objects.filter(starts_at__lte=now + DRAFT_LEAD, ends_at__gt=now - LONGEST_BREAK)
    for sitting in near.filter(cancelled=False):
        _advance(sitting)


@transaction.atomic
def _close_if_over(round_: Round) -> None:
    if not rounds.lock_round(round_).is_running:
        close_round(round_)


@transaction.atomic
def _advance(sitting: Sitting) -> None:
    lock_event(sitting.event_id)
    sitting.refresh_from_db()
    now, (due, left) = timezone.now(), _progress(sitting)
    ends_at, obstacle = _projected_end(sitting), ""
    live = live_round(sitting.event_id)
    is_due = left and not sitting.cancelled and due - DRAFT_LEAD <= now < ends_at
    if is_due and not (live and live.is_running):
        obstacle = _take_next_step(sitting, may_publish=now >= due and not sitting.held)
    if (ends_at, obstacle) != (sitting.ends_at, sitting.obstacle):
        Sitting.objects.filter(pk=sitting.pk).update(ends_at=ends_at, obstacle=obstacle)


def _take_next_step(sitting: Sitting, may_publish: bool) -> str:
    """Start or publish the next round, or say what is in the way."""
    event = sitting.event
    left_over = event.rounds.filter(published_at=None, sitting__ends_at__lte=timezone.now())
    left_over.exclude(sitting=sitting).delete()
    draft = rounds.unpublished_round(event)
    if draft and draft.sitting_id != sitting.pk:
        return _("Waiting for you to publish or discard the draft.")
    if len(ready_ids(event)) < 2:
        return _("Waiting for at least two people to check in.")
    try:
        if draft is None:
            settings = {name: getattr(sitting, name) for name in _SETTINGS}
            rounds.start_round(event, sitting=sitting, **settings)
        elif draft.state == Round.State.DRAFT and may_publish:
            rounds.publish(draft)
    except Refusal as refusal:
        return refusal.message
    return ""


def _progress(sitting: Sitting) -> tuple[datetime, int]:
    """When its next tables are due, and how many rounds it has yet to publish."""
    ends = [end for end in _ends_of_rounds(sitting.pk) if end] if sitting.pk else []
    due = max(ends) + RATING_TIME if ends else sitting.starts_at
    return due, max(0, sitting.round_count - len(ends))


@Prepared
def _ends_of_rounds(sitting_id: int) -> QuerySet[Round, datetime | None]:
    return Round.objects.filter(sitting=sitting_id).values_list("ends_at", flat=True)


def _projected_end(sitting: Sitting) -> datetime:
    due, left = _progress(sitting)
    each = timedelta(minutes=sitting.walking_minutes + sitting.minutes) + RATING_TIME
    return due + left * each - RATING_TIME


def _announce(event: Event) -> None:
    broadcast(event.pk, [News("timetable", describe_timetable(event), None)])
