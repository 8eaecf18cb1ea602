"""Large simulated events, written straight into the database to save time."""

from datetime import timedelta
from random import Random

from django.utils import timezone

from matching.models import Mark, Presence, Rating, Round, Seat
from privacy.device.reports import draw_topics
from privacy.device.topic_line import TopicLine
from privacy.models import StoredReport
from seren.core.events.topics import save_tree
from seren.core.models import Attendee, Event
from seren.rehearsal.simulator import (
    ROLES,
    Character,
    by_table,
    draw_character,
    invent_topics,
    react,
)

TREE = [(f"Area {n // 10}", f"Topic {n}") for n in range(200)]
TABLE_SIZE = 4
BATCH = 5000


def make_crowd(people: int, past_rounds: int, seed: int = 0) -> Event:
    """Everyone has reported and is checked in. Past rounds were seated at random, and rated."""
    rng, now = Random(seed), timezone.now()
    event = Event.objects.create(name=f"{people:,} people", slug=f"crowd-{Event.objects.count()}")
    save_tree(event, TREE)
    topics = list(event.topics.all())
    line = TopicLine(1, tuple(topic.pk for topic in topics))
    truths = [draw_character(invent_topics(topics, rng), rng) for _ in range(people)]
    cards = [
        Attendee(
            event=event,
            name=f"Simulated {number}",
            organisation=f"Example {rng.randrange(people // 5 + 1)}",
            role=rng.choice(ROLES),
            newcomer=rng.random() < 0.3,
            languages=["en"],
            pins=[truth.topics[0].pk] if rng.random() < 0.3 else [],
            is_simulated=True,
        )
        for number, truth in enumerate(truths)
    ]
    attendees = Attendee.objects.bulk_create(cards, BATCH)
    characters = {attendee.pk: truth for attendee, truth in zip(attendees, truths, strict=True)}
    reports = []
    for attendee, truth in zip(attendees, truths, strict=True):
        report = draw_topics([t.pk for t in truth.topics], attendee.pins, line, 4, rng)
        reports.append(StoredReport(attendee=attendee, key="simulated", **report.to_json()))
    StoredReport.objects.bulk_create(reports, BATCH)
    here = {"state": Presence.State.HERE, "until": now + timedelta(hours=3), "confirmed_at": now}
    Presence.objects.bulk_create([Presence(attendee=a, **here) for a in attendees], BATCH)
    for number in range(1, past_rounds + 1):
        times = dict.fromkeys(("published_at", "starts_at", "ends_at"), now)
        round_ = event.rounds.create(number=number, state=Round.State.CLOSED, seed=0, **times)
        _meet_at_random(round_, characters, rng)
    return event


def _meet_at_random(round_: Round, characters: dict[int, Character], rng: Random) -> None:
    order = enumerate(rng.sample(list(characters), len(characters)))
    seats = Seat.objects.bulk_create(
        [Seat(round=round_, attendee_id=pk, table=n // TABLE_SIZE + 1) for n, pk in order], BATCH
    )
    tables, ratings, marks = by_table(seats), [], []
    for seat in seats:
        if answers := react(seat.attendee_id, tables[seat.table], characters, rng):
            ratings.append(Rating(seat_id=seat.pk, value=answers[0]))
            tick = {"rating_id": seat.pk, "kind": Mark.Kind.KEEP_IN_TOUCH}
            marks += [Mark(person_id=mate, **tick) for mate in answers[1]]
    Rating.objects.bulk_create(ratings, BATCH)
    Mark.objects.bulk_create(marks, BATCH)
