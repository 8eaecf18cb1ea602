import numpy as np
import pytest
from scipy.sparse import block_diag, csr_array

from seren.insights.communities.graphs import from_edges, normalise, spectrum, temper


def test_repeated_edges_add_up_and_loops_are_dropped():
    graph = from_edges(3, [0, 1, 0, 2], [1, 0, 1, 2], [1, 2, 4, 8])
    assert graph.toarray().tolist() == [[0, 7, 0], [7, 0, 0], [0, 0, 0]]
    assert graph.nnz == 2


def test_tempered_weights_keep_their_order_and_lose_their_unit():
    graph = from_edges(4, [0, 1, 2], [1, 2, 3], [1, 2, 10_000])
    weights = temper(graph).diagonal(1)
    assert weights[0] < weights[1] < weights[2] < 25 * weights[0]
    assert temper(graph * 60).diagonal(1) == pytest.approx(weights)
    assert weights.mean() == pytest.approx(1)


def test_the_spectrum_has_every_copy_of_a_repeated_eigenvalue():
    tables = normalise(csr_array(block_diag([1 - np.eye(6)] * 5)))
    values, vectors = spectrum(tables, 8, np.random.default_rng(0))
    assert values == pytest.approx(np.linalg.eigvalsh(tables.toarray())[:-9:-1], abs=1e-4)
    assert tables @ vectors == pytest.approx(vectors * values, abs=1e-4)
