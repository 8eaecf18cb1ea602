"""Who is here. A check-in lasts for one sitting of back-to-back rounds."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from matching.models import Presence, Round, Sitting
from matching.reseating import give_up_seat, live_round, offer_seat
from seren.core.errors import Conflict
from seren.core.events.access import lock_event, require_open
from seren.core.live.feed import News, broadcast
from seren.core.models import Attendee, Event
from seren.core.prepared import Prepared

State = Presence.State

CHECK_IN_LEAD = timedelta(minutes=20)
"""How long before a sitting on the timetable its check-in opens."""
LONGEST_BREAK = timedelta(minutes=45)
"""A longer gap between rounds ends the sitting."""
LONGEST_WAIT = timedelta(hours=3)
"""Without a timetable, how long a check-in waits for its first round."""


def checked_in(event: Event) -> QuerySet[Presence]:
    return _checked_in_at(timezone.now()).filter(attendee__event=event)


def _checked_in_at(now: datetime) -> QuerySet[Presence]:
    valid = Presence.objects.filter(attendee__removed_at=None, until__gt=now)
    return valid.exclude(state=State.AWAY)


@Prepared
def _presences(attendee_ids: set[int], now: datetime) -> QuerySet[Presence]:
    return _checked_in_at(now).filter(attendee__in=attendee_ids)


def ready_ids(event: Event) -> set[int]:
    """Those who want a seat in the next round."""
    return set(checked_in(event).filter(state=State.HERE).values_list("attendee", flat=True))


def next_sitting(event: Event) -> Sitting | None:
    """The sitting that is under way, or else the next one."""
    return _next_sitting.first(event.pk, timezone.now())


@Prepared
def _next_sitting(event_id: int, now: datetime) -> QuerySet[Sitting]:
    return Sitting.objects.filter(event=event_id, cancelled=False, ends_at__gt=now)[:1]


def check_in_opens(event: Event, sitting: Sitting | None) -> datetime | None:
    """When check-in opens for the next sitting, or None if it is open now."""
    if sitting is None or sitting.starts_at - CHECK_IN_LEAD <= timezone.now():
        return None
    # The organiser may be running a round outside the timetable.
    if (live := live_round(event.pk)) and live.is_running:
        return None
    return sitting.starts_at - CHECK_IN_LEAD


def describe_presence(attendee: Attendee) -> dict[str, Any]:
    return describe_presences({attendee.pk})[attendee.pk]


def describe_presences(attendee_ids: set[int]) -> dict[int, dict[str, Any]]:
    found = {p.pk: _describe(p.state, p.until) for p in _presences(attendee_ids, timezone.now())}
    return {pk: found.get(pk) or _describe(State.AWAY, None) for pk in attendee_ids}


@transaction.atomic
def set_presence(attendee: Attendee, state: str, *, by_staff: bool = False) -> None:
    """HERE checks in or resumes, SKIPPING and PAUSED affect later rounds, AWAY leaves at once."""
    event = attendee.event
    lock_event(event.pk)
    presence = _presences.first({attendee.pk}, timezone.now())
    if state == State.HERE:
        require_open(event)
        until = _end_of_sitting(event, presence, by_staff)
    elif presence:
        until = presence.until
    elif state == State.AWAY:
        until = timezone.now()
    else:
        raise Conflict("not_checked_in", _("You are not checked in."))
    Presence(attendee=attendee, state=state, until=until, confirmed_at=timezone.now()).save()
    broadcast(event.pk, [News("presence", _describe(state, until), [attendee.pk])])
    if state == State.HERE:
        offer_seat(attendee)
    elif state == State.AWAY:
        give_up_seat(attendee)


def change_states(event: Event, presences: QuerySet[Presence], state: State) -> list[int]:
    """Change people's state on their behalf, tell their phones, and return who they were."""
    rows = list(presences.values_list("attendee", "until"))
    presences.update(state=state)
    alike: dict[datetime | None, list[int]] = defaultdict(list)
    for pk, until in rows:
        alike[None if state == State.AWAY else until].append(pk)
    broadcast(event.pk, [News("presence", _describe(state, at), ids) for at, ids in alike.items()])
    return [pk for pk, _until in rows]


def carry_over(round_: Round) -> None:
    """Make every check-in last until the break after this round, or after its sitting."""
    until, presences = _end_of_break(round_), checked_in(round_.event)
    if round_.published_at is None:
        presences = presences.filter(until__lt=until)  # A draft may yet be discarded.
    presences.update(until=until)


def _end_of_break(round_: Round) -> datetime:
    ends = [round_.ends_at or timezone.now(), round_.sitting.ends_at if round_.sitting else None]
    return max(filter(None, ends)) + LONGEST_BREAK


def _end_of_sitting(event: Event, presence: Presence | None, by_staff: bool) -> datetime:
    sitting, now = next_sitting(event), timezone.now()
    if sitting and sitting.starts_at - CHECK_IN_LEAD <= now:
        return sitting.ends_at + LONGEST_BREAK
    if (live := live_round(event.pk)) and live.is_running:
        return _end_of_break(live)
    if presence:
        return max(presence.until, now + LONGEST_BREAK)
    if not by_staff and (opens := check_in_opens(event, sitting)):
        when = f"{opens.astimezone(event.zone):%a %d %b, %H:%M}"
        raise Conflict("check_in_closed", _("Check-in opens on %s.") % when)
    return now + LONGEST_WAIT


def _describe(state: str, until: datetime | None) -> dict[str, Any]:
    return {"state": str(state), "until": None if state == State.AWAY else until}
