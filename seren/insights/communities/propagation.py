"""Belief propagation in a degree-corrected block model, which settles the doubtful nodes.

Two nodes are linked at a rate proportional to both degrees, and `affinity[k]` times as often if
both are in community k. The affinities and the communities' sizes are learned along the way.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from seren.insights.communities.graphs import Array, Labels

DOUBT = 0.2
# In edges: draws the affinity of a tiny community towards the common one.
AFFINITY_PRIOR = 5
GREATEST_AFFINITY = 1000


def propagate(graph: csr_array, labels: Labels, count: int) -> Iterator[Array]:
    """Starting from `labels`, ever better chances that each node is in each community.

    The graph has sorted indices, and a weight counts as that many edges.
    """
    degrees, weights, senders = graph.sum(axis=1), graph.data, graph.indices
    reverse = np.argsort(senders, kind="stable")
    inbox = csr_array((weights, np.arange(graph.nnz), graph.indptr))
    beliefs = (1 - DOUBT) * np.eye(count, dtype=np.float32)[labels] + DOUBT / count
    # A row for each direction of an edge: what its sender would believe without that edge.
    messages = beliefs[senders]
    inside = (beliefs * (graph @ beliefs)).sum(axis=0)
    while True:
        shares = degrees @ beliefs / degrees.sum()
        affinity, background = _rates(inside, shares, degrees.sum())
        evidence = np.log1p(messages * (affinity - 1))
        # Missing edges speak too: against a large, tight community that a node has few ties to.
        absent = np.outer(degrees, background * (affinity - 1) * shares)
        field = inbox @ evidence - absent + np.log(beliefs.mean(axis=0))
        # Half steps, because whole ones make neighbours swap sides for ever.
        beliefs = (beliefs + _softmax(field)) / 2
        messages += _softmax(field[senders] - weights[:, None] * evidence[reverse])
        messages /= 2
        together = messages * messages[reverse]
        inside = affinity * ((weights / (1 + together @ (affinity - 1))) @ together)
        yield beliefs


def _rates(inside: Array, shares: Array, total: float) -> tuple[Array, float]:
    """The affinities, and the rate between communities, from the weight inside each."""
    by_chance = total * shares**2
    background = max(total - inside.sum(), 1) / max(total - by_chance.sum(), 1)
    common = inside.sum() / by_chance.sum()
    rates = (inside + AFFINITY_PRIOR) / (by_chance + AFFINITY_PRIOR / common)
    return np.clip(rates / background, 1, GREATEST_AFFINITY), background


def _softmax(field: Array) -> Array:
    # The floor keeps out subnormal numbers, which are many times slower.
    odds = np.exp(np.maximum(field - field.max(axis=1, keepdims=True), -30))
    return odds / np.einsum("ij->i", odds)[:, None]
