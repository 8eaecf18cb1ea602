"""When a table goes wrong while the round is running."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from matching.jobs import request_repair
from matching.models import Presence, Seat
from matching.preferences import blocked_by
from matching.presence import change_states, checked_in
from matching.reseating import reseat, settled
from matching.rounds import lock_round
from seren.core.errors import Conflict
from seren.core.models import Attendee


@transaction.atomic
def report_empty_table(attendee: Attendee, seat: Seat) -> None:
    """Nobody came: find this person another table, and ask the others whether they are here."""
    mates = _mates_now(seat)
    if seat.round.starts_at and timezone.now() < seat.round.starts_at:
        raise Conflict(
            "too_early", _("The others may be on their way. Wait for the round to start.")
        )
    if seat.found_nobody:
        raise Conflict("already_reported", _("You have used this once. Please ask the staff."))
    seat.found_nobody = True
    seat.save(update_fields=["found_nobody"])
    mates -= settled(seat.round, [seat.table])
    gone = dict.fromkeys(mates, (None, Seat.Reason.LEFT))
    reseat(seat.round, {**gone, attendee.pk: (None, Seat.Reason.MOVING)})
    silent = checked_in(attendee.event).filter(attendee__in=mates, state=Presence.State.HERE)
    change_states(attendee.event, silent, Presence.State.ASKED)
    request_repair(seat.round)


@transaction.atomic
def move_discreetly(attendee: Attendee, seat: Seat) -> None:
    """Move away from a blocked table-mate. To the others it looks like any other change."""
    if not _mates_now(seat) & blocked_by(attendee):
        raise Conflict("nobody_blocked", _("You have blocked nobody at this table."))
    reseat(seat.round, {attendee.pk: (None, Seat.Reason.MOVING)})
    request_repair(seat.round)


def _mates_now(seat: Seat) -> set[int]:
    if not lock_round(seat.round).is_running:
        raise Conflict("round_over", _("This round is over."))
    people = set(seat.round.seats.filter(table=seat.table).values_list("attendee", flat=True))
    if seat.attendee_id not in people:
        raise Conflict("moved", _("You have already been moved from this table."))
    return people - {seat.attendee_id}
