"""Naming communities after pinned topics, without placing any pinner.

Pins are public. A name says that many of a topic's pinners are in the community, so it needs a
crowd of them inside, and twice as many in all: had only ten pinned it, it would place all ten.
"""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

MOST_TOPICS = 2
STANDARD_ERRORS = 2


def name_communities(
    labels: np.ndarray, pinned: Sequence[Collection[str]], crowd: int
) -> list[list[str]]:
    """For each community, the names that its members pin more than the room does, if any."""
    everywhere = Counter(name for names in pinned for name in names)
    chosen = []
    for label in range(labels.max() + 1):
        members = np.flatnonzero(labels == label).tolist()
        share = len(members) / len(labels)
        excess = {
            name: (inside - share * total) / np.sqrt(total * share * (1 - share))
            for name, inside in Counter(name for row in members for name in pinned[row]).items()
            if inside >= crowd and (total := everywhere[name]) >= 2 * crowd
        }
        ranked = sorted(excess, key=lambda name: (-excess[name], name))[:MOST_TOPICS]
        chosen.append([name for name in ranked if excess[name] >= STANDARD_ERRORS])
    return chosen
