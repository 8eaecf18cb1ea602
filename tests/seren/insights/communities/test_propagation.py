from itertools import islice

import numpy as np
import pytest

from benchmarks.communities_graphs import block_model
from seren.insights.communities.graphs import temper
from seren.insights.communities.propagation import propagate


def test_wrong_labels_are_put_right_and_a_node_without_edges_stays_in_doubt():
    graph, truth = block_model(300, 3, 8, 0.1, seed=0, skew=0)
    spoiled = np.where(np.arange(300) % 3 == 0, (truth + 1) % 3, truth)
    *_, beliefs = islice(propagate(temper(graph), spoiled, 3), 15)
    linked = graph.sum(axis=1) > 0
    assert np.mean(beliefs.argmax(axis=1)[linked] == truth[linked]) > 0.95
    assert beliefs.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert beliefs[~linked].max() < 0.5
