"""Invented talks and campaigns for the demo. Each says that it is an example."""

from datetime import timedelta
from random import Random

from django.utils import timezone

from recsys.campaigns import save_campaign
from recsys.models import Item
from seren.core.models import Event, Topic

TALKS = 24
_ROOMS = ("Main hall", "Garden room", "Library")
_TITLES = ("%s from the ground up", "%s: a year of lessons", "%s on a budget", "%s in practice")
_OFFERS = (
    ("Example Books", "A free book on %s", "Pick up a copy at our stand, while they last."),
    ("Example Academy", "A workshop on %s", "Two hours, ten seats, and a laptop to borrow."),
    ("Example Labs", "We are hiring for %s", "Meet the team over coffee in the next break."),
    ("Example Tools", "Ask us about %s", "Bring a problem, and we will work on it with you."),
)


def add_examples(event: Event, topics: list[Topic], rng: Random) -> None:
    for number, topic in enumerate(rng.sample(topics, TALKS)):
        event.items.create(
            kind=Item.Kind.TALK,
            title=f"{rng.choice(_TITLES) % topic.name} (example)",
            text=f"An invented talk about {topic.name}, here to show how suggestions work.",
            speakers=f"Example speaker {number + 1}",
            room=_ROOMS[number % len(_ROOMS)],
            track=topic.area,
            topics=[topic.pk],
            topics_confirmed=True,
            source_id=f"example-{number}",
        )
    for (sponsor, title, text), topic in zip(
        _OFFERS, rng.sample(topics, len(_OFFERS)), strict=True
    ):
        offer = {"title": f"{title % topic.name} (example)", "text": text, "topics": [topic.pk]}
        save_campaign(Item(event=event, sponsor=sponsor, url="https://example.org/", **offer))


def schedule_examples(event: Event) -> None:
    """Start the example talks at the next full hour, or a demo reopened later would have none."""
    first = timezone.now().replace(minute=0, second=0, microsecond=0) + timedelta(hours=1)
    talks = event.items.filter(source_id__startswith="example-", is_imported=False).order_by("pk")
    for number, talk in enumerate(talks):
        talk.starts_at = first + timedelta(hours=number // len(_ROOMS))
        talk.ends_at = talk.starts_at + timedelta(minutes=45)
        talk.sequence += 1
        talk.save()
