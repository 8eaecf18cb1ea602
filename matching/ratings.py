"""Rating a meeting, ticking table-mates, and marking those who did not come."""

from collections import Counter
from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from matching.connections import announce_connections
from matching.jobs import request_retraining
from matching.meetings import answers_at
from matching.models import Mark, Presence, Rating, Seat
from matching.preferences import blocked_by
from matching.presence import change_states, checked_in
from seren.core.bulk import insert_columns
from seren.core.errors import NotFound, Refusal
from seren.core.events.access import lock_event, require_open
from seren.core.models import Attendee
from seren.core.prepared import Prepared

RATING_MODEL = "ratings"
# A hall rates within moments of each other; one training should cover them all.
_GATHERING_TIME = timedelta(seconds=10)


@transaction.atomic
def rate(
    attendee: Attendee,
    seat: Seat,
    value: int | None,
    keep_in_touch: Collection[int] = (),
    absent: Collection[int] = (),
) -> None:
    """Store or replace the answers for a seat from `access_meeting`."""
    require_open(attendee.event)
    lock_event(attendee.event_id, shared=True)
    seats = {each.attendee_id: each for each in _lock_table(seat.round_id, seat.table)}
    if attendee.pk not in seats:
        raise NotFound("not_your_meeting", _("You did not sit at this meeting."))
    ticked, missed = set(keep_in_touch), set(absent)
    _check(seat, seats.keys() - {attendee.pk}, value, ticked, missed)

    marks: dict[str, list[int]] = {
        Mark.Kind.KEEP_IN_TOUCH: sorted(ticked),
        Mark.Kind.ABSENT: sorted(missed),
    }
    before = answers_at({seat.pk}).get(seat.pk, {})
    if before == {"value": value, **marks}:
        return  # Or it would count among the changes behind which a release hides one person's.
    if before:
        Rating.objects.filter(seat=seat).delete()
    insert_columns(Rating, {"seat": [seat.pk], "value": [value]}, updated_at=timezone.now())
    for kind, people in marks.items():
        if people:
            insert_columns(Mark, {"person": people}, rating=seat.pk, kind=kind)
    if missed or before.get(Mark.Kind.ABSENT) or any(each.absent for each in seats.values()):
        _settle_absences(attendee, seat, seats)
    announce_connections(attendee, ticked.difference(before.get(Mark.Kind.KEEP_IN_TOUCH, ())))
    # Last, so that every rater locks in one order: seats, presence, the feed, the job.
    request_retraining(attendee.event_id, _GATHERING_TIME)


@Prepared
def _lock_table(round_id: int, table: int) -> QuerySet[Seat]:
    return Seat.objects.filter(round=round_id, table=table).select_for_update().order_by("pk")


def _check(
    seat: Seat, mates: set[int], value: int | None, ticked: set[int], missed: set[int]
) -> None:
    # A phone that was offline may still show someone who has since got up.
    if strangers := (ticked | missed) - mates:
        gone = Seat.objects.filter(round=seat.round_id, left_table=seat.table).exclude(pk=seat.pk)
        if gone.filter(attendee__in=strangers).count() < len(strangers):
            raise Refusal("not_a_table_mate", _("You can mark only the people at your table."))
    if ticked & missed:
        raise Refusal("ticked_and_absent", _("You cannot tick someone who did not come."))
    if value is None and mates - missed - blocked_by(seat.attendee):
        raise Refusal("no_rating", _("Rate the meeting from 1 to 5."))
    if value is not None and not 1 <= value <= 5:
        raise Refusal("rating_out_of_range", _("Rate the meeting from 1 to 5."))


def _settle_absences(attendee: Attendee, seat: Seat, seats: dict[int, Seat]) -> None:
    """Someone was absent if most who answered say so. Their own answer is a vote that they came."""
    answers = Rating.objects.filter(seat__in=seats.values()).count()
    marks = Mark.objects.filter(rating__seat__in=seats.values(), kind=Mark.Kind.ABSENT)
    votes = Counter(marks.values_list("person", flat=True))
    event = attendee.event
    for person, theirs in seats.items():
        was_absent = 2 * votes[person] > answers
        if was_absent == theirs.absent:
            continue
        Seat.objects.filter(pk=theirs.pk).update(absent=was_absent)
        if event.rounds.filter(number__gt=seat.round.number, published_at__isnull=False).exists():
            continue  # Old news says nothing about whether they are here now.
        silent_since = checked_in(event).filter(
            attendee=person, confirmed_at__lte=theirs.moved_at or seat.round.published_at
        )
        here, asked = Presence.State.HERE, Presence.State.ASKED
        before, after = (here, asked) if was_absent else (asked, here)
        change_states(event, silent_since.filter(state=before), after)
