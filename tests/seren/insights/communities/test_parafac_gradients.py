import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import huber

from seren.insights.communities import parafac_gradients
from seren.insights.communities.parafac_gradients import dense_gradient, sparse_gradient
from seren.insights.communities.parafac_model import Factors, Known

RANK, CAP = 2, 0.7


@pytest.mark.parametrize("shape", [(5, 3), (3, 5, 2), (2, 4, 3, 2)])
def test_both_gradients_agree_with_finite_differences(shape, monkeypatch):
    rng = np.random.default_rng(0)
    cells = np.argwhere(rng.random(shape) < 0.7)
    known = Known(cells, rng.normal(size=len(cells)), shape)
    weights = rng.normal(size=sum(shape) * RANK)

    def factors(flat):
        return np.split(flat.reshape(-1, RANK).copy(), np.cumsum(shape)[:-1])

    def loss(flat):
        model = Factors(0.0, [np.zeros(size) for size in shape], factors(flat))
        return huber(CAP, model.predict(cells) - known.values).sum()

    def slope(gradient):
        return np.concatenate(gradient(factors(weights.astype("f4")))).ravel()

    monkeypatch.setattr(parafac_gradients, "BATCH", len(cells) // 2 + 1)
    two_batches = sparse_gradient(known, CAP, rng)
    expected = pytest.approx(approx_fprime(weights, loss), abs=1e-4)

    assert slope(dense_gradient(known, CAP)) == expected
    assert (slope(two_batches) + slope(two_batches)) / 2 == expected
