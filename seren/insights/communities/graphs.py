"""Graphs as symmetric sparse matrices, and the views of them that DANMF works on."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import qr
from scipy.sparse import csr_array, diags_array

Array = NDArray[np.floating]
Labels = NDArray[np.intp]

# Added to every degree, as a share of the mean, so that a lone pair is not the best community.
DEGREE_PADDING = 0.1
FILTER_ROUNDS = 3
FILTER_DEGREE = 8


def from_edges(size: int, a: ArrayLike, b: ArrayLike, weights: ArrayLike) -> csr_array:
    """An edge that is listed again, in either direction, adds its weight. Loops are dropped."""
    directed = csr_array((weights, (a, b)), shape=(size, size), dtype=float)
    return without_loops(directed + directed.T)


def without_loops(graph: csr_array) -> csr_array:
    return graph - diags_array(graph.diagonal(), dtype=float)


def temper(graph: csr_array) -> csr_array:
    """Weights on a log scale with a mean of 1: neither their unit nor one huge tie matters."""
    tempered = graph.sorted_indices()
    weights = np.log1p(tempered.data / np.median(tempered.data))
    tempered.data = (weights / weights.mean()).astype(np.float32)
    return tempered


def normalise(graph: csr_array) -> csr_array:
    """Divide each weight by the roots of both degrees, so that hubs do not take the factors."""
    degrees = graph.sum(axis=1)
    scale = diags_array((degrees + DEGREE_PADDING * degrees.mean()) ** -0.5)
    return scale @ graph @ scale


def spectrum(normalised: csr_array, rank: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Roughly the largest eigenvalues, in falling order, and their vectors.

    This is subspace iteration with a Chebyshev filter. Unlike ARPACK it has a fixed cost, takes any
    rank, and finds all copies of a repeated eigenvalue, which tables of equal size produce.
    """
    vectors = rng.standard_normal((normalised.shape[0], rank), np.float32)
    cut = 0.0
    for _ in range(FILTER_ROUNDS):
        # Eigenvalues from -1 to the cut are mapped to [-1, 1], where the polynomial stays small.
        centre, radius = (cut - 1) / 2, (cut + 1) / 2
        previous, vectors = vectors, (normalised @ vectors - centre * vectors) / radius
        for _ in range(FILTER_DEGREE - 1):
            shifted = (normalised @ vectors - centre * vectors) / radius
            previous, vectors = vectors, 2 * shifted - previous
        basis = qr(vectors, mode="economic")[0]
        values, rotation = np.linalg.eigh(basis.T @ (normalised @ basis))
        vectors, cut = basis @ rotation, max(float(values[0]), 0.0)
    return values[::-1], vectors[:, ::-1]
