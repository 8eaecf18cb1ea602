"""How ticks and ratings follow from shared interest, refitted to each sample of the topics."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from matching.engine.learning.evidence import Floats
from matching.engine.learning.history import History
from matching.engine.learning.sampler import Feedback

# Until feedback says otherwise, shared interest is taken to help somewhat. Each is (mean, sd).
TICK_SLOPE = 3.0, 2.0
RATING_SLOPE = 2.0, 1.5
_TICK_BASE = -1.0, 3.0
_IMAGINED_ANSWERS = 10
_USUAL_NOISE, _USUAL_LENIENCY = 0.6, 0.2

_GRID = np.linspace(0, 0.9, 19)
_FIT_QUADRATIC = np.linalg.pinv(np.vander(_GRID, 3))


@dataclass(frozen=True)
class Response:
    """A mate is ticked with chance σ(base + slope × a); a rating is base + slope × mean a + ..."""

    tick_base: float = _TICK_BASE[0]
    tick_slope: float = TICK_SLOPE[0]
    rating_base: float = 3.0
    rating_slope: float = RATING_SLOPE[0]
    noise_variance: float = _USUAL_NOISE
    leniency_variance: float = _USUAL_LENIENCY

    def feedback(self, past: History, ratings: Floats, leniency: Floats) -> Feedback:
        # A tick scores ticked × logit - softplus(logit), and softplus is all but a quadratic here.
        softplus = np.logaddexp(0, self.tick_base + self.tick_slope * _GRID)
        curve, rise, _ = _FIT_QUADRATIC @ softplus
        asked = past.answered[past.seat].astype(np.float64)
        linear = asked * (past.ticked * self.tick_slope - rise)
        return Feedback(
            tick_linear=linear + linear[past.back],
            tick_quadratic=(asked + asked[past.back]) * curve,
            target=ratings - self.rating_base,
            precision=past.answered / self.noise_variance,
            slope=self.rating_slope,
            leniency=leniency,
        )


def refit_response(
    response: Response, past: History, ratings: Floats, shared: Floats, rng: np.random.Generator
) -> tuple[Response, Floats]:
    """One step of stochastic EM. Also returns a fresh sample of everyone's leniency."""
    asked = past.answered[past.seat]
    tick_base, tick_slope = _newton_step(response, shared[asked], past.ticked[asked])

    people = len(past.first_seat) - 1
    rater, ratings = past.person[past.answered], ratings[past.answered]
    interest = past.seat_means(shared)[past.answered]
    surprise = ratings - response.rating_base - response.rating_slope * interest
    answers = np.bincount(rater, minlength=people)
    weight = answers + response.noise_variance / response.leniency_variance
    leniency = np.bincount(rater, surprise, people) / weight
    leniency += rng.normal(size=people) * np.sqrt(response.noise_variance / weight)

    ratings = ratings - leniency[rater]
    slope = rating_slope(interest, ratings, response.noise_variance)
    residuals = ratings - slope * interest
    return Response(
        tick_base=tick_base,
        tick_slope=tick_slope,
        rating_base=float(residuals.mean()),
        rating_slope=slope,
        noise_variance=_variance(residuals - residuals.mean(), _USUAL_NOISE),
        leniency_variance=_variance(leniency[answers > 0], _USUAL_LENIENCY),
    ), leniency


def rating_slope(interest: Floats, ratings: Floats, noise_variance: float) -> float:
    """The posterior mean of the slope, kept from going below zero."""
    mean, deviation = RATING_SLOPE
    centred, stiffness = interest - interest.mean(), noise_variance / deviation**2
    slope = ((centred * ratings).sum() + stiffness * mean) / ((centred**2).sum() + stiffness)
    return max(0.0, float(slope))


def _newton_step(response: Response, shared: Floats, ticked: Floats) -> tuple[float, float]:
    current = np.array([response.tick_base, response.tick_slope])
    mean, deviation = np.array([_TICK_BASE, TICK_SLOPE]).T
    chance = expit(current[0] + current[1] * shared)
    miss, weight = ticked - chance, chance * (1 - chance)
    gradient = [miss.sum(), (miss * shared).sum()] + (mean - current) / deviation**2
    total, first, second = weight.sum(), (weight * shared).sum(), (weight * shared**2).sum()
    curvature = np.array([[total, first], [first, second]]) + np.diag(deviation**-2)
    step = np.linalg.solve(curvature, gradient)
    base, slope = current + step / max(1, np.abs(step).max())
    return float(base), max(0.0, float(slope))


def _variance(values: Floats, usual: float) -> float:
    return float((values**2).sum() + _IMAGINED_ANSWERS * usual) / (len(values) + _IMAGINED_ANSWERS)
