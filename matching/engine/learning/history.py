"""Past meetings, indexed by seat and by edge: an edge leads from a seat to one table-mate."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from matching.engine.learning.evidence import Flags, Floats, Integers, Meetings

_HELD_OUT_SHARE = 0.15
_BLOCK = 4096


class History(NamedTuple):
    """Seats are sorted by person and edges by seat. A seat without table-mates is left out."""

    first_seat: Integers
    """(people + 1,): person i has the seats from first_seat[i] up to first_seat[i + 1]."""
    person: Integers
    rating: Floats
    answered: Flags
    held_out: Flags
    table: Integers
    first_edge: Integers
    """(seats + 1,)"""
    seat: Integers
    mate: Integers
    back: Integers
    """The same edge, seen from the other seat."""
    ticked: Flags

    def seat_means(self, by_edge: Floats) -> Floats:
        return np.bincount(self.seat, by_edge, len(self.person)) / np.diff(self.first_edge)

    def shared_interest(self, interests: Floats) -> Floats:
        """For each seat, the mean dot product with the table-mates' interests."""
        mates, blocks = self.mate_shares(), range(0, len(self.person), _BLOCK)
        return np.concatenate(
            [
                np.einsum(
                    "sk,sk->s",
                    interests[self.person[at : at + _BLOCK]],
                    mates[at : at + _BLOCK] @ interests,
                )
                for at in blocks
            ]
        )

    def without(self, seats: Flags) -> "History":
        """As if these seats had not answered."""
        return self._replace(
            answered=self.answered & ~seats, ticked=self.ticked & ~seats[self.seat]
        )

    def mate_shares(self) -> csr_array:
        """(seats, people): multiplying by it averages over each seat's table-mates."""
        shares = 1 / np.diff(self.first_edge)[self.seat].astype(np.float32)
        shape = len(self.person), len(self.first_seat) - 1
        return csr_array((shares, self.mate, self.first_edge), shape=shape)


def index_meetings(meetings: Meetings, people: int) -> History:
    _, table, sizes = np.unique(meetings.meeting, return_inverse=True, return_counts=True)
    rows = np.lexsort((meetings.round, meetings.person))
    rows = rows[sizes[table[rows]] > 1]
    person, table = meetings.person[rows].astype(np.int64), table[rows]
    seats = len(rows)

    at_table = csr_array((np.ones(seats), (np.arange(seats), table)), shape=(seats, len(sizes)))
    together = at_table @ at_table.T
    together.sort_indices()
    seat, other = (index.astype(np.int64) for index in together.nonzero())
    seat, other = seat[seat != other], other[seat != other]

    ticks = meetings.ticks.astype(np.int64).reshape(-1, 2)
    return History(
        first_seat=np.searchsorted(person, np.arange(people + 1)),
        person=person,
        rating=meetings.rating[rows].astype(np.float64),
        answered=meetings.rating[rows] > 0,
        held_out=is_held_out(meetings.seat[rows]),
        table=table,
        first_edge=np.searchsorted(seat, np.arange(seats + 1)),
        seat=seat,
        mate=person[other],
        back=np.lexsort((seat, other)),
        ticked=np.isin(rows[seat] * people + person[other], ticks[:, 0] * people + ticks[:, 1]),
    )


def is_held_out(seat_ids: Integers) -> Flags:
    """A seat is held out for good, so no earlier model has been fitted to its rating either."""
    golden_ratio = (5**0.5 - 1) / 2
    return seat_ids * golden_ratio % 1 < _HELD_OUT_SHARE
