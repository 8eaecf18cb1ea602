"""Clicks with a known cause: people click on campaigns about the topic that they pinned."""

import numpy as np

from recsys.clicks.encoding import Campaign, Person, encode

AREAS = ["a", "a", "b", "b", "c", "c"]


def planted_clicks(people, seed=0, on_topic=0.7, off_topic=0.1):
    rng = np.random.default_rng(seed)
    pins = rng.integers(len(AREAS), size=people)
    cards = [Person(1000 * seed + row, [pin]) for row, pin in enumerate(pins)]
    campaigns = [Campaign([topic], key=topic) for topic in range(len(AREAS))]
    shown = np.argwhere(np.ones((people, len(campaigns))))
    chances = np.where(pins[shown[:, 0]] == shown[:, 1], on_topic, off_topic)
    return encode(AREAS, cards, campaigns, shown, rng.random(len(shown)) < chances)
