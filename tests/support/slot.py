"""A crowd's views and clicks in the random slot, written in bulk."""

from random import Random

from recsys.changes import clicks_changed
from recsys.models import Impression
from seren.core.models import Attendee
from tests.support.items import topic_ids


def make_crowd(event, size, **fields):
    """They pin the topics in turn. Their ids decide who is held out, so no sequence picks them."""
    topics = topic_ids(event)
    first = 1 + max([10**6, *Attendee.objects.values_list("pk", flat=True)])
    return Attendee.objects.bulk_create(
        Attendee(
            pk=first + n,
            event=event,
            name=f"Guest {n}",
            **{"pins": [topics[n % len(topics)]], **fields},
        )
        for n in range(size)
    )


def browse(people, campaigns, chance, views=6, seed=0):
    """Each sees random campaigns, and clicks with `chance(person, campaign)`."""
    rng, first = Random(seed), Impression.objects.count()
    shown = [(who, n, rng.choice(campaigns)) for n in range(views) for who in people]
    Impression.objects.bulk_create(
        Impression(
            attendee=who, item=item, period=first + n, clicked=rng.random() < chance(who, item)
        )
        for who, n, item in shown
    )
    clicks_changed(people[0].event)
