"""Who sat with whom and what they said of it, and the graph of the meetings that went well."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

GOOD_RATING = 4
# A rating is spread over a whole table, whereas a tick is about one person.
GOOD_MEETING, TICK, CONNECTION = 0.5, 1.0, 1.0


@dataclass(frozen=True)
class Encounters:
    """A row for each person and each of their table-mates, so every pair appears both ways round.

    People, rounds and meetings (one table in one round) are numbered from 0.
    """

    people: int
    person: np.ndarray
    mate: np.ndarray
    round: np.ndarray
    meeting: np.ndarray
    rating: np.ndarray
    """What `person` gave the meeting; 0 if they skipped it."""
    ticked: np.ndarray

    def weights(self) -> np.ndarray:
        """How much each row ties its two people together."""
        forth, back = self.person * self.people + self.mate, self.mate * self.people + self.person
        returned = self.ticked & np.isin(forth, back[self.ticked])
        good = self.rating >= GOOD_RATING
        return GOOD_MEETING * good + TICK * self.ticked + CONNECTION / 2 * returned

    def graph(self, weights: np.ndarray) -> csr_array:
        directed = csr_array((weights, (self.person, self.mate)), shape=(self.people,) * 2)
        return directed + directed.T
