"""Which community each node of a graph belongs to."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from seren.insights.communities.danmf import fine_tune, pretrain


def find_communities(
    graph: csr_array, count: int, seed: int, progress: Callable[[float], None] | None = None
) -> NDArray[np.intp]:
    """A label below `count` for each node of a symmetric, weighted graph."""
    size, rng = graph.shape[0], np.random.default_rng(seed)
    if not graph.nnz:
        return np.zeros(size, np.intp)
    degrees = graph.sum(axis=1)
    scale = diags_array((degrees + degrees.mean()) ** -0.5)
    matrix = csr_array(scale @ graph @ scale)
    starts = [rng.random((size, 2 * count)), rng.random((2 * count, count))]
    factors = fine_tune(matrix, matrix, pretrain(matrix, starts, 60), 1.0, 60)
    if progress:
        progress(1.0)
    return factors.memberships.argmax(axis=1)
