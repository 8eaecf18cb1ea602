import tracemalloc

import numpy as np
import pytest
from scipy.sparse import block_diag, csr_array
from sklearn.metrics import normalized_mutual_info_score as nmi

from benchmarks.communities_graphs import block_model
from seren.insights.communities import finding
from seren.insights.communities.finding import find_communities
from seren.insights.communities.graphs import from_edges


@pytest.fixture(autouse=True)
def few_restarts(monkeypatch):
    monkeypatch.setattr(finding, "RESTARTS", 2)


def cliques(*sizes):
    return csr_array(block_diag([1 - np.eye(size) for size in sizes]))


def test_planted_communities_are_found_and_a_seed_repeats():
    graph, truth = block_model(400, 4, 8, 0.15, seed=0, weighted=True)
    labels, linked = find_communities(graph, 4, seed=1), graph.sum(axis=1) > 0
    assert nmi(truth[linked], labels[linked]) > 0.8
    assert (find_communities(graph, 4, seed=1) == labels).all()


def test_the_factorisations_find_them_before_any_propagation():
    graph, truth = block_model(400, 4, 12, 0.15, seed=0)
    linked, core = finding.linked_core(graph)
    memberships = next(finding.factorisations(core, 4, np.random.default_rng(0)))
    assert nmi(truth[linked], memberships.argmax(axis=1)) > 0.8


def test_labels_run_from_the_largest_and_lone_nodes_get_the_first():
    labels = find_communities(cliques(5, 9, 1, 7), 3, seed=0)
    assert labels.tolist() == [2] * 5 + [0] * 10 + [1] * 7


def test_separate_tables_are_not_split():
    labels = find_communities(cliques(*[6] * 20), 4, seed=0).reshape(20, 6)
    assert (labels == labels[:, :1]).all()


def test_weights_decide_when_everyone_has_met():
    graph = cliques(24) + 20 * cliques(14, 10)
    assert find_communities(graph, 2, seed=0).tolist() == [0] * 14 + [1] * 10


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(25))
def test_any_small_graph_gets_labels_below_the_count(seed):
    rng = np.random.default_rng(seed)
    size, edges, count = rng.integers([1, 0, 1], [16, 30, 10])
    graph = from_edges(size, *rng.integers(size, size=(2, edges)), rng.lognormal(0, 4, edges))
    labels = find_communities(graph, int(count), seed)
    assert labels.shape == (size,)
    assert set(labels) <= set(range(count))


@pytest.mark.parametrize("size", [0, 3])
def test_a_graph_without_edges_is_one_community(size):
    assert find_communities(csr_array((size, size)), 4, seed=0).tolist() == [0] * size


def test_progress_rises_to_one():
    seen = []
    find_communities(cliques(5, 5), 2, 0, seen.append)
    assert seen == [0.25, 0.5, 1]


def test_memory_stays_far_below_a_dense_matrix():
    graph, _ = block_model(5000, 3, 4, 0.2, seed=0)
    tracemalloc.start()
    try:
        find_communities(graph, 3, seed=0)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 5000**2 / 2


@pytest.mark.parametrize(
    ("rows", "count", "cause"),
    [
        ([[0, 1], [1, 0]], 0, "at least 1"),
        ([[0, -1], [-1, 0]], 2, "not negative"),
        ([[0, np.nan], [np.nan, 0]], 2, "finite"),
        ([[0, 1], [0, 0]], 2, "symmetric"),
    ],
)
def test_bad_input_is_refused_with_its_cause(rows, count, cause):
    with pytest.raises(ValueError, match=cause):
        find_communities(csr_array(rows), count, seed=0)
