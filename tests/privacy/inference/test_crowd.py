import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from privacy.inference.crowd import Habits, fit_crowd
from privacy.inference.interests import expected_interests

AREAS = np.repeat(np.arange(4), 3)
TABLE = (0.6 * np.eye(12) + 0.4 / 12).astype(np.float32)


def reports_of(topics, rng):
    return TABLE[
        np.where(rng.random(len(topics)) < 0.6, topics, rng.integers(12, size=len(topics)))
    ]


def test_popularity_is_recovered_through_the_noise():
    rng = np.random.default_rng(0)
    popularity = rng.dirichlet(np.ones(12))
    likelihood = reports_of(rng.choice(12, 5000, p=popularity), rng)
    crowd = fit_crowd(AREAS, likelihood, np.zeros(likelihood.shape, bool), Habits())
    assert crowd.popularity == pytest.approx(popularity, abs=0.02)


def test_reports_beside_pins_show_how_people_pick():
    rng = np.random.default_rng(0)
    pins = rng.integers(12, size=600)

    def habits(reported):
        return fit_crowd(
            AREAS, reports_of(reported, rng), np.eye(12, dtype=bool)[pins], Habits()
        ).habits

    assert habits(pins // 3 * 3 + (pins + 1) % 3).breadth < 1
    assert habits((pins + rng.integers(1, 12, 600)) % 12).breadth > 10
    assert habits(pins).draws[1] > 0.6


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.sets(st.integers(0, 11), max_size=8), st.integers(0, 11))
def test_pins_are_certain_and_a_report_only_raises_its_topic(pins, report):
    pinned = np.tile(np.isin(np.arange(12), list(pins)), (2, 1))
    likelihood = np.array([TABLE[report], np.ones(12)], np.float32)
    crowd = fit_crowd(AREAS, likelihood, pinned, Habits())
    (told, silent), variance = expected_interests(crowd, likelihood, pinned)
    assert told[list(pins)] == pytest.approx(told.max(), abs=1e-6)
    assert np.linalg.norm(told) <= 1 + 1e-5
    assert (variance >= 0).all()
    if report not in pins and len(pins) < 8:
        assert told[report] > silent[report]
