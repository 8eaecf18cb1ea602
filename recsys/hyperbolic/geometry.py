"""Hyperbolic space of curvature −c, for NumPy arrays and torch tensors alike.

A point x is any vector: it stands for (√(1/c + |x|²), x) on the hyperboloid. Unlike the Poincaré
ball, these coordinates have no edge to fall off and survive rounding. No formula divides by c, so
c = 0 gives Euclidean space exactly.
"""

from typing import Any

Points = Any  # An array or a tensor, with coordinates along its last axis.
Scalar = Any  # A float, or a tensor while it is being learned.


def dot(x: Points, y: Points) -> Points:
    return (x * y).sum(-1)[..., None]


def lorentz_factor(x: Points, c: Scalar) -> Points:
    """γ = √(1 + c|x|²): the hyperbolic cosine of √c times the distance from the origin."""
    return (1 + c * dot(x, x)) ** 0.5


def height(x: Points, c: Scalar) -> Points:
    """(γ − 1) / c, which is half the squared chord to the origin."""
    return dot(x, x) / (1 + lorentz_factor(x, c))


def midpoints(weights: Any, points: Points, c: Scalar, origin_weight: Scalar) -> Points:
    """Einstein's midpoint, Σwx / √((Σwγ)² − c|Σwx|²), of the points for each row of weights.

    The origin takes part too, so a row of zeros gives the origin.
    """
    total = weights @ points
    mass = weights @ lorentz_factor(points, c) + origin_weight
    return total / (mass**2 - c * dot(total, total)) ** 0.5
