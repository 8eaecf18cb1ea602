"""The tables on offer in one round, and who is tied to which."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Any, NamedTuple

from matching.engine.tables import open_floor
from matching.models import Format, Round


class Place(NamedTuple):
    number: int
    seats: int
    step_free: bool
    host: int | None


@dataclass(frozen=True)
class Floor:
    places: list[Place]
    table_size: int
    fixed: dict[int, int] = field(default_factory=dict)
    """The table number of each host or mentor."""


def lay_floor(round_: Round, people: Sequence[Any], seated: Mapping[int, int]) -> Floor:
    """`seated` maps attendees to the table numbers that they hold in this round so far."""
    places = [Place(*row) for row in round_.event.tables.values_list(*Place._fields)]
    if round_.format == Format.MENTORS:
        mentors = [person for person in people if person.mentor_capacity]
        most = max((mentor.mentor_capacity for mentor in mentors), default=1) + 1
        places = places or _unlimited(len(people) + len(mentors), most, seated)
        return _mentor_floor(places, mentors, seated, len(people))
    if round_.format == Format.HOSTED:
        here, in_use = {person.pk for person in people}, set(seated.values())
        places = [place for place in places if place.host in here or place.number in in_use]
        hosts = {place.host: place.number for place in places if place.host and place.host in here}
        return Floor(places, round_.table_size, hosts)
    return Floor(places or _unlimited(len(people), round_.table_size, seated), round_.table_size)


def _unlimited(people: int, table_size: int, seated: Mapping[int, int]) -> list[Place]:
    capacities = open_floor(max(people, 2 * max(seated.values(), default=0)), table_size)
    return [Place(number, seats, True, None) for number, seats in enumerate(capacities.tolist(), 1)]


def _mentor_floor(
    places: list[Place], mentors: list[Any], seated: Mapping[int, int], people: int
) -> Floor:
    """Each mentor gets a table, cut down to the mentees that they take. No other table is used."""
    by_number = {place.number: place for place in places}
    chosen = {m.pk: by_number.pop(seated[m.pk]) for m in mentors if seated.get(m.pk) in by_number}
    # Step-free tables are used first, as mentees who need one can sit nowhere else.
    free = sorted(by_number.values(), key=lambda place: (not place.step_free, -place.seats))
    waiting = [mentor for mentor in mentors if mentor.pk not in chosen]
    waiting.sort(key=lambda mentor: (not mentor.needs_step_free, -mentor.mentor_capacity))
    chosen.update((mentor.pk, place) for mentor, place in zip(waiting, free, strict=False))

    chairs = {mentor.pk: mentor.mentor_capacity + 1 for mentor in mentors}
    tables = sorted(p._replace(seats=min(p.seats, chairs[pk])) for pk, p in chosen.items())
    largest = max((table.seats for table in tables), default=2)
    table_size = max(2, min(largest, ceil(people / max(len(tables), 1))))
    return Floor(tables, table_size, {pk: place.number for pk, place in chosen.items()})
