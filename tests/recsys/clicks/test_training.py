from dataclasses import replace

import numpy as np
import pytest

from recsys.clicks.data import Clicks, Features, Field
from recsys.clicks.dlrm import initial_weights, predict
from recsys.clicks.scores import beats_base_rate, score
from recsys.clicks.training import fit
from tests.support.planted_clicks import planted_clicks


def trained(clicks, **options):
    return fit(initial_weights(clicks.features), *clicks.split(), **options)


def test_it_finds_planted_chances_and_a_campaigns_own_appeal():
    clicks = planted_clicks(300)
    is_loved = clicks.categories["campaign"][:, 0] == 2
    weights = trained(replace(clicks, clicked=clicks.clicked | is_loved))
    chances, on_topic = predict(weights, clicks), clicks.numbers[:, 1] > 0
    assert chances[on_topic & ~is_loved].mean() == pytest.approx(0.7, abs=0.08)
    assert chances[~on_topic & ~is_loved].mean() == pytest.approx(0.1, abs=0.03)
    assert weights["local.campaign"].argmax() == 2


def test_it_learns_an_interaction_that_no_sum_of_weights_can_express():
    first, second = np.random.default_rng(0).integers(4, size=(2, 2000, 1))
    clicks = Clicks(
        Features(1, (Field("first", 4), Field("second", 4))),
        np.zeros((2000, 1), np.float32),
        {"first": first, "second": second},
        (first + second)[:, 0] % 2 == 0,
        np.arange(2000),
    )
    assert score(predict(trained(clicks), clicks), clicks.clicked).auc > 0.99


def test_clicks_without_a_cause_give_no_usable_model():
    clicks = planted_clicks(200, on_topic=0.1)
    held_out = clicks.split()[1]
    assert not beats_base_rate(predict(trained(clicks), held_out), held_out)


def test_frozen_weights_stay_and_the_start_is_not_changed():
    clicks = planted_clicks(50)
    start, frozen = initial_weights(clicks.features), {"direct.field.common", "direct.bias"}
    weights = fit(start, *clicks.split(), frozen)
    assert [name for name in frozen if weights[name].any()] == []
    assert weights["direct.numbers"].any()
    assert not start["direct.numbers"].any()


def test_it_copes_with_no_rows_on_either_side():
    clicks = planted_clicks(30)
    start = initial_weights(clicks.features)
    assert fit(start, clicks[:0], clicks) is start
    assert predict(start, clicks[:0]).shape == (0,)
    assert score(predict(fit(start, clicks, clicks[:0]), clicks), clicks.clicked).auc > 0.7
