"""From meetings to communities, each large enough to hide in."""

from collections.abc import Callable

import numpy as np

from seren.insights.communities.counting import count_communities
from seren.insights.communities.encounters import Encounters
from seren.insights.communities.finding import find_communities

NO_COMMUNITY = -1
MOST_COMMUNITIES = 8  # A heat map of more does not fit on a phone.


def label_people(
    encounters: Encounters, crowd: int, seed: int, progress: Callable[[float], None] | None = None
) -> np.ndarray:
    """Each person's community, from 0 for the largest. There are two or more, or there is none.

    Left out are those with no good meeting, and the members of a community smaller than `crowd`.
    """
    graph = encounters.graph(encounters.weights())
    tied = np.flatnonzero(graph.sum(axis=1))
    labels = np.full(encounters.people, NO_COMMUNITY)
    count = count_communities(encounters, min(MOST_COMMUNITIES, len(tied) // crowd), seed)
    if count < 2:
        return labels
    found = find_communities(graph[tied][:, tied], count, seed, progress)
    sizes = np.bincount(found)
    large = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= crowd)]
    if len(large) >= 2:
        for label, community in enumerate(large):
            labels[tied[found == community]] = label
    return labels


def carry_keys_over(labels: np.ndarray, before: np.ndarray, rng: np.random.Generator) -> list[int]:
    """A key for each community: that of an earlier one which it mostly is, or else a new one.

    `before` holds each person's earlier key, or NO_COMMUNITY.
    """
    keys = []
    for label in range(labels.max(initial=NO_COMMUNITY) + 1):
        inside, key = labels == label, int(rng.integers(2**62))
        for earlier in np.unique(before[inside & (before != NO_COMMUNITY)]):
            was_inside = before == earlier
            if 2 * np.sum(inside & was_inside) > np.sum(inside | was_inside):
                key = int(earlier)
        keys.append(key)
    return keys
