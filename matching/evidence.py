"""Everything that the learning engine may know about an event, read from the database."""

import zlib
from dataclasses import dataclass

import numpy as np
from django.db.models.functions import Coalesce

from matching.engine.learning.evidence import Evidence, Meetings
from matching.engine.learning.model import PERSON_WIDTH, PersonState
from matching.history import integer_columns, meeting_labels, positions, taken_seats
from matching.models import Mark
from privacy.evidence import slider_values, topic_likelihoods
from privacy.models import Belief
from seren.core.events.access import members
from seren.core.models import Event


@dataclass(frozen=True)
class Crowd:
    """An event's attendees in the order of their ids, which is how the engine numbers them."""

    ids: np.ndarray
    evidence: Evidence
    bases: list[int]
    """A checksum of each person's report and pins. A belief that was based on others is stale."""


def load_crowd(event: Event) -> Crowd:
    columns = ("pk", "role", "mentor_capacity", "newcomer", "pins")
    people = list(members(event).order_by("pk").values_list(*columns, named=True))
    ids = np.array([person.pk for person in people], np.int64)
    topics, likelihood = topic_likelihoods(event, ids)
    column = {topic.pk: index for index, topic in enumerate(topics)}
    pinned = np.zeros(likelihood.shape, bool)
    for row, person in enumerate(people):
        for pin in column.keys() & person.pins:
            pinned[row, column[pin]] = True

    roles = ["mentor" if person.mentor_capacity else person.role.casefold() for person in people]
    role_names = tuple(sorted(set(roles) - {""}))
    role_index = {name: index for index, name in enumerate(role_names)}
    area_index = {area: index for index, area in enumerate(dict.fromkeys(t.area for t in topics))}
    evidence = Evidence(
        areas=np.array([area_index[topic.area] for topic in topics], np.int64),
        likelihood=likelihood,
        pinned=pinned,
        roles=np.array([role_index.get(role, -1) for role in roles], np.int64),
        role_names=role_names,
        newcomers=np.array([person.newcomer for person in people], bool),
        sliders=slider_values(event, ids),
        meetings=_load_meetings(event, ids),
    )
    tree = zlib.crc32(np.array(list(column), np.int64).tobytes())
    bases = [
        zlib.crc32(pins.data, zlib.crc32(report.data, tree))
        for report, pins in zip(likelihood, pinned, strict=True)
    ]
    return Crowd(ids, evidence, bases)


def load_beliefs(event: Event, crowd: Crowd) -> PersonState | None:
    stored = Belief.objects.filter(attendee__event=event).values_list("attendee", "basis", "values")
    by_person = {(attendee, basis): values for attendee, basis, values in stored}
    if not by_person:
        return None
    values = np.zeros((len(crowd.ids), PERSON_WIDTH), np.float32)
    known = np.zeros(len(crowd.ids), bool)
    for row, key in enumerate(zip(crowd.ids.tolist(), crowd.bases, strict=True)):
        if key in by_person:
            values[row], known[row] = np.frombuffer(by_person[key], np.float32), True
    return PersonState(values, known)


def _load_meetings(event: Event, ids: np.ndarray) -> Meetings:
    seats = taken_seats(event).annotate(value=Coalesce("rating__value", 0)).order_by("pk")
    columns = integer_columns(seats, "pk", "attendee", "round__number", "table", "value")
    columns = columns[:, positions(ids, columns[1]) >= 0]
    # Erasures and absences can leave one person at a table, which is no meeting.
    labels = meeting_labels(columns[2], columns[3])
    seat, attendee, number, table, rating = columns[:, np.bincount(labels)[labels] > 1]
    person, meeting = positions(ids, attendee), meeting_labels(number, table)

    marks = Mark.objects.filter(rating__seat__round__event=event, kind=Mark.Kind.KEEP_IN_TOUCH)
    ticking_seat, ticked = integer_columns(marks.order_by("pk"), "rating", "person")
    ticks = np.column_stack([positions(seat, ticking_seat), positions(ids, ticked)])
    ticks = ticks[(ticks >= 0).all(axis=1)]
    sat_there = np.isin(meeting[ticks[:, 0]] << 32 | ticks[:, 1], meeting << 32 | person)
    return Meetings(seat, person, number, meeting, rating, ticks[sat_there])
