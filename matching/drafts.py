"""What an organiser sees of a round's seats, and changes by hand. Scores are never among it."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from matching.engine.violations import Kind, violations
from matching.hall import current_seats, load_hall
from matching.models import Round, Seat
from matching.reseating import reseat
from matching.rounds import lock_round
from seren.core.errors import Conflict
from seren.core.models import Attendee

RULES = {
    # Says neither who, nor whether it is a block or the organiser's own keep-apart pair.
    Kind.FORBIDDEN: gettext_lazy("a seating rule keeps two of these people apart"),
    Kind.NO_SHARED_LANGUAGE: gettext_lazy("no language is shared by everyone"),
    Kind.OVER_CAPACITY: gettext_lazy("there are more people than chairs"),
    Kind.NOT_STEP_FREE: gettext_lazy("someone needs a step-free table"),
    Kind.FIXED_SEAT: gettext_lazy("a host or mentor must stay at their own table"),
    Kind.ALONE: gettext_lazy("someone sits alone"),
    Kind.REPEAT: gettext_lazy("these two have met before"),
    Kind.SAME_ORGANISATION: gettext_lazy("these two are from the same organisation"),
    Kind.ONLY_NEWCOMERS: gettext_lazy("everyone is a newcomer"),
}


@dataclass(frozen=True)
class Caveat:
    kind: Kind
    table: int
    attendees: list[int]

    @property
    def text(self) -> str:
        return str(RULES[self.kind])


def caveats(round_: Round) -> list[Caveat]:
    """The soft rules that these seats break.

    Hard ones are left out. Publishing repairs them, and one that appeared on a finished draft
    would show the organiser that someone at that table had just blocked someone.
    """
    hall = load_hall(round_, current_seats(round_))
    return [
        Caveat(found.kind, int(hall.numbers[found.table]), hall.ids[list(found.people)].tolist())
        for found in violations(hall.problem, hall.problem.start)
        if not found.hard
    ]


@transaction.atomic
def move(round_: Round, attendee: Attendee, table: int) -> None:
    """Give someone who is in the round a seat at this table."""
    _edit(lock_round(round_), {attendee.pk: table})


@transaction.atomic
def swap(round_: Round, first: Attendee, second: Attendee) -> None:
    """Exchange two people's places. One of them may have had no seat."""
    seated = current_seats(lock_round(round_))
    _edit(round_, {first.pk: seated.get(second.pk), second.pk: seated.get(first.pk)})


def _edit(round_: Round, tables: Mapping[int, int | None]) -> None:
    if round_.state not in (Round.State.DRAFT, Round.State.PUBLISHED):
        raise Conflict("not_editable", _("Only a draft or the current round can be changed."))
    if round_.seats.filter(attendee__in=tables).count() < len(tables):
        raise Conflict("not_in_round", _("That person is not in this round. Check them in first."))
    seated = current_seats(round_)
    hall = load_hall(round_, seated, tables, past=False)
    if unknown := set(tables.values()) - {None, *hall.numbers.tolist()}:
        raise Conflict("unknown_table", _("This round has no table %d.") % unknown.pop())

    after = {pk: table for pk, table in {**seated, **tables}.items() if table}
    already_broken = hall.broken_rules(hall.problem.start)
    for broken in hall.broken_rules(hall.plan_of(after)):
        if broken not in already_broken:
            message = _("Nothing was changed, because then at table %(table)d %(rule)s.")
            details = {"table": hall.numbers[broken.table], "rule": RULES[broken.kind]}
            raise Conflict("breaks_rule", message % details)
    reseat(round_, {pk: (t, "" if t else Seat.Reason.NO_CHAIR) for pk, t in tables.items()})
