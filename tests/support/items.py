"""Talks and campaigns for tests."""

from recsys.models import Item


def topic_ids(event):
    return list(event.topics.exclude(position=None).values_list("pk", flat=True))


def make_talk(event, title="A talk", **fields):
    return event.items.create(kind=Item.Kind.TALK, title=title, **fields)


def make_campaign(event, title="An offer", **fields):
    return event.items.create(kind=Item.Kind.CAMPAIGN, title=title, **{"sponsor": "Acme", **fields})
