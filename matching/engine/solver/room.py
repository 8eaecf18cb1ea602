"""A plan under construction, which knows who may sit where under the hard rules."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from matching.engine.problem import ANY_LANGUAGE, NO_SEAT, Array, Plan, Problem
from matching.engine.tables import head_counts, together
from matching.engine.violations import shared_languages

Move = tuple[int, int]
"""A person and their new table."""


class Room:
    """Breaks no hard rule, except that someone may sit alone for a while."""

    def __init__(self, problem: Problem, rough: Plan) -> None:
        """Start from a plan that may break rules, less the fewest people who must get up."""
        self.problem = problem
        self.is_fixed = problem.fixed != NO_SEAT
        self.reserved = head_counts(problem.fixed, len(problem.capacities)) > 0
        self.apart: dict[int, set[int]] = defaultdict(set)
        for first, second in problem.forbidden.tolist():
            if first != second:
                self.apart[first].add(second)
                self.apart[second].add(first)

        self.plan = np.where(self.is_fixed, problem.fixed, rough)
        on_steps = np.isin(self.plan, np.flatnonzero(~problem.step_free))
        self.plan[on_steps & problem.needs_step_free] = NO_SEAT
        self.limits = problem.limits
        self.counts = head_counts(self.plan, len(self.limits))
        self.languages = shared_languages(problem, self.plan)
        self.members: list[list[int]] = [[] for _ in self.limits]
        for person, table in enumerate(self.plan.tolist()):
            if table != NO_SEAT:
                self.members[table].append(person)

        broken = (self.languages == 0) | (self.counts > problem.capacities)
        broken[self.plan[problem.forbidden[together(self.plan, problem.forbidden), 0]]] = True
        for table in np.flatnonzero(broken).tolist():
            leaving = set(self.members[table]) - set(self._who_stays(table))
            self.apply((person, NO_SEAT) for person in leaving)

    def apply(self, moves: Iterable[Move]) -> list[Move]:
        """Make the moves, and return those that would undo them."""
        undo = []
        for person, table in moves:
            old = int(self.plan[person])
            undo.append((person, old))
            self.plan[person] = table
            if old != NO_SEAT:
                self.members[old].remove(person)
                self._recount(old)
            if table != NO_SEAT:
                self.members[table].append(person)
                self._recount(table)
        return undo[::-1]

    def allowed(self, person: int) -> Array:
        """The tables that suit a person, whoever else is there."""
        suits = self.problem.step_free | (not self.problem.needs_step_free[person])
        if self.is_fixed[person]:
            return suits & (np.arange(len(suits)) == self.problem.fixed[person])
        return suits & ((self.counts > 0) | ~self.reserved)

    def joinable(self, person: int) -> Array:
        """The tables in use at which a person could take a free chair."""
        tables = self.allowed(person) & (self.counts > 0) & (self.counts < self.limits)
        tables &= (self.languages & self.problem.languages[person]) != 0
        taken = self.plan[[person, *self.apart[person]]]
        tables[taken[taken != NO_SEAT]] = False
        return tables

    def companions(self, people: list[int], table: int) -> Array:
        """Everyone else who could sit with these people at this table."""
        problem = self.problem
        able = (problem.languages & self._shared(people)) != 0
        able &= ~self.is_fixed | (problem.fixed == table)
        if not problem.step_free[table]:
            able &= ~problem.needs_step_free
        for person in people:
            able[[person, *self.apart[person]]] = False
        return able

    def can_replace(self, person: int, other: int) -> bool:
        """Whether a person gets on with all who would stay if `other` gave up their chair."""
        return self._get_on(person, [p for p in self.members[self.plan[other]] if p != other])

    def _get_on(self, person: int, people: list[int]) -> bool:
        return self.apart[person].isdisjoint(people) and self._shared([person, *people]) != 0

    def _shared(self, people: list[int]) -> np.uint64:
        shared = ANY_LANGUAGE
        for person in people:
            shared &= self.problem.languages[person]
        return shared

    def _recount(self, table: int) -> None:
        self.counts[table] = len(self.members[table])
        self.languages[table] = self._shared(self.members[table])

    def _who_stays(self, table: int) -> list[int]:
        """As many of a table's people as can stay together, the fixed ones before all others."""
        problem = self.problem
        order = sorted(
            self.members[table], key=lambda p: (problem.movable[p], -problem.priority[p])
        )

        def admit(queue: list[int]) -> list[int]:
            staying: list[int] = []
            for person in sorted(queue, key=lambda p: not self.is_fixed[p]):
                if len(staying) < problem.capacities[table] and self._get_on(person, staying):
                    staying.append(person)
            return staying

        trials = [admit(order[first:] + order[:first]) for first in range(len(order))]
        return max(trials, key=lambda staying: (len(staying), -problem.movable[staying].sum()))
