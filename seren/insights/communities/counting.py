"""How many communities the meetings bear out.

Any method finds groups in a sparse graph, and each good table is a clique besides. So a division
of the room counts only if it also holds at meetings that were hidden while it was found.
"""

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import eigsh

from seren.insights.communities.encounters import Encounters

FOLDS = 10
STANDARD_ERRORS = 3


def count_communities(encounters: Encounters, most: int, seed: int) -> int:
    """From 1, which means no more structure than chance, up to `most`."""
    weights, rng = encounters.weights(), np.random.default_rng(seed)
    if most < 2 or not weights.any():
        return 1
    folds = rng.integers(FOLDS, size=encounters.meeting.max() + 1)[encounters.meeting]
    agreement = np.zeros((len(weights), most - 1))
    for fold in range(FOLDS):
        hidden = (folds == fold) & (weights > 0)
        seen = encounters.graph(weights * ~hidden)
        if hidden.any() and seen.nnz:
            sides = _divisions(seen, most - 1, rng)
            ends = sides[np.stack([encounters.person[hidden], encounters.mate[hidden]])]
            ends -= np.average(ends.mean(axis=0), axis=0, weights=weights[hidden])
            agreement[hidden] = weights[hidden, None] * ends[0] * ends[1]
    by_meeting = np.array([np.bincount(encounters.meeting, column) for column in agreement.T])
    # Each meeting is tested on and also trained on, which can double the variance.
    errors = np.sqrt(2 * (by_meeting**2).sum(axis=1))
    return 1 + int(np.count_nonzero(by_meeting.sum(axis=1) > STANDARD_ERRORS * errors))


def _divisions(graph: csr_array, count: int, rng: np.random.Generator) -> np.ndarray:
    """The leading eigenvectors, bar the first, which only tells who has many ties."""
    degrees = graph.sum(axis=1)
    scale = diags_array((degrees + degrees.mean()) ** -0.5)
    start = rng.random(len(degrees))
    values, vectors = eigsh(scale @ graph @ scale, count + 1, which="LA", v0=start, tol=0.01)
    return vectors[:, np.argsort(-values)[1:]]
