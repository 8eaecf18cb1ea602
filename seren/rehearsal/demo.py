"""The demo event: 200 simulated attendees who stay checked in, rate meetings and view offers."""

from datetime import timedelta
from random import Random

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from matching.models import Presence, Rating, Round
from matching.presence import checked_in, set_presence
from recsys.changes import clicks_changed
from recsys.items import running_campaigns
from recsys.models import Impression
from recsys.slot import current_period
from seren.core.events.access import members
from seren.core.events.models import in_a_week
from seren.core.events.starter_trees import starter_tree
from seren.core.events.topics import save_tree
from seren.core.models import Attendee, Event, Topic, User
from seren.rehearsal.examples import add_examples, schedule_examples
from seren.rehearsal.simulator import (
    Character,
    SignUpDesk,
    answer_round,
    clicks_on,
    draw_character,
    invent_topics,
    seats_at_tables,
)

SLUG = "demo"
ATTENDEES = 200
_TIME_TO_TALK = timedelta(seconds=5)
_PERIODS_BACK = 32
"""A new demo starts with this much of the slot's past, or its first forecast would take hours."""
_COLOURS = (
    "Amber",
    "Azure",
    "Coral",
    "Golden",
    "Indigo",
    "Jade",
    "Olive",
    "Ruby",
    "Silver",
    "Teal",
)
_ANIMALS = (
    "Badger", "Crane", "Dolphin", "Falcon", "Gecko", "Heron", "Ibex", "Jaguar", "Koala", "Lemur",
    "Marten", "Newt", "Otter", "Puffin", "Quail", "Raven", "Seal", "Tapir", "Vole", "Wren",
)  # fmt: skip


@transaction.atomic
def open_demo(organiser: User) -> Event:
    event, is_new = Event.objects.update_or_create(
        slug=SLUG,
        defaults={"ends_at": in_a_week()},
        create_defaults={"name": "Demo meetup", "is_rehearsal": True},
    )
    event.organisers.add(organiser)
    if is_new:
        save_tree(event, starter_tree("software"))
        rng, topics = Random(0), _first_topics(event)
        desk = SignUpDesk(event, rng)
        names = [f"{colour} {animal}" for colour in _COLOURS for animal in _ANIMALS]
        for name in rng.sample(names, ATTENDEES):
            card = {"name": name, "organisation": f"Example {rng.randint(1, 40)}"}
            pins, newcomer = rng.randint(1, 3), rng.random() < 0.3
            desk.sign_up(
                _character(name, topics), pins, newcomer=newcomer, discoverable=True, **card
            )
        add_examples(event, topics, rng)
    schedule_examples(event)
    return event


def let_simulated_attendees_act() -> None:
    event = Event.objects.filter(slug=SLUG, is_rehearsal=True).first()
    if event is None or event.has_ended:
        return
    simulated = members(event).filter(is_simulated=True)
    here = checked_in(event).filter(state=Presence.State.HERE).values("attendee")
    for attendee in simulated.exclude(pk__in=here):
        set_presence(attendee, Presence.State.HERE, by_staff=True)
    talked = event.rounds.filter(published_at__lt=timezone.now() - _TIME_TO_TALK)
    answered = Rating.objects.filter(seat__attendee__in=simulated).values("seat__round")
    for round_ in talked.exclude(pk__in=answered):
        _answer(round_)
    _look_at_slot(event)


@transaction.atomic
def _look_at_slot(event: Event) -> None:
    """Each looks once a period, as a phone that stays on Discover would."""
    now, rng = current_period(), Random()
    shown = Impression.objects.filter(item__event=event, attendee__is_simulated=True)
    last = shown.aggregate(last=Max("period"))["last"]
    if last == now or not (campaigns := list(running_campaigns(event))):
        return
    topics, views = _first_topics(event), []
    for attendee in members(event).filter(is_simulated=True):
        character = _character(attendee.name, topics)
        for period in range(now if last else now - _PERIODS_BACK, now + 1):
            item = rng.choice(campaigns)
            about = [topic for topic in topics if topic.pk in item.topics]
            clicked = clicks_on(character, about, item.sponsor, rng)
            views.append(Impression(attendee=attendee, item=item, period=period, clicked=clicked))
    Impression.objects.bulk_create(views, ignore_conflicts=True)
    clicks_changed(event)


@transaction.atomic
def _answer(round_: Round) -> None:
    seats, topics = seats_at_tables(round_), _first_topics(round_.event)
    characters = {seat.attendee_id: _as_character(seat.attendee, topics) for seat in seats}
    answer_round(seats, characters, Random(round_.seed))


def _as_character(attendee: Attendee, topics: list[Topic]) -> Character:
    if attendee.is_simulated:
        return _character(attendee.name, topics)
    # Of a real visitor, the simulator knows as little as anyone else.
    return Character([topic for topic in topics if topic.pk in attendee.pins])


def _character(name: str, topics: list[Topic]) -> Character:
    """Drawn afresh from the name, so that not even simulated picks are stored on the server."""
    rng = Random(name)
    return draw_character(invent_topics(topics, rng), rng)


def _first_topics(event: Event) -> list[Topic]:
    """The tree as the demo began, whatever the organiser has done to it since."""
    return list(event.topics.filter(pk__in=event.topic_lines.get(version=1).topics).order_by("pk"))
