import numpy as np
import pytest

from seren.insights.communities.parafac_residuals import fit_weights


def test_weights_follow_the_neighbours_that_predict_despite_outliers():
    means = np.random.default_rng(0).normal(size=(300, 3))
    errors = 0.8 * means[:, 1]
    errors[::20] = 50

    assert fit_weights(means, errors) == pytest.approx([0, 0.8, 0], abs=0.02)


def test_neighbours_that_predict_nothing_get_no_weight():
    rng = np.random.default_rng(0)

    assert not fit_weights(rng.normal(size=(300, 9)), rng.normal(size=300)).any()
