from functools import reduce
from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse import csr_array

from seren.insights.communities.danmf import fine_tune, pretrain


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def random_graph(rng):
    upper = np.triu(rng.random((20, 20)) * (rng.random((20, 20)) < 0.3), 1)
    return csr_array(upper + upper.T)


def starts(rng, *sizes):
    return [rng.random(shape) for shape in pairwise((20, *sizes))]


def loss(graph, factors, weight):
    """The objective, written out with dense matrices."""
    x, p, w = graph.toarray(), reduce(np.matmul, factors.mappings), factors.memberships
    smoothness = np.trace(w.T @ (np.diag(x.sum(axis=1)) - x) @ w)
    return np.sum((x - p @ w.T) ** 2) + np.sum((w - x @ p) ** 2) + weight * smoothness


def test_pretraining_lowers_the_loss_of_a_layer_at_every_step(rng):
    graph, start = random_graph(rng), starts(rng, 4)
    losses = [loss(graph, pretrain(graph, start, steps), 0) for steps in range(10)]
    assert (np.diff(losses) < 0).all()


def test_each_layer_is_pretrained_on_the_code_of_the_one_before(rng):
    graph, (first, second) = random_graph(rng), starts(rng, 6, 3)
    upper = pretrain(pretrain(graph, [first], 5).memberships.T, [second], 5)
    assert pretrain(graph, [first, second], 5).memberships == pytest.approx(upper.memberships)


@pytest.mark.parametrize("weight", [0, 2])
def test_fine_tuning_lowers_the_whole_loss_at_every_step(rng, weight):
    graph = random_graph(rng)
    start = pretrain(graph, starts(rng, 8, 5, 3), 2)
    tuned = [fine_tune(graph, start, weight, steps) for steps in range(10)]
    assert (np.diff([loss(graph, factors, weight) for factors in tuned]) < 0).all()
    assert all((factor >= 0).all() for factor in (*tuned[-1].mappings, tuned[-1].memberships))


def test_fine_tuning_ends_where_the_loss_is_flat(rng):
    graph = random_graph(rng)
    tuned = fine_tune(graph, pretrain(graph, starts(rng, 4, 2), 5), 1, 300)
    least = loss(graph, tuned, 1)
    for factor in (*tuned.mappings, tuned.memberships):
        factor *= 1 + 1e-6 * rng.random(factor.shape)
    assert abs(loss(graph, tuned, 1) - least) / 1e-6 < 0.02
