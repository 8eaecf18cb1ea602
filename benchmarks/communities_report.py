"""The community finder beside its peers: python -m benchmarks.communities_report"""

import argparse
import sys
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from pathlib import Path

import networkx as nx
import numpy as np
from scipy.sparse import csr_array
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import normalized_mutual_info_score as nmi
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from benchmarks.communities import read_graph
from benchmarks.communities_graphs import FAMILIES, Planted, block_model
from benchmarks.recommend import read_columns
from benchmarks.recommend_report import Row, print_table
from seren.insights.communities import finding
from seren.insights.communities.danmf import fine_tune, pretrain
from seren.insights.communities.graphs import Labels

GRAPHS = Path(__file__).resolve().parents[2] / "shared" / "data" / "graphs"
TARGETS = {"email": 0.70, "cora": 0.42}
# The paper leaves these open.
PLAIN_LAYERS = (128, 64)
PLAIN_STEPS = 100
PLAIN_GRAPH_WEIGHT = 0.01

Method = Callable[[csr_array, int, int], Labels]


def plain_danmf(graph: csr_array, count: int, seed: int) -> Labels:
    """As the paper has it: the adjacency matrix, and each node to its strongest membership."""
    rng, graph = np.random.default_rng(seed), graph.astype(np.float32)
    sizes = (graph.shape[0], *PLAIN_LAYERS, count)
    starts = [rng.random(shape, np.float32) for shape in pairwise(sizes)]
    start = pretrain(graph, starts, PLAIN_STEPS)
    return fine_tune(graph, start, PLAIN_GRAPH_WEIGHT, PLAIN_STEPS).memberships.argmax(axis=1)


def nmf(graph: csr_array, count: int, seed: int) -> Labels:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return NMF(count, random_state=seed).fit_transform(graph).argmax(axis=1)


def free_louvain(graph: csr_array, seed: int) -> Labels:
    """As many communities as it likes. Lone nodes join the largest, as in the product."""
    labels = np.zeros(graph.shape[0], np.intp)
    found = nx.community.louvain_communities(nx.from_scipy_sparse_array(graph), seed=seed)
    for label, nodes in enumerate(sorted(found, key=len, reverse=True)):
        labels[list(nodes)] = label if len(nodes) > 1 else 0
    return labels


def louvain(graph: csr_array, count: int, seed: int) -> Labels:
    """Held to `count`, by merging the pair that costs least modularity, again and again."""
    labels, edges = free_louvain(graph, seed), graph.tocoo()
    while labels.max() >= count:
        ties = np.zeros((labels.max() + 1,) * 2)
        np.add.at(ties, (labels[edges.row], labels[edges.col]), edges.data)
        gains = ties - np.outer(ties.sum(axis=0), ties.sum(axis=0)) / ties.sum()
        np.fill_diagonal(gains, -np.inf)
        a, b = np.unravel_index(gains.argmax(), gains.shape)
        labels = np.unique(np.where(labels == a, b, labels), return_inverse=True)[1]
    return labels


METHODS: dict[str, Method] = {
    "Seren": finding.find_communities,
    "plain DANMF": plain_danmf,
    "NMF": nmf,
    "Louvain": louvain,
}


def stages(graph: csr_array, count: int, seed: int) -> Iterator[tuple[str, Labels]]:
    """What each of the product's steps leaves, and what the rest would do without DANMF."""
    linked, core = finding.linked_core(graph)
    rng = np.random.default_rng(seed)
    votes = list(islice(finding.factorisations(core, count, rng), finding.RESTARTS))
    agreed = finding.consensus(core, votes, count, rng)
    starts = islice(finding.starts(core, count, np.random.default_rng(seed)), finding.RESTARTS)
    untrained = [normalize(first @ second, "l1") for first, second in starts]
    without = finding.consensus(core, untrained, count, rng)
    for name, found in {
        "one start": untrained[0].argmax(axis=1),
        "one DANMF": votes[0].argmax(axis=1),
        "consensus": agreed,
        "consensus without DANMF": without,
        "all but DANMF": finding.settle(core, without, count),
    }.items():
        labels = np.full(graph.shape[0], np.bincount(found).argmax())
        labels[linked] = found
        yield name, labels


def compare(cases: list[Planted]) -> Row:
    """The mean NMI of every method and stage, with a new seed for each case."""
    scores = defaultdict(list)
    for seed, (graph, truth) in enumerate(cases):
        count = len(np.unique(truth))
        found = {name: method(graph, count, seed) for name, method in METHODS.items()}
        found["Louvain, any K"] = free_louvain(graph, seed)
        for name, labels in (*found.items(), *stages(graph, count, seed)):
            scores[name].append(nmi(truth, labels))
    means = {name: float(np.mean(values)) for name, values in scores.items()}
    return {"Seren's worst": min(scores["Seren"]), **means}


def labelled() -> Iterator[Row]:
    for name, target in TARGETS.items():
        if not (GRAPHS / name).exists():
            print(f"Skipping {name}: {GRAPHS / name} is absent.", file=sys.stderr)
            continue
        nodes, graph = read_graph(GRAPHS / name)
        rows = read_columns(GRAPHS / name / "labels.csv", "node", "community")
        known = {row[0]: row[1] for row in rows}
        truth = np.unique([known[node] for node in nodes], return_inverse=True)[1]
        yield {"graph": name, "target": target, **compare([(graph, truth)] * 5)}


def generated() -> Iterator[Row]:
    for name, make in FAMILIES.items():
        print(f"Measuring {name}", file=sys.stderr)
        yield {"graph": name, **compare([make(seed) for seed in range(3)])}


def speed() -> Iterator[Row]:
    for size in (10_000, 100_000):
        graph, truth = block_model(size, 8, 8, 0.3, seed=0, weighted=True)
        for name, method in METHODS.items():
            if method is plain_danmf and size > 10_000:
                continue
            print(f"Timing {name} on {size:,} nodes", file=sys.stderr)
            started = time.process_time()
            labels = method(graph, 8, 0)
            seconds = time.process_time() - started
            yield {"nodes": size, "method": name, "CPU s": seconds, "NMI": nmi(truth, labels)}


def main() -> None:
    parts = {part.__name__: part for part in (labelled, generated, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    with threadpool_limits(1):
        for name in [only] if only else parts:
            print_table(name, list(parts[name]()))


if __name__ == "__main__":
    main()
