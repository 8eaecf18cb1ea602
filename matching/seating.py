"""The worker's side of a round: drafting its tables, and repairing them.

Both solve outside any transaction, then check under the event's lock that the result still holds.
"""

import json
from dataclasses import replace

import numpy as np
from django.utils.translation import gettext as _

from matching.bridges import BONUS, bridge_pairs
from matching.engine import solver
from matching.engine.problem import NO_SEAT, Plan, Problem
from matching.engine.tables import head_counts
from matching.hall import Hall, current_seats, load_hall
from matching.history import positions
from matching.models import Round, Seat
from matching.presence import ready_ids
from matching.reseating import reseat, settled, turn_away_the_waiting
from matching.rounds import drop_those_who_left, go_live, lock_round
from matching.training import score_pairs
from matching.wishes import wish_bonuses
from seren.core.bulk import insert_columns
from seren.core.errors import Conflict
from seren.core.events.access import lock_event, members
from seren.core.jobs.running import Claim

State = Round.State
_DRAFTED = (State.DRAFT, State.PUBLISHING)
_MOST_TRIES = 10


def seat_round(round_id: int, claim: Claim) -> None:
    waiting = Round.objects.select_related("event").filter(pk=round_id, state=State.SEATING)
    round_ = waiting.first()
    if round_ is None:
        return
    claim.progress(0.05, _("Reading who is here"))
    hall = load_hall(round_, {}, ready_ids(round_.event))
    claim.progress(0.2, _("Scoring pairs"))
    bridges = bridge_pairs(round_, hall.ids)
    problem = replace(_scored(round_, hall, bridges), future=_planned_future(round_, hall))
    problem, at_random = _with_control_tables(problem, round_.event.random_share)

    def progress(fraction: float) -> None:
        claim.progress(0.4 + 0.5 * fraction, _("Finding the best tables"))

    if round_.method == Round.Method.PAPER:
        plan, *later = [solver.algorithm_one(problem)]
    else:
        plan, *later = solver.plan_ahead(problem, progress)
    if not round_.event.tables.exists():
        plan = _without_gaps(plan)
    tables, reasons = np.array(list(hall.places(plan).values()), object).reshape(-1, 2).T
    columns = {"attendee": hall.ids, "table": tables, "reason": reasons, "at_random": at_random}
    if later:
        columns["later_tables"] = np.array(list(map(json.dumps, np.transpose(later).tolist())))
    with claim.commit():
        lock_event(round_.event_id)
        if waiting.update(state=State.DRAFT, bridged=len(bridges) > 0):
            not_erased = np.isin(hall.ids, list(members(round_.event).values_list("pk", flat=True)))
            kept = {name: values[not_erased].tolist() for name, values in columns.items()}
            insert_columns(Seat, kept, round=round_id)


def repair_round(round_id: int, claim: Claim) -> None:
    # Scores take longest to load, so they are left out once the hall has changed under us.
    if not any(_try_repair(round_id, claim, scored=not tried) for tried in range(_MOST_TRIES)):
        raise Conflict("unsettled", _("The hall kept changing during the repair. Try again."))


def _try_repair(round_id: int, claim: Claim, scored: bool) -> bool:
    rounds = Round.objects.select_related("event").filter(pk=round_id)
    round_ = rounds.first()
    if round_ is None or round_.state == State.SEATING:
        return True
    if round_.published_at and not round_.is_running:
        with claim.commit():
            if not lock_round(round_).is_running:
                turn_away_the_waiting(round_)
        return not round_.is_running
    claim.progress(0.2, _("Repairing the tables"))
    hall = _hall_to_repair(round_)
    problem = _scored(round_, hall, bridge_pairs(round_, hall.ids)) if scored else hall.problem
    places = hall.places(solver.repair(problem))
    seated = {attendee: table for attendee, (table, _reason) in places.items() if table}

    with claim.commit():
        lock_event(round_.event_id)
        if not rounds.filter(state=round_.state, revision=round_.revision).exists():
            return False
        if round_.state in _DRAFTED and not places.keys() <= drop_those_who_left(round_):
            return False
        # The rules are read afresh against the stored seats, which they may excuse.
        fresh = load_hall(round_, current_seats(round_), places, past=False)
        if not (fresh.allows(seated) and np.isin(hall.ids, fresh.ids).all()):
            return False
        reseat(round_, places)
        if round_.state == State.PUBLISHING:
            go_live(round_)
    return True


