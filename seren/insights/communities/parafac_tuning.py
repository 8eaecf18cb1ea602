"""Chooses the factors' penalty, or no factors at all, on known cells that are held out."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
from scipy.special import huber

from seren.insights.communities.parafac_biases import fit_biases
from seren.insights.communities.parafac_descent import Settings, descend
from seren.insights.communities.parafac_gradients import is_dense
from seren.insights.communities.parafac_model import Factors, Known

# The search moves this many times, at most, by this factor from the first penalty.
MOVES, STRIDE = 3, 4.0
TIE = 1.002
LEAST_GAIN = 0.005
FEWEST_HELD = 8
CELLS_A_LOADING = 2


def held_share(count: int) -> float:
    return 0.2 if count < 10_000 else 0.1


def first_settings(known: Known, cap: float = math.inf) -> Settings:
    """A generous rank, which the penalty prunes, and fewer steps where each is dear."""
    cells_an_index = len(known) / sum(map(np.count_nonzero, known.counts()))
    if is_dense(known):
        most_rank, steps = 48, 200 if math.prod(known.shape) < 500_000 else 120
    else:
        most_rank, steps = 12, 150
    rank = int(np.clip(cells_an_index / CELLS_A_LOADING, 4, most_rank))
    return Settings(rank, penalty=min(cap, 1), steps=steps, cap=cap)


def tune(
    training: Known, held: Known, first: Settings, rng: np.random.Generator
) -> tuple[Settings | None, Factors]:
    """The best settings (None for the biases alone), and their model of the training cells."""
    baseline, shrinkage = fit_biases(training)
    if len(held) < FEWEST_HELD or len(training.shape) < 2:
        return None, baseline

    def losses(model: Factors) -> np.ndarray:
        return huber(first.cap, model.predict(held.cells) - held.values)

    @cache
    def trial(move: int) -> tuple[float, Settings, Factors]:
        settings = replace(first, penalty=first.penalty * STRIDE**move)
        model = descend(training, baseline, shrinkage, settings, rng)
        return losses(model).mean(), settings, model

    def error(move: int) -> float:
        # Ties go to the weaker penalty, to leave the plateau on which all factors vanish.
        return trial(move)[0] * TIE**move

    direction = move = min((-1, 0, 1), key=error)
    while 0 < abs(move) < MOVES and error(move + direction) < error(move):
        move += direction
    _, settings, model = trial(move)
    if clearly_better(losses(model), losses(baseline)):
        return settings, model
    return None, baseline


def clearly_better(losses: np.ndarray, others: np.ndarray) -> bool:
    """Whether the mean gain, cell by cell, is worth having and more than chance would give."""
    gains = others - losses
    chance = 1.5 * gains.std() / math.sqrt(len(gains))
    return bool(gains.mean() > max(chance, LEAST_GAIN * others.mean()))


def refit(known: Known, settings: Settings | None, rng: np.random.Generator) -> Factors:
    baseline, shrinkage = fit_biases(known)
    return descend(known, baseline, shrinkage, settings, rng) if settings else baseline
