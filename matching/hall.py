"""One round's people, tables and rules, read from the database into the solver's terms."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np
from django.db.models import Count

from matching.engine.problem import NO_ORGANISATION, NO_SEAT, Plan, Problem
from matching.engine.tables import table_mates, together
from matching.engine.violations import Violation, violations, why_unseated
from matching.floor import lay_floor
from matching.history import integer_columns, meeting_labels, positions, taken_seats
from matching.models import PairPreference, Round, Seat
from seren.core.events.access import members
from seren.core.events.languages import language_mask
from seren.core.events.organisations import organisation_key

_COLUMNS = ("pk", "languages", "organisation", "newcomer", "needs_step_free", "mentor_capacity")
_APART = (PairPreference.Kind.BLOCK, PairPreference.Kind.KEEP_APART)


@dataclass(frozen=True)
class Hall:
    """The solver counts people and tables from 0; `ids` and `numbers` translate."""

    ids: np.ndarray
    numbers: np.ndarray
    problem: Problem
    """Without scores, so that web processes can build one. `start` holds the present seats."""

    def plan_of(self, seated: Mapping[int, int]) -> Plan:
        return _plan(self.ids, self.numbers, seated)

    def places(self, plan: Plan) -> dict[int, tuple[int | None, str]]:
        """Each attendee's table number, or None and the reason."""
        reasons = why_unseated(self.problem, plan)
        numbers = self.numbers.tolist()
        return {
            attendee: (None, str(reasons[row])) if table == NO_SEAT else (numbers[table], "")
            for row, (attendee, table) in enumerate(
                zip(self.ids.tolist(), plan.tolist(), strict=True)
            )
        }

    def broken_rules(self, plan: Plan) -> list[Violation]:
        return [violation for violation in violations(self.problem, plan) if violation.hard]

    def allows(self, seated: Mapping[int, int]) -> bool:
        """Whether these seats break no hard rule, and all their people and tables still exist."""
        plan = self.plan_of(seated)
        return np.count_nonzero(plan != NO_SEAT) == len(seated) and not self.broken_rules(plan)


def current_seats(round_: Round) -> dict[int, int]:
    return {pk: table for pk, table in round_.seats.values_list("attendee", "table") if table}


def load_hall(
    round_: Round, seated: Mapping[int, int], waiting: Collection[int] = (), *, past: bool = True
) -> Hall:
    """A hall of those `seated` and those `waiting`. Hard rules need nothing from the `past`."""
    event, wanted = round_.event, {*seated, *waiting}
    everyone = members(event).order_by("pk").values_list(*_COLUMNS, named=True)
    people = [person for person in everyone if person.pk in wanted]
    ids = np.array([person.pk for person in people], np.int64)
    floor = lay_floor(round_, people, seated)
    numbers = np.array([place.number for place in floor.places], np.int64)
    start = _plan(ids, numbers, seated)

    apart = event.pair_preferences.filter(kind__in=_APART)
    forbidden = positions(ids, integer_columns(apart, "owner", "other").T)
    forbidden = forbidden[(forbidden >= 0).all(axis=1)]
    if round_.published_at:
        # Someone who blocks a table-mate chooses whether to move; an unasked move would tell.
        forbidden = forbidden[~together(start, forbidden)]
    employers = [organisation_key(person.organisation) for person in people]
    labels = {key: label for label, key in enumerate(dict.fromkeys(employers))}
    labels[""] = NO_ORGANISATION

    problem = Problem(
        people=len(people),
        table_size=floor.table_size,
        capacities=np.array([place.seats for place in floor.places]),
        step_free=np.array([place.step_free for place in floor.places]),
        fixed=_plan(ids, numbers, floor.fixed),
        forbidden=forbidden,
        languages=np.array(
            [language_mask(person.languages or event.languages) for person in people], np.uint64
        ),
        needs_step_free=np.array([person.needs_step_free for person in people]),
        organisations=np.array([labels[key] for key in employers]),
        newcomers=np.array([person.newcomer for person in people]),
        start=start,
        seed=round_.seed,
    )
    if past:
        problem = replace(problem, met=_met(round_, ids), priority=_sat_out(round_, ids))
    return Hall(ids, numbers, problem)


def _plan(ids: np.ndarray, numbers: np.ndarray, seated: Mapping[int, int]) -> Plan:
    return positions(numbers, np.array([seated.get(pk, 0) for pk in ids.tolist()], np.int64))


def _met(round_: Round, ids: np.ndarray) -> np.ndarray:
    seats = taken_seats(round_.event).filter(round__number__lt=round_.number).order_by("pk")
    attendee, number, table = integer_columns(seats, "attendee", "round__number", "table")
    pairs = positions(ids, attendee)[table_mates(meeting_labels(number, table))]
    return pairs[(pairs >= 0).all(axis=1)]


def _sat_out(round_: Round, ids: np.ndarray) -> np.ndarray:
    """How often each person wanted a seat and got none."""
    seats = Seat.objects.filter(
        round__event=round_.event, round__number__lt=round_.number, table=None
    ).exclude(reason__in=Seat.BY_CHOICE)
    times = dict(seats.values_list("attendee").annotate(Count("pk")))
    return np.array([times.get(attendee, 0) for attendee in ids.tolist()])
