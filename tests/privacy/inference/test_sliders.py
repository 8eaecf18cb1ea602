from random import Random

import numpy as np
import pytest

from privacy.device.reports import ReportError, draw_sliders, draw_topics
from privacy.device.topic_line import TopicLine
from privacy.inference.slider_regression import fit_regression
from privacy.inference.sliders import expected_values, slider_means


def noised(answers, epsilons, seed=0):
    rng = Random(seed)
    return [draw_sliders(row, 1, rng.choice(epsilons), rng) for row in answers.tolist()]


@pytest.mark.parametrize("epsilons", [[2], [0.1, 1, 2, 8]])
@pytest.mark.parametrize("people", [20, 200])
def test_intervals_cover_the_true_mean_95_times_in_100(epsilons, people):
    rng = np.random.default_rng(0)
    covered = []
    for seed in range(300):
        answers = 2 * rng.beta([2, 1], [6, 1], (people, 2)) - 1
        means = slider_means(noised(answers, epsilons, seed), 2)
        covered += [m.low <= truth <= m.high for m, truth in zip(means, (-0.5, 0), strict=True)]
    assert 0.93 <= np.mean(covered) <= (0.98 if people == 200 else 1)


def test_very_noisy_reports_do_not_drown_the_rest():
    answers = np.full((1000, 1), 0.4)
    (found,) = slider_means(noised(answers, [2]) + noised(answers, [0.1], seed=1) + [None], 1)
    assert found.contributors == 2000
    assert found.mean == pytest.approx(0.4, abs=0.08)
    assert found.high - found.low < 0.13


def test_sliders_that_nobody_sampled_have_no_mean_and_a_neutral_expectation():
    assert slider_means([None], 2) == [None, None]
    assert expected_values([None], 2) == pytest.approx(np.zeros((1, 2)), abs=1e-9)
    assert expected_values([], 2).shape == (0, 2)


def test_expected_values_are_calibrated_and_beat_the_crowds_mean():
    answers = np.random.default_rng(0).choice([-0.75, 0.75], (6000, 2), p=[0.75, 0.25])
    expected = expected_values([*noised(answers, [1, 2, 4, 8]), None], 2)
    assert expected[-1] == pytest.approx([-0.375, -0.375], abs=0.05)
    slope, _ = np.polyfit(expected[:-1].ravel(), answers.ravel(), 1)
    assert slope == pytest.approx(1, abs=0.07)
    assert np.mean((expected[:-1] - answers) ** 2) < 0.65 * answers.var()


@pytest.mark.parametrize(
    ("report", "message"),
    [
        (draw_topics([], [], TopicLine(1, [1]), 4), "no slider answers"),
        (draw_sliders([0, 0, 0], 1, 8), "there are only 2"),
    ],
)
def test_reports_on_something_else_are_refused(report, message):
    with pytest.raises(ReportError, match=message):
        expected_values([report], 2)


def test_regression_recovers_a_planted_relation_through_the_noise():
    rng = np.random.default_rng(0)
    features = rng.uniform(-1, 1, (6000, 4))
    targets = 3 + features @ [1, -0.5, 0, 0] + rng.normal(0, 0.5, 6000)
    reports = noised(features, [2])
    model = fit_regression(reports[:4000], targets[:4000], 4)
    from_exact, from_reports = model.predict(features[4000:]), model.predict_reports(reports[4000:])
    assert np.mean((from_exact - targets[4000:]) ** 2) < 0.55 * targets.var()
    assert np.mean((from_reports - targets[4000:]) ** 2) < 0.97 * targets[4000:].var()


def test_regression_on_identical_targets_predicts_them():
    model = fit_regression(noised(np.zeros((5, 8)), [2]), np.full(5, 3.0), 8)
    assert model.predict(np.ones((1, 8))) == pytest.approx([3])
