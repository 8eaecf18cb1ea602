from dataclasses import replace

import numpy as np
import pytest

from seren.insights.communities.pairings import contact, fill_pairings, rate_pairings
from tests.support.encounters import meet

LABELS = np.arange(120) % 3


def figures(encounters):
    shown = {pair: v.rating for pair, v in rate_pairings(encounters, LABELS, 10, 0).items()}
    return shown, fill_pairings(shown, 3, 0).tolist()


@pytest.mark.parametrize(("raters", "is_shown"), [(9, False), (10, True)])
def test_the_ratings_of_a_thin_pairing_reach_no_figure_however_many_they_are(raters, is_shown):
    met = meet(LABELS, 6, seed=0)
    thin = LABELS[met.person] * LABELS[met.mate] == 2
    rated = np.isin(met.person, np.unique(met.person[thin])[:raters])
    low, high = (
        figures(replace(met, rating=np.where(thin, value * rated, met.rating))) for value in (1, 5)
    )
    assert ((1, 2) in low[0], low != high) == (is_shown, is_shown)


def test_skipped_ratings_are_filled_in_from_each_persons_leniency():
    met = meet(LABELS, 8, seed=1)
    whole = np.where(met.person % 2, 5, 2)
    skipped = (whole == 2) & (LABELS[met.mate] == LABELS[met.person]) & (met.person > 20)
    shown, _ = figures(replace(met, rating=whole * ~skipped))
    assert shown[0, 0] == pytest.approx(3.5, abs=0.2)  # Those who did rate it gave 4.5.


def test_a_pairing_that_never_met_is_estimated_from_how_the_two_get_on_with_others():
    appeal = np.array([1.0, 1.2, 1.6, 1.7, 2.1, 2.2])
    truth = appeal[:, None] + appeal
    shown = {(a, b): truth[a, b] for b in range(6) for a in range(b + 1)}
    del shown[0, 1], shown[4, 5]
    assert fill_pairings(shown, 6, 0) == pytest.approx(truth, abs=0.4)


def test_random_seating_gives_a_contact_of_one():
    assert contact(meet(LABELS, 30, seed=0), LABELS) == pytest.approx(np.ones((3, 3)), abs=0.1)
