"""Which community each node belongs to: several DANMFs vote, and a block model settles doubts."""

import warnings
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from seren.insights.communities import graphs
from seren.insights.communities.danmf import fine_tune, pretrain
from seren.insights.communities.graphs import Array, Labels
from seren.insights.communities.propagation import propagate

RESTARTS = 10
# The first layer has this many units for each community.
WIDTH = 2
PRETRAINING_STEPS = 3
TUNING_STEPS = 9
GRAPH_WEIGHT = 4.0
CONSENSUS_TRIES = 10
PROPAGATION_STEPS = 15
# How sharply eigenvectors beyond the first `count` fade from a start.
FADING = 8
SAMPLE_PER_CLUSTER = 150


# More threads gain nothing on matrices this thin, and would round differently.
@threadpool_limits.wrap(limits=1)
def find_communities(
    graph: csr_array, count: int, seed: int, progress: Callable[[float], None] | None = None
) -> Labels:
    """A label below `count` for each node of a symmetric, weighted graph. 0 is the commonest.

    Nothing is known of a node without edges. It gets 0, so leave it out when counting members.
    """
    if count < 1:
        raise ValueError("The number of communities must be at least 1.")
    if not np.isfinite(graph.data).all() or (graph.data < 0).any():
        raise ValueError("Weights must be finite and not negative.")
    if graph.shape[0] != graph.shape[1] or (graph != graph.T).nnz:
        raise ValueError("The graph must be symmetric.")
    report = progress or (lambda fraction: None)
    labels = np.zeros(graph.shape[0], np.intp)
    linked, core = linked_core(graph)
    # A community takes at least two.
    count = min(count, len(linked) // 2)
    if count > 1:
        rng, votes = np.random.default_rng(seed), []
        for memberships in islice(factorisations(core, count, rng), RESTARTS):
            votes.append(memberships)
            report(len(votes) / (RESTARTS + 2))
        labels[linked] = _by_size(settle(core, consensus(core, votes, count, rng), count))
    report(1.0)
    return labels


def linked_core(graph: csr_array) -> tuple[Labels, csr_array]:
    """The nodes that have a neighbour, and the graph among them with tempered weights."""
    graph = graphs.without_loops(graph)
    linked = np.flatnonzero(graph.sum(axis=1))
    return linked, graphs.temper(graph[linked][:, linked]) if graph.nnz else graph


def factorisations(graph: csr_array, count: int, rng: np.random.Generator) -> Iterator[Array]:
    """Memberships from one DANMF of the normalised graph after another, each from a new start."""
    normalised = graphs.normalise(graph)
    for mappings in starts(graph, count, rng):
        start = pretrain(normalised, mappings, PRETRAINING_STEPS)
        tuned = fine_tune(normalised, start, GRAPH_WEIGHT, TUNING_STEPS)
        yield tuned.memberships / tuned.memberships.sum(axis=1, keepdims=True)


def starts(graph: csr_array, count: int, rng: np.random.Generator) -> Iterator[list[Array]]:
    """Ever new first guesses at the layers' mappings, from the graph's eigenvectors."""
    normalised = graphs.normalise(graph)
    while True:
        # Close eigenvectors come out mixed differently each time, which makes the votes differ.
        values, vectors = graphs.spectrum(normalised, WIDTH * count, rng)
        # Tight knots can take the leading vectors from communities, so half the starts see more.
        strengths = np.clip(values / max(values[count - 1], 1e-3), 0, 1) ** FADING
        for embedding in normalize(vectors[:, :count]), normalize(vectors * strengths):
            yield _mappings(graph, embedding, count, rng)


def consensus(graph: csr_array, votes: list[Array], count: int, rng: np.random.Generator) -> Labels:
    """Group the nodes that the factorisations treat alike, whatever each calls its communities."""
    return cluster(normalize(np.hstack(votes)), count, rng, CONSENSUS_TRIES, graph.sum(axis=1))


def settle(graph: csr_array, labels: Labels, count: int) -> Labels:
    return next(islice(propagate(graph, labels, count), PROPAGATION_STEPS - 1, None)).argmax(axis=1)


def cluster(
    points: Array,
    count: int,
    rng: np.random.Generator,
    tries: int = 1,
    weights: Array | None = None,
) -> Labels:
    """k-means, fitted to a sample so that its cost does not grow with the crowd."""
    sample = rng.permutation(len(points))[: SAMPLE_PER_CLUSTER * count]
    means = KMeans(count, n_init=tries, random_state=rng.integers(2**32))
    # It warns when there are fewer distinct points than clusters, but fewer communities are fine.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        means.fit(points[sample], sample_weight=None if weights is None else weights[sample])
    return means.predict(points)


def _mappings(
    graph: csr_array, embedding: Array, count: int, rng: np.random.Generator
) -> list[Array]:
    """Starts for both layers: nodes to small groups, and those to communities."""
    groups = np.eye(WIDTH * count, dtype=np.float32)[cluster(embedding, WIDTH * count, rng)]
    merged = cluster(normalize(groups.T @ embedding), count, rng, weights=groups.sum(axis=0))
    # Multiplicative updates are slow to leave zero, so every entry gets a little.
    first = (groups + 0.1 / count) * np.sqrt(graph.sum(axis=1))[:, None]
    second = np.eye(count, dtype=np.float32)[merged] + 0.1 / count
    return [normalize(first, axis=0), normalize(second, axis=0)]


def _by_size(labels: Labels) -> Labels:
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]
