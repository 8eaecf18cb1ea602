"""What the random slot showed to whom, as the click model reads it. This loads no torch."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple, Self

from django.db.models import F, QuerySet
from django.utils.crypto import salted_hmac

from recsys.campaigns import campaigns_of
from recsys.clicks.data import Clicks
from recsys.clicks.encoding import Campaign, Person, encode
from recsys.models import Impression
from recsys.spaces import indices
from seren.core.events.federating import included_attendees
from seren.core.formats.folding import fold
from seren.core.models import Attendee, Event


class View(NamedTuple):
    id: int
    person: int
    campaign: int
    clicked: bool
    updated_at: datetime


@dataclass(frozen=True)
class Tree:
    """The topics in the order of their names, on which separate installations agree."""

    ids: list[int]
    areas: list[str]
    names: list[str]

    @classmethod
    def of(cls, event: Event) -> Self:
        topics = event.topics.exclude(position=None).values_list("area", "name", "pk")
        leaves = sorted((fold(area), fold(name), pk) for area, name, pk in topics)
        areas, names = [leaf[0] for leaf in leaves], [leaf[1] for leaf in leaves]
        return cls([leaf[2] for leaf in leaves], areas, names)


@dataclass(frozen=True)
class Cast:
    """People and campaigns by id. Their topics are ids too, until a tree turns them into rows."""

    people: dict[int, Person]
    campaigns: dict[int, Campaign]

    @classmethod
    def of(cls, event: Event, attendees: QuerySet[Attendee]) -> Self:
        cards = attendees.order_by("pk").values_list("pk", "pins", "role", "newcomer")
        items = campaigns_of(event).annotate(image=F("picture")).order_by("pk")
        offers = items.values_list("pk", "topics", "image", "url", "text")
        return cls(
            {card[0]: Person(attendee_key(card[0]), *card[1:]) for card in cards},
            {
                pk: Campaign(topics, image is not None, bool(url), bool(text), pk)
                for pk, topics, image, url, text in offers
            },
        )

    def among(self, views: list[View]) -> list[View]:
        return [v for v in views if v.person in self.people and v.campaign in self.campaigns]

    def clicks(self, tree: Tree, views: list[View]) -> Clicks:
        person = {pk: row for row, pk in enumerate(self.people)}
        campaign = {pk: row for row, pk in enumerate(self.campaigns)}
        shown = [(person[view.person], campaign[view.campaign]) for view in views]
        return encode(tree.areas, *self.in_tree(tree), shown, [view.clicked for view in views])

    def in_tree(self, tree: Tree) -> tuple[list[Person], list[Campaign]]:
        people, campaigns = self.people.values(), self.campaigns.values()
        pins = indices([list(person.pins) for person in people], tree.ids)
        topics = indices([list(campaign.topics) for campaign in campaigns], tree.ids)
        return (
            [replace(person, pins=own) for person, own in zip(people, pins, strict=True)],
            [replace(item, topics=own) for item, own in zip(campaigns, topics, strict=True)],
        )


def attendee_key(pk: int) -> int:
    """It decides who is held out, which has to be as good as a secret toss of a coin.

    Ids are dealt in turn. By them, one more sign-up would change the sides of all who came later,
    in a pattern that anyone could work out and that the noise does not cover.
    """
    digest = salted_hmac("held-out attendees", str(pk), algorithm="sha256").digest()
    return int.from_bytes(digest[:8], signed=True)


def event_clicks(event: Event) -> Clicks:
    """The rows that federation may learn from. A row depends on nobody but its own attendee."""
    cast = Cast.of(event, included_attendees(event))
    return cast.clicks(Tree.of(event), cast.among(views_of(event)))


def views_of(event: Event) -> list[View]:
    rows = Impression.objects.filter(item__event=event).order_by("pk")
    return list(
        map(View._make, rows.values_list("pk", "attendee", "item", "clicked", "updated_at"))
    )
