"""The bundle: all that a device needs to rank suggestions, the same for every attendee."""

import gzip
import hashlib
import json
import threading
import time
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import F
from django.urls import reverse

from matching.acquaintances import directory
from privacy.device.suggesting import Suggester
from recsys.changes import items_changed
from recsys.hyperbolic.layout import DECIMALS, describe_space, untrained_space
from recsys.items import shown_items
from recsys.models import Item
from recsys.spaces import RECOMMENDER, Rows, current_space
from seren.core.models import Event

Json = dict[str, Any]

SHORTEST_TALK_TEXT, LONGEST_TALK_TEXT = 60, 280
TALK_TEXT_IN_ALL = 200_000
"""Characters, shared among the talks, so that a huge programme still makes a small download."""
CARDS_A_SECOND = 250
"""A bundle may lag a second behind additions and edits for this many cards that it holds."""


@dataclass
class Bundle:
    gzipped: bytes
    etag: str
    people: frozenset[int]
    items: frozenset[int]

    def json(self) -> bytes:
        return gzip.decompress(self.gzipped)

    @cached_property
    def suggester(self) -> Suggester:
        return Suggester(json.loads(self.json()))


@dataclass
class _Shelf:
    """One event's bundle in one process."""

    bundle: Bundle | None = None
    stamp: str = ""
    read_again_at: float = 0
    lock: threading.Lock = field(default_factory=threading.Lock)


def bundle_of(event: Event) -> Bundle:
    """Whoever or whatever is taken off show is gone from the very next answer.

    Other changes wait a little at a large event, or a crowd that is joining would keep the server
    building bundles.
    """
    shelf = _shelf(event.pk, event.slug)
    with shelf.lock:
        bundle = shelf.bundle
        if bundle and time.monotonic() < shelf.read_again_at and _is_all_on_show(bundle, event):
            return bundle
        topics, items, people = _topics(event), _items(event), _people(event)
        versions = event.artifacts.filter(kind=RECOMMENDER, promoted=True)
        model = versions.order_by("version").values_list("created_at").last()
        stamp = _digest(_encode([topics, items, people, model]))
        if bundle is None or stamp != shelf.stamp:
            bundle = _build(event, topics, items, people)
        shelf.bundle, shelf.stamp = bundle, stamp
        shelf.read_again_at = time.monotonic() + (len(items) + len(people)) // CARDS_A_SECOND
        return bundle


@lru_cache(maxsize=16)
def _shelf(event_id: int, slug: str) -> _Shelf:
    return _Shelf()


def _is_all_on_show(bundle: Bundle, event: Event) -> bool:
    people = directory(event).values_list("pk", flat=True)
    items = shown_items(event).values_list("pk", flat=True)
    return bundle.people.issubset(people) and bundle.items.issubset(items)


def _build(event: Event, topics: list[Json], items: list[Json], people: list[Json]) -> Bundle:
    tree = Rows([topic["id"] for topic in topics], [topic["area"] for topic in topics], [], [])
    trained = current_space(event, tree)
    if trained is None:
        items_changed(event)
    space, rows = trained or (untrained_space(tree.catalogue()), tree)
    item_topics = {item["id"]: item["topics"] for item in items}
    placed = describe_space(space, rows.topic_ids, rows.item_ids, item_topics)

    def in_tree(ids: list[int]) -> list[int]:
        return [id_ for id_ in ids if id_ in placed["topics"]]

    def described(item: Json) -> Json:
        card = item | placed["items"][item["id"]] | {"topics": in_tree(item["topics"])}
        card["bias"] = round(card["bias"] + card.pop("prior", 0), DECIMALS)
        return card

    content = _encode(
        {
            "space": placed["space"],
            "topics": [topic | placed["topics"][topic["id"]] for topic in topics],
            "items": list(map(described, items)),
            "people": [person | {"pins": in_tree(person["pins"])} for person in people],
        }
    )
    return Bundle(
        gzipped=gzip.compress(content, mtime=0),
        etag=f'W/"{_digest(content)}"',
        people=frozenset(person["id"] for person in people),
        items=frozenset(item_topics),
    )


def _topics(event: Event) -> list[Json]:
    return list(map(dict, event.topics.exclude(position=None).values("id", "name", "area")))


def _people(event: Event) -> list[Json]:
    columns = ("id", "name", "organisation", "role", "about", "newcomer", "pins")
    listed = directory(event).order_by("pk")
    rows = listed.values(*columns, mentor=F("mentor_capacity"), simulated=F("is_simulated"))
    return [{**row, "mentor": row["mentor"] > 0} for row in rows]


def _items(event: Event) -> list[Json]:
    items = list(shown_items(event).annotate(has_picture=F("picture")).order_by("pk"))
    text_length = min(LONGEST_TALK_TEXT, TALK_TEXT_IN_ALL // max(len(items), 1))
    columns = ("id", "kind", "title", "url", "topics", "starts_at", "ends_at")
    return [
        {name: getattr(item, name) for name in columns}
        | (
            _talk(event, item, text_length)
            if item.kind == Item.Kind.TALK
            else _campaign(event, item, has_picture=item.has_picture is not None)
        )
        for item in items
    ]


def _talk(event: Event, talk: Item, text_length: int) -> Json:
    text = " ".join(talk.text.split()) if text_length >= SHORTEST_TALK_TEXT else ""
    if len(text) > text_length:
        text = text[:text_length].rsplit(" ", 1)[0] + "…"
    return {
        "text": text,
        # Without the server's address, which may change between two exports of an agenda.
        "uid": f"talk-{talk.pk}@{event.slug}.seren",
        **{name: getattr(talk, name) for name in ("sequence", "speakers", "room", "track")},
    }


def _campaign(event: Event, campaign: Item, *, has_picture: bool) -> Json:
    path = reverse("api:item-image", args=[event.slug, campaign.pk])
    image = f"{path}?v={campaign.updated_at:%Y%m%d%H%M%S%f}" if has_picture else None
    prior = campaign.prior or 0
    return {"text": campaign.text, "sponsor": campaign.sponsor, "image": image, "prior": prior}


def _encode(value: object) -> bytes:
    options: Json = {"separators": (",", ":"), "ensure_ascii": False}
    return json.dumps(value, cls=DjangoJSONEncoder, **options).encode()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
