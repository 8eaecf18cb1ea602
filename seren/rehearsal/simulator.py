"""How a simulated attendee signs up and answers. The services are told none of these constants."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from statistics import fmean
from typing import Any

from matching.models import Presence, Round, Seat
from matching.presence import set_presence
from matching.ratings import rate
from privacy.device.ledger import MAX_TOTAL_EPSILON, Ledger, ServerRecord
from privacy.device.stores import MemoryStore
from privacy.device.topic_line import MAX_PICKS, TopicLine
from privacy.reports import receive_report
from seren.core.events.cards import fill_profile
from seren.core.events.topics import current_line
from seren.core.models import Attendee, Event, Topic

ANSWER_RATE = 0.8
MENTOR = "Mentor"
ROLES = ("Engineer", "Researcher", "Student", "Designer", "Founder")


@dataclass(frozen=True)
class Character:
    """The truth about someone, which the server can only infer."""

    topics: Sequence[Topic]
    leniency: float = 0
    is_mentor: bool = False

    @cached_property
    def interests(self) -> set[object]:
        """Their topics, and the areas above them."""
        return {node for topic in self.topics for node in (topic.pk, topic.area)}


def draw_character(topics: Sequence[Topic], rng: Random, is_mentor: bool = False) -> Character:
    return Character(topics, rng.gauss(0, 0.4), is_mentor)


def affinity(first: Character, second: Character) -> float:
    mine, theirs = first.interests, second.interests
    return len(mine & theirs) / math.sqrt(len(mine) * len(theirs)) if mine and theirs else 0


class SignUpDesk:
    """Takes characters through the real device code and into an event."""

    def __init__(self, event: Event, rng: Random, *, poster: bool = False) -> None:
        line = current_line(event)
        self._event, self._rng, self._poster = event, rng, poster
        self._line = TopicLine(line.version, tuple(line.topics))

    def sign_up(self, character: Character, pins: int, **card: Any) -> Attendee:
        rng, epsilon = self._rng, self._event.topic_epsilon
        picks = rng.sample([t.pk for t in character.topics], min(len(character.topics), MAX_PICKS))
        role = MENTOR if character.is_mentor else rng.choice(ROLES)
        attendee = Attendee(event=self._event, is_simulated=True)
        fill_profile(attendee, {"role": role, "pins": picks[:pins], **card})
        attendee.save()

        phone = Ledger(MemoryStore(), cap=max(MAX_TOTAL_EPSILON, epsilon), rng=rng)
        phone.keep_picks(picks)
        if self._poster:
            entry = phone.prepare_poster(self._line, epsilon, ServerRecord())
        else:
            entry = phone.prepare_topics(attendee.pins, self._line, epsilon, ServerRecord())
        assert entry is not None  # A new phone always has a report to send.
        receive_report(attendee, entry.report.to_json(), entry.id)
        set_presence(attendee, Presence.State.HERE, by_staff=True)
        return attendee


def react(
    person: int, table: Collection[int], characters: Mapping[int, Character], rng: Random
) -> tuple[int, list[int]] | None:
    """One attendee's rating of a table, and whom they tick; None if they do not answer."""
    me = characters[person]
    liking = {mate: affinity(me, characters[mate]) for mate in sorted(table) if mate != person}
    if not liking or rng.random() >= ANSWER_RATE:
        return None
    mentored = not me.is_mentor and any(characters[mate].is_mentor for mate in liking)
    feeling = 2.5 + 3 * fmean(liking.values()) + me.leniency + mentored + rng.gauss(0, 0.6)
    ticks = [mate for mate, a in liking.items() if rng.random() < 1 / (1 + math.exp(2.5 - 5 * a))]
    return min(5, max(1, round(feeling))), ticks


def clicks_on(character: Character, topics: Sequence[Topic], sponsor: str, rng: Random) -> bool:
    """Whether they click a campaign on these topics. Some sponsors appeal more to everyone."""
    appeal = Random(sponsor).uniform(-2, 2)
    return rng.random() < 1 / (
        1 + math.exp(3 - appeal - 5 * affinity(character, Character(topics)))
    )


def answer_round(
    seats: Sequence[Seat], characters: Mapping[int, Character], rng: Random
) -> list[int]:
    """Have the simulated attendees in these seats answer, and return their ratings."""
    tables, ratings = by_table(seats), []
    for seat in seats:
        if not seat.attendee.is_simulated:
            continue
        if answers := react(seat.attendee_id, tables[seat.table], characters, rng):
            rate(seat.attendee, seat, *answers)
            ratings.append(answers[0])
    return ratings


def seats_at_tables(round_: Round) -> list[Seat]:
    seats = round_.seats.exclude(table=None).select_related("attendee__event")
    return list(seats.order_by("table", "attendee"))


def by_table(seats: Sequence[Seat]) -> dict[int | None, list[int]]:
    tables = defaultdict(list)
    for seat in seats:
        tables[seat.table].append(seat.attendee_id)
    return tables


def invent_topics(topics: Sequence[Topic], rng: Random) -> list[Topic]:
    """Up to six picks, most of them from one area."""
    home = rng.choice(topics).area
    near = [topic for topic in topics if topic.area == home]
    picks = [rng.choice(near if rng.random() < 0.6 else topics) for _ in range(rng.randint(2, 6))]
    return list(dict.fromkeys(picks))
