"""How ticks and ratings follow from shared interest, refitted to each sample of the topics."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from matching.engine.learning.evidence import Floats, Integers
from matching.engine.learning.history import History
from matching.engine.learning.sampler_inputs import Feedback

# Until feedback says otherwise, shared interest is taken to help somewhat. Each is (mean, sd).
RATING_SLOPE = 2.0, 1.5
_TICK_SLOPE = 3.0, 2.0
_TICK_BASE = -1.0, 3.0
_USUAL_NOISE, _USUAL_LENIENCY = 0.6, 0.2
_IMAGINED_ANSWERS = 10

_GRID = np.linspace(0, 0.9, 19)
_FIT_QUADRATIC = np.linalg.pinv(np.vander(_GRID, 3))


class Quirks(NamedTuple):
    """What is down to the person rather than to anyone's topics."""

    leniency: Floats
    generosity: Floats
    popularity: Floats
    """Additions to the chance that someone ticks, and that they are ticked."""


@dataclass(frozen=True)
class Response:
    """A mate is ticked with chance σ(base + slope × a); a rating is base + slope × mean a + ..."""

    tick_base: float = _TICK_BASE[0]
    tick_slope: float = _TICK_SLOPE[0]
    rating_base: float = 3.0
    rating_slope: float = RATING_SLOPE[0]
    noise_variance: float = _USUAL_NOISE
    leniency_variance: float = _USUAL_LENIENCY

    def feedback(self, past: History, ratings: Floats, quirks: Quirks) -> Feedback:
        # A tick scores ticked × logit - softplus(logit), and softplus is all but a quadratic here.
        curve, rise, _ = _FIT_QUADRATIC @ np.logaddexp(0, self.tick_base + self.tick_slope * _GRID)
        asked = past.answered[past.seat].astype(np.float64)
        ticks = (
            past.ticked - quirks.generosity[past.person][past.seat] - quirks.popularity[past.mate]
        )
        linear = asked * (ticks * self.tick_slope - rise)
        return Feedback(
            tick_linear=linear + linear[past.back],
            tick_quadratic=(asked + asked[past.back]) * curve,
            target=ratings - self.rating_base - quirks.leniency[past.person],
            precision=past.answered / self.noise_variance,
            slope=self.rating_slope,
        )


def refit_response(
    response: Response,
    quirks: Quirks,
    past: History,
    ratings: Floats,
    shared: Floats,
    rng: np.random.Generator,
) -> tuple[Response, Quirks]:
    """One step of stochastic EM, given a sample of each edge's shared interest."""
    people = len(quirks.leniency)
    asked = np.flatnonzero(past.answered[past.seat])
    ticker, mate, ticked = past.person[past.seat[asked]], past.mate[asked], past.ticked[asked]
    chance = expit(response.tick_base + response.tick_slope * shared[asked])
    generosity = _shrunken_means(ticker, ticked - chance - quirks.popularity[mate], people)
    popularity = _shrunken_means(mate, ticked - chance - generosity[ticker], people)
    ticks = ticked - generosity[ticker] - popularity[mate]
    tick_base, tick_slope = _newton_step(response, shared[asked], ticks, chance)

    rater, ratings = past.person[past.answered], ratings[past.answered]
    interest = past.seat_means(shared)[past.answered]
    surprise = ratings - response.rating_base - response.rating_slope * interest
    answers = np.bincount(rater, minlength=people)
    weight = answers + response.noise_variance / response.leniency_variance
    leniency = np.bincount(rater, surprise, people) / weight
    leniency += rng.normal(size=people) * np.sqrt(response.noise_variance / weight)

    ratings = ratings - leniency[rater]
    slope = _rating_slope(interest, ratings, response.noise_variance)
    residuals = ratings - slope * interest
    refitted = Response(
        tick_base=tick_base,
        tick_slope=tick_slope,
        rating_base=float(residuals.mean()),
        rating_slope=slope,
        noise_variance=_variance(residuals - residuals.mean(), _USUAL_NOISE),
        leniency_variance=_variance(leniency[answers > 0], _USUAL_LENIENCY),
    )
    return refitted, Quirks(leniency, generosity, popularity)


def _shrunken_means(person: Integers, misses: Floats, people: int) -> Floats:
    """Each person's mean miss, kept only as far as one person's misses agree with each other."""
    misses = misses - misses.mean()
    counts, sums = np.bincount(person, minlength=people), np.bincount(person, misses, people)
    squares = (misses**2).sum()
    agreement = ((sums**2).sum() - squares) / (counts @ (counts - 1) + _IMAGINED_ANSWERS**2)
    if agreement <= 0:
        return np.zeros(people)
    return sums / (counts + squares / len(misses) / agreement)


def _rating_slope(interest: Floats, ratings: Floats, noise_variance: float) -> float:
    """The posterior mean of the slope, kept from going below zero."""
    mean, deviation = RATING_SLOPE
    centred, stiffness = interest - interest.mean(), noise_variance / deviation**2
    slope = ((centred * ratings).sum() + stiffness * mean) / ((centred**2).sum() + stiffness)
    return max(0.0, float(slope))


def _newton_step(
    response: Response, shared: Floats, ticks: Floats, chance: Floats
) -> tuple[float, float]:
    current = np.array([response.tick_base, response.tick_slope])
    mean, deviation = np.array([_TICK_BASE, _TICK_SLOPE]).T
    miss, weight = ticks - chance, chance * (1 - chance)
    gradient = [miss.sum(), (miss * shared).sum()] + (mean - current) / deviation**2
    total, first, second = weight.sum(), (weight * shared).sum(), (weight * shared**2).sum()
    curvature = np.array([[total, first], [first, second]]) + np.diag(deviation**-2)
    step = np.linalg.solve(curvature, gradient)
    base, slope = current + step / max(1, np.abs(step).max())
    return float(base), max(0.0, float(slope))


def _variance(values: Floats, usual: float) -> float:
    return float((values**2).sum() + _IMAGINED_ANSWERS * usual) / (len(values) + _IMAGINED_ANSWERS)
