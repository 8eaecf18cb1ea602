"""An event's meetings and pins, read from the database as the map's plain data."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np

from matching.connections import ticks
from matching.engine.tables import table_mates
from matching.history import integer_columns, meeting_labels, positions, taken_seats
from seren.core.events.access import members
from seren.core.models import Event
from seren.insights.communities.encounters import Encounters


@dataclass(frozen=True)
class History:
    ids: np.ndarray
    """The attendees who have sat at a table, whom the encounters count from 0."""
    encounters: Encounters
    rated_at: np.ndarray
    """For each encounter, when its rating last changed, or None."""

    def contributions(self, rows: np.ndarray) -> list[tuple[int, datetime, None]]:
        """For `release`: everyone behind these rated encounters, and when they last rated."""
        latest: dict[int, datetime] = {}
        raters = self.ids[self.encounters.person[rows]].tolist()
        for who, when in zip(raters, self.rated_at[rows], strict=True):
            latest[who] = max(when, latest.get(who, when))
        return [(who, when, None) for who, when in latest.items()]


def load_history(event: Event) -> History:
    # Ticks first: one that arrived between the two queries would belong to no counted rating.
    marks = ticks().filter(rating__seat__round__event=event)
    ticking_seat, ticked = integer_columns(marks, "rating", "person")
    seats = taken_seats(event).filter(attendee__removed_at=None).order_by("pk")
    columns = ("pk", "attendee", "round__number", "table", "rating__value", "rating__updated_at")
    *numbers, value, rated_at = np.array(list(seats.values_list(*columns)), object).reshape(-1, 6).T
    seat, attendee, number, table = np.array(numbers, np.int64)
    ids, person = np.unique(attendee, return_inverse=True)
    meeting = meeting_labels(number, table)
    pairs = table_mates(meeting)
    mine, theirs = np.concatenate([pairs, pairs[:, ::-1]]).T
    known = positions(ids, ticked) >= 0
    tick_codes = (ticking_seat * len(ids) + positions(ids, ticked))[known]
    rating = np.where(value.astype(bool), value, 0).astype(np.int64)
    encounters = Encounters(
        people=len(ids),
        person=person[mine],
        mate=person[theirs],
        round=number[mine] - 1,
        meeting=meeting[mine],
        rating=rating[mine],
        ticked=np.isin(seat[mine] * len(ids) + person[theirs], tick_codes) & (rating[mine] > 0),
    )
    return History(ids, encounters, rated_at[mine])


def load_pins(event: Event, ids: np.ndarray) -> list[set[str]]:
    """What each of these people has pinned: topics, and their areas, which more people share."""
    names = {pk: (area, name) for pk, area, name in event.topics.values_list("pk", "area", "name")}
    pins = dict(members(event).values_list("pk", "pins"))
    return [{name for pin in pins.get(pk, ()) for name in names[pin]} for pk in ids.tolist()]
