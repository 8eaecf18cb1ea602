"""The tables on offer in one round, and who is tied to which."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from matching.engine.tables import open_floor
from matching.models import Format, Round
from seren.core.events.models import MOST_MENTEES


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
        places = places or _unlimited(len(people) + len(mentors), MOST_MENTEES, seated)
        talking = Counter(seated.values() if round_.published_at else ())
        return _mentor_floor(places, mentors, seated, talking, len(people))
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
    places: list[Place],
    mentors: list[Any],
    seated: Mapping[int, int],
    talking: Counter[int],
    people: int,
) -> Floor:
    """Each mentor gets a table, cut down to the mentees that they take.

    No other table is used, except that those already `talking` at one stay if their mentor goes.
    """
    by_number = {place.number: place for place in places}
    chosen = {m.pk: by_number.pop(seated[m.pk]) for m in mentors if seated.get(m.pk) in by_number}
    # Step-free tables are used first, as mentees who need one can sit nowhere else.
    free = sorted(by_number.values(), key=lambda place: (not place.step_free, -place.seats))
    waiting = [mentor for mentor in mentors if mentor.pk not in chosen]
    waiting.sort(key=lambda mentor: (not mentor.needs_step_free, -mentor.mentor_capacity))
    chosen.update((mentor.pk, place) for mentor, place in zip(waiting, free, strict=False))

    chairs = {mentor.pk: mentor.mentor_capacity + 1 for mentor in mentors}
    tables = [p._replace(seats=min(p.seats, chairs[pk])) for pk, p in chosen.items()]
    tables += [
        place._replace(seats=min(place.seats, talking[place.number]))
        for place in free[len(waiting) :]
        if talking[place.number]
    ]
    sizes = range(2, MOST_MENTEES + 2)
    enough = (size for size in sizes if sum(min(t.seats, size) for t in tables) >= people)
    table_size = next(enough, max([2, *(table.seats for table in tables)]))
    return Floor(sorted(tables), table_size, {pk: place.number for pk, place in chosen.items()})
