"""An event with clicks, whose attendees carry words that must never leave it."""

import random
from base64 import b64encode

from recsys.models import Impression
from seren.core.models import Attendee
from seren.federation import membership
from tests.support.factories import make_event
from tests.support.items import make_campaign, topic_ids

PLANTED = {
    "name": "Quillon Varga",
    "email": "zebedee@planted.example",
    "role": "Harpsichord tuner",
    "organisation": "Obsidian Kelp Ltd",
}
SPONSOR = "Marzipan Rockets"


def make_clicking_event(organiser=None, people=200, seed=0, **fields):
    """People mostly open the campaigns on the topic that they pinned."""
    event = make_event(organiser, **fields)
    membership.switch(event, on=True)
    add_clickers(event, people, seed, told_of_federation=True)
    return event


def add_clickers(event, people, seed, **fields):
    rng, topics = random.Random(seed), topic_ids(event)[:4]
    campaigns = [make_campaign(event, sponsor=SPONSOR, topics=[topic]) for topic in topics]
    cards = [{**PLANTED, "email": f"{seed}.{n}.{PLANTED['email']}"} for n in range(people)]
    attendees = Attendee.objects.bulk_create(
        Attendee(event=event, pins=[rng.choice(topics)], **card, **fields) for card in cards
    )
    Impression.objects.bulk_create(
        Impression(
            attendee=attendee,
            item=item,
            period=period,
            clicked=rng.random() < (0.7 if item.topics == attendee.pins else 0.1),
        )
        for attendee in attendees
        for period, item in enumerate(campaigns)
    )


def planted_in(traffic):
    """The planted words that these bytes hold, in any likely spelling."""
    words = [*PLANTED.values(), SPONSOR]
    return {word for word in words if any(form in traffic for form in _spellings(word))}


def _spellings(word):
    for text in (word, word.casefold()):
        yield text.encode()
        yield text.encode("utf-16-le")
        yield text.encode("utf-32-le")
        yield text.encode().hex().encode()
        for skipped in range(3):
            yield b64encode(text.encode()[skipped:])[:-4]
