import numpy as np
import pytest
from sklearn import metrics

from recsys.clicks.scores import beats_base_rate, rela_impr, score
from tests.support.planted_clicks import planted_clicks


def test_scores_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    chances = rng.integers(1, 10, 200) / 10
    clicked = rng.random(200) < chances
    found = score(chances, clicked)
    assert found.auc == pytest.approx(metrics.roc_auc_score(clicked, chances))
    assert found.log_loss == pytest.approx(metrics.log_loss(clicked, chances))
    assert found.accuracy == metrics.accuracy_score(clicked, chances > 0.5)
    assert score(chances, np.zeros(200, bool)).auc is None
    assert rela_impr(0.8, 0.7) == pytest.approx(0.5)


def test_the_true_chances_beat_the_base_rate_once_enough_people_have_clicked():
    clicks = planted_clicks(60)
    chances = np.where(clicks.numbers[:, 1] > 0, 0.7, 0.1)
    assert beats_base_rate(chances, clicks)
    assert not beats_base_rate(chances[:24], clicks[:24])
    assert not beats_base_rate(chances[:0], clicks[:0])


def test_noise_rarely_beats_the_base_rate():
    rng, clicks = np.random.default_rng(0), planted_clicks(40, on_topic=0.1)
    guesses = clicks.clicked.mean() + rng.normal(0, 0.002, (300, len(clicks)))
    assert sum(beats_base_rate(chances, clicks) for chances in guesses) <= 6
