"""Three steps that get a table talking. They draw on public cards and on nothing else."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _


def opener(cards: Sequence[dict[str, Any]]) -> list[str]:
    # A regular goes first, which shows the newcomers how it is done.
    first = min(cards, key=lambda card: (not card["mentor"], card["newcomer"]))
    return [
        _("Go round: your name, and what brought you here. %s starts.") % first["name"],
        _topic_step(cards),
        _("Before you leave, each name one talk or person here that the others should not miss.")
        if any(card["newcomer"] for card in cards)
        else _("Before you leave, each name one thing that you could use help with."),
    ]


def _topic_step(cards: Sequence[dict[str, Any]]) -> str:
    pins = Counter(pin["name"] for card in cards for pin in card["pins"])
    if not pins:
        return _("What are you working on that you could talk about for an hour?")
    topic, count = pins.most_common(1)[0]
    if count > 1:
        return _("“%(topic)s” is on %(count)d of your cards. What drew you to it?") % {
            "count": count,
            "topic": topic,
        }
    name = next(card["name"] for card in cards if card["pins"])
    return _("%(name)s pinned “%(topic)s”. What would you like to ask about it?") % {
        "name": name,
        "topic": topic,
    }
