"""How a simulated attendee signs up and answers. The services are told none of these constants."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean
from typing import Any

from matching.models import Presence, Seat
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

    @property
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


def answer(
    attendee: Attendee,
    seat: Seat,
    table: Collection[int],
    characters: Mapping[int, Character],
    rng: Random,
) -> int | None:
    """Perhaps rate the meeting of the attendees at `table`, and return the rating."""
    me = characters[attendee.pk]
    liking = {mate: affinity(me, characters[mate]) for mate in sorted(table) if mate != attendee.pk}
    if not liking or rng.random() >= ANSWER_RATE:
        return None
    mentored = not me.is_mentor and any(characters[mate].is_mentor for mate in liking)
    feeling = 2.5 + 3 * fmean(liking.values()) + me.leniency + mentored + rng.gauss(0, 0.6)
    value = min(5, max(1, round(feeling)))
    ticks = [mate for mate, a in liking.items() if rng.random() < 1 / (1 + math.exp(2.5 - 5 * a))]
    rate(attendee, seat, value, ticks)
    return value
