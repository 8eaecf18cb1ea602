"""Deep autoencoder-like non-negative matrix factorisation (DANMF) of a graph.

With X the graph's symmetric matrix, L its Laplacian, P = H₁H₂…Hₚ the product of the layers'
mappings and W the memberships (a row for each node), multiplicative updates minimise

    ‖X − PWᵀ‖² + ‖W − XP‖² + λ tr(WᵀLW)
     decoder      encoder     graph regulariser

X is only ever multiplied by tall matrices, so no dense n × n matrix is ever made.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy.sparse import csr_array

from seren.insights.communities.graphs import Array

# Keeps 0 / 0 out of the updates, and lets an entry that has reached zero grow again.
FLOOR = 1e-9


@dataclass
class Factors:
    mappings: list[Array]
    memberships: Array


def pretrain(matrix: Array | csr_array, starts: Sequence[Array], steps: int) -> Factors:
    """Fit a one-layer autoencoder to X, the next to its code, and so on, from these mappings."""
    mappings = []
    for mapping in starts:
        code = encoded = matrix.T @ mapping
        for _ in range(steps):
            decoded = mapping @ (code.T @ code) + matrix @ encoded
            mapping = _update(mapping, 2 * (matrix @ code), decoded)
            encoded = matrix.T @ mapping
            code = _update(code, 2 * encoded, code @ (mapping.T @ mapping) + code)
        mappings.append(mapping)
        matrix = code.T
    return Factors(mappings, code)


def fine_tune(graph: csr_array, start: Factors, weight: float, steps: int) -> Factors:
    """Improve all layers together. `weight` is λ."""
    mappings, members = list(start.mappings), start.memberships
    degrees = graph.sum(axis=1)[:, None]
    product = reduce(np.matmul, mappings)
    encoded = graph @ product
    for _ in range(steps):
        neighbours, overlap = graph @ members, members.T @ members
        for layer, mapping in enumerate(mappings):
            push = product @ overlap + graph @ encoded
            mappings[layer] = _update(
                mapping, _through(mappings, layer, 2 * neighbours), _through(mappings, layer, push)
            )
            product = reduce(np.matmul, mappings)
            encoded = graph @ product
        members = _update(
            members,
            2 * encoded + weight * neighbours,
            members @ (product.T @ product) + members + weight * degrees * members,
        )
    return Factors(mappings, members)


def _through(mappings: list[Array], layer: int, gradient: Array) -> Array:
    """Turn a gradient in P into one in this layer's mapping, by the chain rule."""
    for before in mappings[:layer]:
        gradient = before.T @ gradient
    for after in reversed(mappings[layer + 1 :]):
        gradient = gradient @ after.T
    return gradient


def _update(factor: Array, pull: Array, push: Array) -> Array:
    return np.maximum(factor * pull / np.maximum(push, FLOOR**2), FLOOR)
