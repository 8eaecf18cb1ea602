"""One fit of augmented PARAFAC by Adam, with given settings, to values of about unit variance."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from seren.insights.communities.parafac_gradients import dense_gradient, is_dense, sparse_gradient
from seren.insights.communities.parafac_model import Factors, Known

LEARNING_RATE = 0.1
MOMENTUM, SMOOTHING = 0.9, 0.99
# The typical size of one component's term at the start, whatever the number of modes.
FIRST_TERM = 0.008
# Zero is a local minimum of a penalised product, so the penalty grows over this share of the steps.
WARM_UP = 1 / 3
CHAOS_DECAY = 20


@dataclass(frozen=True)
class Settings:
    rank: int
    penalty: float
    steps: int
    cap: float = math.inf  # Errors beyond it count linearly (Huber's loss), not squared.
    chaotic: bool = False


def descend(
    known: Known,
    start: Factors,
    shrinkage: np.ndarray,
    settings: Settings,
    rng: np.random.Generator,
) -> Factors:
    """Fit biases and factors together, from the result of `fit_biases`.

    A bias is a component whose other modes are held at one, so one plain PARAFAC gradient serves
    both. The parameters are one matrix: a row for each index of each mode, and a column for each
    mode's bias and then for each component.
    """
    modes = len(known.shape)
    centred = replace(known, values=known.values - start.mean)
    gradient = (
        dense_gradient(centred, settings.cap)
        if is_dense(known)
        else sparse_gradient(centred, settings.cap, rng)
    )
    counts = np.concatenate(known.counts())
    bias_at = np.arange(len(counts)), np.repeat(np.arange(modes), known.shape)
    weights = np.ones((len(counts), modes + settings.rank), "f4")
    weights[:, modes:] = rng.normal(0, FIRST_TERM ** (1 / modes), (len(counts), settings.rank))
    weights[bias_at] = np.concatenate(start.biases)
    penalties = np.zeros_like(weights)
    penalties[:, modes:] = settings.penalty
    # A weak penalty means that factors explain what `fit_biases` took for noise.
    penalties[bias_at] = min(settings.penalty, settings.cap, 1) * np.repeat(shrinkage, known.shape)
    is_free = penalties > 0
    factors = np.split(weights, np.cumsum(known.shape)[:-1])  # Views, which follow the updates.
    if modes > 2:
        # Half the components start level along the shortest mode, like tastes that last from round
        # to round. In sparse data, descent does not find these from a wholly random start.
        factors[int(np.argmin(known.shape))][:, modes::2] += 1

    chaos = _logistic_map(rng.uniform(0.1, 0.9)) if settings.chaotic else None
    if chaos:
        weights[bias_at] = rng.uniform(0, 0.1, len(counts))
    momentum, power = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, settings.steps + 1):
        progress = step / settings.steps
        slope = np.concatenate(gradient(factors)) * is_free
        if chaos:
            mean_errors = slope[bias_at] / np.maximum(counts, 1)
            weights[bias_at] -= mean_errors * next(chaos) * math.exp(-CHAOS_DECAY * progress)
        slope += min(progress / WARM_UP, 1) * penalties * weights
        momentum += (1 - MOMENTUM) * (slope - momentum)
        power += (1 - SMOOTHING) * (slope * slope - power)
        unbiasing = math.sqrt(1 - SMOOTHING**step) / (1 - MOMENTUM**step)
        weights -= LEARNING_RATE * (1 - progress) * unbiasing * momentum / (np.sqrt(power) + 1e-6)
    return _unpack(start.mean, factors, known)


def _logistic_map(state: float) -> Iterator[float]:
    while True:
        state = 4 * state * (1 - state)
        yield state


def _unpack(mean: float, factors: list[np.ndarray], known: Known) -> Factors:
    """An index without a known cell, such as a round to come, gets the average of its mode."""
    factors = [factor.astype(float) for factor in factors]
    for factor, count in zip(factors, known.counts(), strict=True):
        factor[count == 0] = factor[count > 0].mean(axis=0)
    biases = [factor[:, mode] for mode, factor in enumerate(factors)]
    return Factors(mean, biases, [factor[:, len(factors) :] for factor in factors])
