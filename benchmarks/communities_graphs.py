"""Generated graphs whose communities are known."""

from collections.abc import Callable
from functools import partial

import networkx as nx
import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from seren.insights.communities.graphs import Array, Labels, from_edges, without_loops

Planted = tuple[csr_array, Labels]
CIRCLE = 30


def block_model(
    size: int,
    count: int,
    degree: float,
    mixing: float,
    seed: int,
    *,
    skew: float = 0.5,
    circles: float = 0.0,
    weighted: bool = False,
) -> Planted:
    """A degree-corrected block model, with log-normal degrees and community sizes.

    A share `circles` of the edges stays in circles of friends, some nearly closed, which gives the
    triangles and the tight knots of real networks. Of the rest, a share `mixing` goes anywhere.
    """
    rng = np.random.default_rng(seed)
    shares = rng.lognormal(0, skew, count)
    truth = np.sort(rng.choice(count, size, p=shares / shares.sum()))
    activity = rng.lognormal(0, 0.8, size)
    a = rng.choice(size, int(size * degree / 2), p=activity / activity.sum())
    outward = rng.random(len(a)) < rng.beta(6 * mixing, 6 * (1 - mixing), size)[a]
    everyone, circle = np.zeros_like(truth), truth + np.cumsum(rng.random(size) < 1 / CIRCLE)
    closeness = rng.beta(3 * circles, 3 * (1 - circles), circle[-1] + 1) if circles else 0 * circle
    close = rng.random(len(a)) < closeness[circle[a]]
    b = np.select(
        [close, outward],
        [_partners(circle, a, activity, rng), _partners(everyone, a, activity, rng)],
        _partners(truth, a, activity, rng),
    )
    weights = 1 + rng.binomial(2, np.where(outward, 0.2, 0.5))
    # Shuffled, since nodes in the order of their communities would be unfairly kind to the cache.
    place = rng.permutation(size)
    graph = from_edges(size, place[a], place[b], weights)
    return graph if weighted else graph.sign(), truth[np.argsort(place)]


def _partners(groups: Labels, nodes: Labels, activity: Array, rng: np.random.Generator) -> Labels:
    """For each of `nodes`, one of its group, drawn by activity. `groups` is sorted."""
    reach = np.concatenate([[0], activity.cumsum()])
    low, high = (reach[groups.searchsorted(groups[nodes], side)] for side in ("left", "right"))
    return reach.searchsorted(rng.uniform(low, high), "right") - 1


def lfr(size: int, degree: int, mixing: float, smallest: int, seed: int) -> Planted:
    """The benchmark of Lancichinetti, Fortunato and Radicchi, as networkx makes it."""
    graph = nx.LFR_benchmark_graph(
        size,
        tau1=2.5,
        tau2=1.5,
        mu=mixing,
        average_degree=degree,
        max_degree=50,
        min_community=smallest,
        max_community=5 * smallest,
        seed=seed,
    )
    firsts = [min(graph.nodes[node]["community"]) for node in range(size)]
    matrix = without_loops(nx.to_scipy_sparse_array(graph, range(size), dtype=float))
    return matrix, np.unique(firsts, return_inverse=True)[1]


def neighbours(size: int, count: int, seed: int) -> Planted:
    """Points in overlapping clouds, each linked to a few of its nearest: not a block model."""
    rng = np.random.default_rng(seed)
    shares = rng.lognormal(0, 0.5, count)
    truth = rng.choice(count, size, p=shares / shares.sum())
    points = rng.normal(0, 1.5, (count, 6))[truth] + rng.normal(size=(size, 6))
    nearest = KDTree(points).query(points, 21)[1][:, 1:]
    appeal = rng.lognormal(0, 1, size)[nearest]
    a, rank = np.nonzero(rng.random(nearest.shape) < 2.3 * appeal / appeal.sum(1, keepdims=True))
    return from_edges(size, a, nearest[a, rank], np.ones(len(a))).sign(), truth


# Each takes a seed.
FAMILIES: dict[str, Callable[[int], Planted]] = {
    "meetup": partial(block_model, 200, 4, 6, 0.3, weighted=True),
    "event, early": partial(block_model, 2000, 8, 2.5, 0.2, weighted=True),
    "event, late": partial(block_model, 2000, 12, 8, 0.5, weighted=True),
    "sparse blocks": partial(block_model, 2000, 5, 4, 0.3),
    "sparse circles": partial(block_model, 3000, 6, 4.5, 0.4, circles=0.7),
    "dense circles": partial(block_model, 2000, 10, 10, 0.5, circles=0.6),
    "nearest neighbours": partial(neighbours, 2500, 7),
    "dense blocks": partial(block_model, 1000, 30, 30, 0.65, skew=0.9),
    "two camps": partial(block_model, 1200, 2, 15, 0.4),
    "sparse LFR": partial(lfr, 2000, 7, 0.3, 60),
    "dense LFR": partial(lfr, 1000, 20, 0.45, 20),
}
