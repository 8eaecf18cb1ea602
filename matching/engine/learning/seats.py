"""Seats as rows of a regression."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from matching.engine.learning.cards import Term, Traits, term_factors
from matching.engine.learning.evidence import Flags, Floats, Integers
from matching.engine.learning.history import History

_IMAGINED_ANSWERS = 4


@dataclass(frozen=True)
class Seats:
    traits: Traits
    person: Integers
    interest: Floats
    """The mean shared interest expected at the table."""
    mates: csr_array
    """(seats, people): each row shares out 1 among the table-mates."""
    ticks: csr_array
    """The same, for ticked table-mates only."""
    rating: Floats

    @classmethod
    def of(cls, past: History, traits: Traits, interest: Floats) -> "Seats":
        mates, ticks = past.mate_shares(), past.mate_shares()
        ticks.data *= past.ticked
        return cls(traits, past.person, interest, mates, ticks, past.rating)

    def only(self, chosen: Flags) -> "Seats":
        columns = "person", "interest", "mates", "ticks", "rating"
        return replace(self, **{name: getattr(self, name)[chosen] for name in columns})

    def features(self, terms: list[Term]) -> Floats:
        raters, mates = term_factors(self.traits, terms)
        return raters[self.person] * (self.mates @ mates)

    def raters(self) -> csr_array:
        seats = np.arange(len(self.person) + 1)
        return csr_array((np.ones(len(self.person)), self.person, seats), shape=self.mates.shape)

    def popularity(self) -> Floats:
        """How much more often each person was ticked than their raters' habits would suggest."""
        raters, ticked = self.raters(), self.ticks.sum(axis=1)
        usual = ticked.sum() / max(len(ticked), 1)
        habit = usual + raters.T @ (ticked - usual) / (raters.sum(axis=0) + _IMAGINED_ANSWERS)
        surplus = self.ticks.sum(axis=0) - self.mates.T @ habit[self.person]
        return surplus / (self.mates.sum(axis=0) + _IMAGINED_ANSWERS)
