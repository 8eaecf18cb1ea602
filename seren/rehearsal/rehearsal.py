"""A whole event with simulated attendees, run through the same services as a live one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations
from random import Random
from statistics import fmean

from django.db import transaction

from matching import rounds
from matching.jobs import SEAT
from matching.models import Round
from seren.core.errors import Conflict
from seren.core.events.topics import save_tree
from seren.core.jobs.outbox import latest_job
from seren.core.jobs.running import run_pending
from seren.core.models import Event
from seren.rehearsal.population import Population
from seren.rehearsal.simulator import (
    Character,
    SignUpDesk,
    affinity,
    answer_round,
    by_table,
    draw_character,
    seats_at_tables,
)


@dataclass(frozen=True)
class Script:
    epsilon: float = 4
    rounds: int = 6
    group_size: int = 4
    pinned: int = 0
    method: str = Round.Method.SEREN
    world: str = "similar"
    seed: int = 0


@dataclass(frozen=True)
class Outcome:
    number: int
    tables: dict[int | None, list[str]]
    affinity: float
    repeats: int
    ratings: list[int]
    mentored_tables: int


class Rehearsal:
    def __init__(self, population: Population, script: Script) -> None:
        self._population, self._script = population, script
        self._rng = Random(script.seed)
        self._characters: dict[int, Character] = {}
        self._people: dict[int, str] = {}
        self._met: set[tuple[int, int]] = set()
        self.event = Event.objects.create(
            name="Rehearsal",
            slug=f"rehearsal-{Event.objects.count()}",
            is_rehearsal=True,
            topic_epsilon=script.epsilon,
            planned_rounds=script.rounds,
        )
        save_tree(self.event, population.tree)

    @transaction.atomic
    def sign_everyone_up(self, advance: Callable[[], object] = lambda: None) -> None:
        script, people = self._script, self._population.people
        topics = {topic.name: topic for topic in self.event.topics.all()}
        mentor_count = len(people) // 4 if script.world == "mentoring" else 0
        mentors = set(self._rng.sample(list(people), mentor_count))
        desk = SignUpDesk(self.event, self._rng, poster=script.method == Round.Method.PAPER)
        # Shuffled, so that no order in the file can reach the server through the attendees' ids.
        for number, person in enumerate(self._rng.sample(list(people), len(people)), 1):
            picked = [topics[name] for name in people[person]]
            character = draw_character(picked, self._rng, person in mentors)
            attendee = desk.sign_up(character, script.pinned, name=f"Simulated {number}")
            self._characters[attendee.pk] = character
            self._people[attendee.pk] = person
            advance()

    def chance_affinity(self) -> float:
        """What random tables would give, from a sample of pairs."""
        rng, characters = Random(0), list(self._characters.values())
        return fmean(affinity(*rng.sample(characters, 2)) for _ in range(20_000))

    def play(self) -> Iterator[Outcome]:
        script = self._script
        for _ in range(script.rounds):
            run_pending(include_delayed=True)  # Retrains on the round before.
            round_ = rounds.start_round(
                self.event,
                table_size=script.group_size,
                method=script.method,
                seed=self._rng.getrandbits(31),
            )
            run_pending()
            if (job := latest_job(SEAT, round_.pk)) and job.error:
                raise Conflict("not_seated", job.error)
            rounds.publish(round_)
            outcome = self._meet(round_)
            rounds.close(round_)
            yield outcome

    @transaction.atomic
    def _meet(self, round_: Round) -> Outcome:
        seats, characters = seats_at_tables(round_), self._characters
        tables = by_table(seats)
        pairs = [pair for table in tables.values() for pair in combinations(table, 2)]
        repeats = len(self._met.intersection(pairs))
        self._met.update(pairs)
        return Outcome(
            number=round_.number,
            tables={number: [self._people[pk] for pk in table] for number, table in tables.items()},
            affinity=fmean(affinity(characters[a], characters[b]) for a, b in pairs),
            repeats=repeats,
            ratings=answer_round(seats, characters, self._rng),
            mentored_tables=sum(any(characters[pk].is_mentor for pk in t) for t in tables.values()),
        )
