"""Which communities should get on but have not met, and who could sit together to join them."""

from collections.abc import Sequence

import numpy as np

from seren.insights.communities.pairings import Pairing

HARDLY_MET = 0.75  # Of what random seating would give.
POOR_RATING = 2.5
SHARED_NAME = 0.25  # In rating points.
PARTNERS = 8
# Small batches look at different candidates, or everyone would choose the same few.
BATCH, CANDIDATES = 32, 200


def choose_bridges(
    ratings: np.ndarray, hardly_met: np.ndarray, names: Sequence[Sequence[str]]
) -> list[Pairing]:
    """Each community's best prospect among those it has hardly met, if no worse than the median.

    Ratings say little of those who have never met, so a name in common counts as well.
    """
    hopeful = hardly_met & (ratings >= POOR_RATING) & ~np.eye(len(names), dtype=bool)
    if not hopeful.any():
        return []
    kindred = np.array([[not set(a).isdisjoint(b) for b in names] for a in names])
    promise = np.where(hopeful, ratings + SHARED_NAME * kindred, 0)
    chosen = promise >= promise.max(axis=0).clip(np.median(promise[hopeful]))
    return [(a, b) for a, b in np.argwhere(np.triu(chosen | chosen.T)).tolist()]


def choose_partners(
    labels: np.ndarray, bridges: Sequence[Pairing], left: np.ndarray, right: np.ndarray, seed: int
) -> np.ndarray:
    """Distinct (m, 2) pairs: for each person, a few across a bridge with whom they score well.

    A pair scores left[i]·right[j] + left[j]·right[i], as it does for the solver.
    """
    rng, pairs = np.random.default_rng(seed), [np.empty((0, 2), np.int64)]
    for label in np.unique(bridges):
        members = rng.permutation(np.flatnonzero(labels == label))
        across = np.flatnonzero(
            np.isin(labels, [a + b - label for a, b in bridges if label in (a, b)])
        )
        for start in range(0, len(members), BATCH):
            batch = members[start : start + BATCH]
            candidates = rng.choice(across, min(CANDIDATES, len(across)), replace=False)
            scores = left[batch] @ right[candidates].T + right[batch] @ left[candidates].T
            best = candidates[np.argsort(scores.mean(axis=0) - scores)[:, :PARTNERS]]
            pairs.append(np.column_stack([batch.repeat(best.shape[1]), best.ravel()]))
    return np.unique(np.sort(np.concatenate(pairs)), axis=0)
