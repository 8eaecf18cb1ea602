"""A head start from people who have picked topics but tapped nothing, such as synthetic ones."""

from dataclasses import replace

import numpy as np

from recsys.hyperbolic.data import Array, Catalogue, Space
from recsys.hyperbolic.layout import TOPIC_RADIUS, at_topics, incidence, untrained_space

MIN_PEOPLE = 10
PULL = 1.5
# A correlation counts for what it has beyond this many standard errors.
NOISE_FLOOR = 1.0


def pretrain(catalogue: Catalogue, people: list[list[int]]) -> Space:
    """A space whose topics lie near those that the same people pick. People list topic indices."""
    pulls = topic_pulls(people, len(catalogue.areas))
    return pulled(untrained_space(catalogue), catalogue, pulls)


def topic_pulls(people: list[list[int]], topics: int) -> Array:
    """(topics, topics): the correlations of picks, less noise. Rare topics take no part."""
    picks = incidence(people, topics)
    together = (picks.T @ picks).toarray().astype(np.float64)
    holders, count = together.diagonal(), max(len(people), 1)
    spread = np.sqrt(holders * (count - holders))
    spread[(holders < MIN_PEOPLE) | (holders == count)] = np.inf
    correlation = (count * together - np.outer(holders, holders)) / np.outer(spread, spread)
    np.fill_diagonal(correlation, 0)
    return np.sign(correlation) * np.maximum(abs(correlation) - NOISE_FLOOR / count**0.5, 0)


def pulled(space: Space, catalogue: Catalogue, pulls: Array) -> Space:
    """Turn each topic towards those that go with it, and put the items at their topics."""
    topics = space.topics + PULL * pulls @ space.topics
    topics *= TOPIC_RADIUS / np.linalg.norm(topics, axis=1, keepdims=True)
    items = at_topics(catalogue.item_topics, topics, space.curvature)
    return replace(space, topics=topics, items=items)
