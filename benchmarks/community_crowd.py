"""A simulated event whose communities are known, for measuring and testing the map."""

from random import Random

from django.utils import timezone

from benchmarks.crowds import BATCH, TABLE_SIZE, make_crowd
from matching.models import Mark, Rating, Round, Seat
from seren.core.models import Attendee, Event
from seren.rehearsal.simulator import by_table, draw_character, react

STRAYS = 0.25


def make_tribes(
    people: int, tribes: int, rounds: int, seed: int = 0
) -> tuple[Event, dict[int, int]]:
    """The event, and each attendee's tribe. Their reports say nothing of it; half pin its topic.

    Tribes 0 and 1 share an area, as do 2 and 3, and so on; but odd tribes have sat in one hall and
    even ones in another. Within a hall most people sat with their own tribe.
    """
    rng, event = Random(seed), make_crowd(people, 0, seed)
    topics, attendees = (
        list(event.topics.order_by("position")),
        list(event.attendees.order_by("pk")),
    )
    tribe_of, characters = {}, {}
    for number, attendee in enumerate(attendees):
        tribe = tribe_of[attendee.pk] = number % tribes
        topic = topics[10 * (tribe // 2) + tribe % 2]
        characters[attendee.pk] = draw_character([topic], rng)
        attendee.pins = [topic.pk] if rng.random() < 0.5 else []
    Attendee.objects.bulk_update(attendees, ["pins"], 500)

    def place(pk: int) -> tuple[int, int, float]:
        corner = rng.randrange(tribes) if rng.random() < STRAYS else tribe_of[pk]
        return tribe_of[pk] % 2, corner // 2, rng.random()

    times = dict.fromkeys(("published_at", "starts_at", "ends_at"), timezone.now())
    for number in range(1, rounds + 1):
        round_ = event.rounds.create(number=number, state=Round.State.CLOSED, seed=0, **times)
        line = enumerate(sorted(tribe_of, key=place))
        seats = [Seat(round=round_, attendee_id=pk, table=n // TABLE_SIZE + 1) for n, pk in line]
        tables = by_table(Seat.objects.bulk_create(seats, BATCH))
        answers = {
            seat.pk: answer
            for seat in seats
            if (answer := react(seat.attendee_id, tables[seat.table], characters, rng))
        }
        ratings = [Rating(seat_id=pk, value=value) for pk, (value, _) in answers.items()]
        Rating.objects.bulk_create(ratings, BATCH)
        marks = [
            Mark(rating_id=pk, person_id=mate, kind=Mark.Kind.KEEP_IN_TOUCH)
            for pk, (_, ticked) in answers.items()
            for mate in ticked
        ]
        Mark.objects.bulk_create(marks, BATCH)
    return event, tribe_of
