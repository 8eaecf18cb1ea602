"""Which topics the phones noised, as draws from a posterior.

Log-popularity is normal around a guess, with a part for each topic and one for its area. Noise
blurs neighbours into each other, along ridges that Gibbs sampling crawls over, so each draw ends a
short Hamiltonian chain that is scaled by the curvature at the mode.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from privacy.inference.crowd import Floats, Integers

Progress = Callable[[float], None]

DRAWS = 200
_USUAL_SPREAD = 0.8
_SPREADS = _USUAL_SPREAD * np.exp(np.linspace(-1.5, 1.2, 28))
_SPREAD_DOUBT = 0.35
_AREA_SPREAD = 0.7
_TRAJECTORIES = 25
_LEAPS = 10


@dataclass(frozen=True)
class _Model:
    """Log-popularity is `guess + point @ basis`, and a point's coordinates are alike a priori."""

    rows: Floats
    counts: Floats
    guess: Floats
    basis: Floats

    def shares(self, points: Floats) -> Floats:
        return softmax(self.guess + points.astype(self.basis.dtype) @ self.basis, axis=-1)

    def cost(self, points: Floats, spread: Floats | float) -> tuple[Floats, Floats]:
        """Minus the log-posterior of each point, and its gradient."""
        shares = self.shares(points)
        chances = shares @ self.rows.T
        excess = shares * (self.counts.sum() - (self.counts / chances) @ self.rows)
        tether = points / spread**2
        cost = (tether * points).sum(axis=-1) / 2 - np.log(chances) @ self.counts
        return cost, tether + excess @ self.basis.T


def draw_shares(
    likelihood: Floats,
    areas: Integers,
    guess: Floats,
    rng: np.random.Generator,
    progress: Progress,
) -> Floats:
    """(DRAWS, topics): the share of the reports that are about each topic."""
    same_area = areas[:, None] == areas
    basis = np.linalg.cholesky(np.eye(len(areas)) + _AREA_SPREAD**2 * same_area).T
    model = _Model(*_distinct(likelihood), guess, basis)
    mode = minimize(model.cost, np.zeros(len(areas)), _USUAL_SPREAD, "L-BFGS-B", jac=True).x

    shares = model.shares(mode)
    scores = (model.rows / (model.rows @ shares)[:, None] - 1) * shares @ basis.T
    information, axes = np.linalg.eigh(scores.T * model.counts @ scores)
    # Nearly all the time goes into the chains' products, which single precision halves.
    parts = (model.rows, model.counts, guess, axes.T @ basis)
    model = _Model(*(part.astype(np.float32) for part in parts))
    pull = (mode @ axes) * (information + _USUAL_SPREAD**-2)

    spread = _draw_spreads(information, pull, rng)
    precision = information + spread**-2
    points = (pull + rng.normal(size=precision.shape) * precision**0.5) / precision
    return model.shares(_wander(model, points, spread, precision, rng, progress)).astype(np.float64)


def _distinct(likelihood: Floats) -> tuple[Floats, Floats]:
    """There are few bins, so from here on the size of the crowd costs nothing."""
    alike: dict[bytes, int] = {}
    first = [alike.setdefault(row.tobytes(), at) for at, row in enumerate(likelihood)]
    rows, counts = np.unique(first, return_counts=True)
    return likelihood[rows].astype(np.float64), counts.astype(np.float64)


def _draw_spreads(information: Floats, pull: Floats, rng: np.random.Generator) -> Floats:
    """(DRAWS, 1): how unequal the topics are, by Laplace's approximation of the evidence."""
    variances = _SPREADS[:, None] ** 2
    evidence = pull**2 / (information + 1 / variances) - np.log1p(variances * information)
    surprise = (np.log(_SPREADS / _USUAL_SPREAD) / _SPREAD_DOUBT) ** 2
    return rng.choice(_SPREADS, (DRAWS, 1), p=softmax((evidence.sum(axis=1) - surprise) / 2))


def _wander(
    model: _Model,
    points: Floats,
    spread: Floats,
    mass: Floats,
    rng: np.random.Generator,
    progress: Progress,
) -> Floats:
    """Hamiltonian Monte Carlo, one chain a row, each finding its own step."""
    step = np.full((len(points), 1), 0.1)
    cost, slope = model.cost(points, spread)
    for done in range(_TRAJECTORIES):
        progress(done / _TRAJECTORIES)
        momentum, moved, new_slope = rng.normal(size=points.shape) * mass**0.5, points, slope
        energy = cost + (momentum**2 / mass).sum(axis=1) / 2
        for _ in range(_LEAPS):
            momentum -= step / 2 * new_slope
            moved = moved + step * momentum / mass
            new_cost, new_slope = model.cost(moved, spread)
            momentum -= step / 2 * new_slope
        rise = new_cost + (momentum**2 / mass).sum(axis=1) / 2 - energy
        accepted = (rise < rng.exponential(size=len(points)))[:, None]
        points, slope = np.where(accepted, moved, points), np.where(accepted, new_slope, slope)
        cost = np.where(accepted[:, 0], new_cost, cost)
        step = np.minimum(step * np.where(accepted, 1.15, 0.6), 0.25)
    return points