def _hall_to_repair(round_: Round) -> Hall:
    seated, ready = current_seats(round_), ready_ids(round_.event)
    if round_.state in _DRAFTED:
        return load_hall(round_, {pk: table for pk, table in seated.items() if pk in ready}, ready)
    unseated = dict(round_.seats.filter(table=None).values_list("attendee", "reason"))
    moving = {pk for pk, reason in unseated.items() if reason == Seat.Reason.MOVING}
    declined = {pk for pk, reason in unseated.items() if reason in Seat.BY_CHOICE}
    latecomers = ready - declined if round_.takes_latecomers else set()
    return _holding_still(load_hall(round_, seated, moving | latecomers), settled(round_))


def _holding_still(hall: Hall, people: set[int]) -> Hall:
    """Fix these people where they sit, unless that is alone."""
    start = hall.problem.start
    in_company = np.isin(start, np.flatnonzero(head_counts(start, len(hall.numbers)) > 1))
    fixed = np.where(in_company & np.isin(hall.ids, list(people)), start, hall.problem.fixed)
    return replace(hall, problem=replace(hall.problem, fixed=fixed))


def _scored(round_: Round, hall: Hall, bridges: np.ndarray) -> Problem:
    if len(hall.ids) < 2:
        return hall.problem
    rounds_left = _rounds_left(round_)
    left, right = score_pairs(round_, hall.ids, rounds_left)
    pairs, bonuses = wish_bonuses(round_.event, hall.ids)
    pairs, bonuses = np.vstack([pairs, bridges]), np.append(bonuses, np.full(len(bridges), BONUS))
    scored = replace(hall.problem, left=left, right=right, bonus_pairs=pairs, bonuses=bonuses)
    return replace(scored, rounds_left=rounds_left)


def _rounds_left(round_: Round) -> int | None:
    """This one included, if the organiser has said how many there will be."""
    if planned := round_.event.planned_rounds:
        return planned - round_.number + 1 if planned >= round_.number else None
    if sitting := round_.sitting:
        return max(1, sitting.round_count - sitting.rounds.filter(number__lt=round_.number).count())
    return None


def _planned_future(round_: Round, hall: Hall) -> np.ndarray:
    previous = Seat.objects.filter(
        round__event=round_.event, round__number=round_.number - 1, later_tables__isnull=False
    )
    planned = {pk: later for pk, later in previous.values_list("attendee", "later_tables") if later}
    unplanned = [NO_SEAT] * max(map(len, planned.values()), default=0)
    rows = [planned.get(attendee, unplanned) for attendee in hall.ids.tolist()]
    return np.array(rows, np.int64).reshape(len(rows), len(unplanned)).T


def _without_gaps(plan: Plan) -> Plan:
    """Where tables are made up on the spot, nobody should look for a number that is not there."""
    return positions(np.unique(plan[plan != NO_SEAT]), plan)


def _with_control_tables(problem: Problem, per_cent: int) -> tuple[Problem, np.ndarray]:
    """Fix a random share of tables as chance would seat them under the same rules."""
    if not per_cent:
        return problem, np.zeros(problem.people, bool)
    rng = np.random.default_rng(problem.seed)
    noise = rng.standard_normal((problem.people, 4))
    blind = replace(problem, left=noise, right=noise, bonuses=0 * problem.bonuses, rounds_left=None)
    chance = solver.solve(blind)
    counts = head_counts(chance, len(problem.capacities))
    control = (rng.random(len(counts)) < per_cent / 100) & (counts > 0)
    at_random = np.isin(chance, np.flatnonzero(control))
    fixed = np.where(at_random, chance, problem.fixed)
    capacities = np.where(control, counts, problem.capacities)
    return replace(problem, fixed=fixed, capacities=capacities), at_random
