"""Talks and campaigns for tests."""

import io

from PIL import Image

from recsys.models import Item


def topic_ids(event):
    return list(event.topics.exclude(position=None).values_list("pk", flat=True))


def make_talk(event, title="A talk", **fields):
    return event.items.create(kind=Item.Kind.TALK, title=title, **fields)


def make_campaign(event, title="An offer", **fields):
    return event.items.create(kind=Item.Kind.CAMPAIGN, title=title, **{"sponsor": "Acme", **fields})


def image_file(kind="PNG", mode="RGB", size=(32, 16), colour="teal", **options):
    file = io.BytesIO()
    Image.new(mode, size, colour).save(file, kind, **options)
    return file.getvalue()
