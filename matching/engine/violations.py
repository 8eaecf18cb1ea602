"""What is wrong with a plan: the one check for drafts, manual swaps and publishing."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from matching.engine.problem import (
    ANY_LANGUAGE,
    LANGUAGE_BITS,
    NO_ORGANISATION,
    NO_SEAT,
    Array,
    Plan,
    Problem,
)
from matching.engine.tables import head_counts, table_mates, together


class Kind(StrEnum):
    FORBIDDEN = "forbidden"
    NO_SHARED_LANGUAGE = "no_shared_language"
    OVER_CAPACITY = "over_capacity"
    NOT_STEP_FREE = "not_step_free"
    FIXED_SEAT = "fixed_seat"
    ALONE = "alone"
    REPEAT = "repeat"
    SAME_ORGANISATION = "same_organisation"
    ONLY_NEWCOMERS = "only_newcomers"


SOFT = frozenset({Kind.REPEAT, Kind.SAME_ORGANISATION, Kind.ONLY_NEWCOMERS})


@dataclass(frozen=True)
class Violation:
    kind: Kind
    table: int
    people: tuple[int, ...]
    """The pair or the person concerned, or else everyone at the table; in ascending order."""

    @property
    def hard(self) -> bool:
        return self.kind not in SOFT


class Reason(StrEnum):
    NOBODY_ELSE = "nobody_else"
    NO_CHAIR = "no_chair"
    NO_SHARED_LANGUAGE = "no_shared_language"
    NO_STEP_FREE_SEAT = "no_step_free_seat"
    OTHER_RULES = "other_rules"
    """Covers blocks, without saying that there is one."""


def violations(problem: Problem, plan: Plan) -> list[Violation]:
    """Every broken rule, hard ones first. Having no seat breaks none: see `why_unseated`."""
    plan = np.asarray(plan, dtype=np.int64)
    tables = len(problem.capacities)
    counts = head_counts(plan, tables)
    seated = np.flatnonzero(plan != NO_SEAT)
    by_table = seated[np.argsort(plan[seated], kind="stable")]
    ends = np.cumsum(counts)

    def whole_tables(broken: Array) -> list[Array]:
        return [by_table[ends[t] - counts[t] : ends[t]] for t in np.flatnonzero(broken)]

    def pairs_among(pairs: Array) -> Array:
        return np.unique(np.sort(pairs[together(plan, pairs)]), axis=0)

    mates = table_mates(plan)
    first, second = problem.organisations[mates.T]
    regulars = head_counts(plan[~problem.newcomers], tables)
    on_steps = problem.needs_step_free[seated] & ~problem.step_free[plan[seated]]
    displaced = (problem.fixed[seated] != NO_SEAT) & (problem.fixed[seated] != plan[seated])
    found = {
        Kind.FORBIDDEN: pairs_among(problem.forbidden),
        Kind.NO_SHARED_LANGUAGE: whole_tables(shared_languages(problem, plan) == 0),
        Kind.OVER_CAPACITY: whole_tables(counts > problem.capacities),
        Kind.NOT_STEP_FREE: seated[on_steps, None],
        Kind.FIXED_SEAT: seated[displaced, None],
        Kind.ALONE: whole_tables(counts == 1),
        Kind.REPEAT: pairs_among(problem.met),
        Kind.SAME_ORGANISATION: mates[(first == second) & (first != NO_ORGANISATION)],
        Kind.ONLY_NEWCOMERS: whole_tables((counts > 1) & (regulars == 0)),
    }
    return [
        Violation(kind, int(plan[people[0]]), tuple(people.tolist()))
        for kind, groups in found.items()
        for people in groups
    ]


def shared_languages(problem: Problem, plan: Plan) -> Array:
    """For each table, the mask of the languages that everyone at it speaks."""
    shared = np.full(len(problem.capacities), ANY_LANGUAGE)
    seated = plan != NO_SEAT
    np.bitwise_and.at(shared, plan[seated], problem.languages[seated])
    return shared


def why_unseated(problem: Problem, plan: Plan) -> dict[int, Reason]:
    """A reason for each person without a seat. It never looks at who blocked whom."""
    plan = np.asarray(plan, dtype=np.int64)
    waiting = np.flatnonzero(plan == NO_SEAT)
    counts = head_counts(plan, len(problem.capacities))
    has_chair = counts < problem.limits
    # An empty table is of use only if somebody could come along to it.
    has_company = len(waiting) > 1 or bool((counts > 2).any())
    usable = has_chair & ((counts > 0) | ((problem.limits > 1) & has_company))
    shared = shared_languages(problem, plan)
    speakers = np.array([np.count_nonzero(problem.languages & bit) for bit in LANGUAGE_BITS])
    spoken_by_two = np.bitwise_or.reduce(LANGUAGE_BITS[speakers > 1])

    def reason(languages: np.uint64, needs_step_free: bool, fixed: int) -> Reason:
        if problem.people == 1:
            return Reason.NOBODY_ELSE
        if not languages & spoken_by_two:
            return Reason.NO_SHARED_LANGUAGE
        allowed = problem.step_free | (not needs_step_free)
        if fixed != NO_SEAT:
            allowed = allowed & (np.arange(len(counts)) == fixed)
        if needs_step_free and not (allowed & usable).any() and (usable.any() or not allowed.any()):
            return Reason.NO_STEP_FREE_SEAT
        if fixed != NO_SEAT and counts[fixed] == 0 and problem.limits[fixed] > 1:
            return Reason.NOBODY_ELSE
        if not (allowed & usable).any():
            return Reason.NO_CHAIR
        if not (shared[allowed & usable] & languages).any():
            return Reason.NO_SHARED_LANGUAGE
        return Reason.OTHER_RULES

    needs = {
        int(p): (problem.languages[p], bool(problem.needs_step_free[p]), int(problem.fixed[p]))
        for p in waiting
    }
    reasons = {need: reason(*need) for need in set(needs.values())}
    return {person: reasons[need] for person, need in needs.items()}
