"""How good predicted chances of a click are."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from recsys.clicks.data import Clicks

FEWEST_CLICKERS = 5
FALSE_ALARMS = 0.01


@dataclass(frozen=True)
class Scores:
    accuracy: float
    auc: float | None
    """None unless there are rows both with and without a click."""
    log_loss: float


def score(chances: NDArray[np.float64], clicked: NDArray[np.bool_]) -> Scores:
    """Needs at least one row."""
    hits, misses = chances[clicked], chances[~clicked]
    pairs = len(hits) * len(misses)
    auc = float(stats.mannwhitneyu(hits, misses).statistic / pairs) if pairs else None
    accuracy = float(np.mean((chances > 0.5) == clicked))
    return Scores(accuracy, auc, float(_losses(chances, clicked).mean()))


def rela_impr(auc: float, baseline_auc: float) -> float:
    """By what share a model is further above chance than the baseline is. 0 is no better."""
    return (auc - 0.5) / (baseline_auc - 0.5) - 1


def beats_base_rate(chances: NDArray[np.float64], held_out: Clicks) -> bool:
    """Whether the log loss is below that of the best constant, by more than luck explains.

    It is a one-sided t-test over attendees, since one person's rows are not independent.
    """
    clicked = held_out.clicked
    if len(np.unique(held_out.attendees[clicked])) < FEWEST_CLICKERS:
        return False
    gains = _losses(np.full(len(clicked), clicked.mean()), clicked) - _losses(chances, clicked)
    count, owners = held_out.people()
    by_attendee = np.bincount(owners, gains)
    margin = stats.t.isf(FALSE_ALARMS, count - 1) * by_attendee.std(ddof=1) / np.sqrt(count)
    return bool(by_attendee.mean() > margin)


def _losses(chances: NDArray[np.float64], clicked: NDArray[np.bool_]) -> NDArray[np.float64]:
    return -np.log(np.where(clicked, chances, 1 - chances).clip(min=1e-12))
