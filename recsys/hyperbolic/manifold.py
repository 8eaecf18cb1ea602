"""Distances and Riemannian Adam in torch, in the coordinates of `geometry`."""

import torch
from torch import Tensor

from recsys.hyperbolic.geometry import Scalar, dot, height, lorentz_factor

# Keeps roots and quotients differentiable where points coincide or the space is flat.
TINY = 1e-8


def distance(x: Tensor, y: Tensor, c: Scalar) -> Tensor:
    """The distance between corresponding points."""
    half_chord = height(x, c) + lorentz_factor(x, c) * height(y, c) - dot(x, y)
    return _arc(half_chord, c).squeeze(-1)


def all_distances(x: Tensor, y: Tensor, c: Scalar) -> Tensor:
    """The distance from each row of x to each row of y, through one matrix product."""
    left = torch.cat([-x, lorentz_factor(x, c), height(x, c)], dim=1)
    right = torch.cat([y, height(y, c), torch.ones_like(y[:, :1])], dim=1)
    return _arc(left @ right.T, c)


def radius(x: Tensor, c: Scalar) -> Tensor:
    """The distance from the origin."""
    return _arc(height(x, c), c).squeeze(-1)


def _arc(half_chord: Tensor, c: Scalar) -> Tensor:
    """arcosh(1 + ch) / √c, where h is half the squared chord."""
    half_chord = half_chord.clamp_min(TINY)
    if c == 0:
        return (2 * half_chord).sqrt()
    z = c * half_chord
    return torch.log1p(z + (z * (z + 2)).sqrt()) / c**0.5


def inner(x: Tensor, u: Tensor, v: Tensor, c: float) -> Tensor:
    """The metric at x, applied to two tangent vectors."""
    return dot(u, v) - c * dot(x, u) * dot(x, v) / (1 + c * dot(x, x))


def riemannian_gradient(x: Tensor, gradient: Tensor, c: float) -> Tensor:
    return gradient + c * dot(x, gradient) * x


def exponential_map(x: Tensor, v: Tensor, c: float) -> Tensor:
    """Where the geodesic that leaves x with velocity v is after unit time."""
    angle = (c * inner(x, v, v, c)).clamp_min(TINY**2).sqrt()
    return angle.cosh() * x + angle.sinh() / angle * v


def logarithmic_map(x: Tensor, c: Scalar) -> Tensor:
    """The velocity at the origin that reaches x in unit time."""
    return x * radius(x, c)[..., None] / dot(x, x).clamp_min(2 * TINY).sqrt()


def transport(x: Tensor, y: Tensor, v: Tensor, c: float) -> Tensor:
    """Carry the tangent vector v along the geodesic from x to y."""
    at_x, at_y = lorentz_factor(x, c), lorentz_factor(y, c)
    along = dot(y, v) - at_y / at_x * dot(x, v)
    return v + c * along / (1 + at_x * at_y - c * dot(x, y)) * (x + y)


class RiemannianAdam:
    """Adam along geodesics (Bécigneul and Ganea 2019), with one step size for each row."""

    DECAYS = (0.9, 0.99)

    def __init__(self, points: Tensor) -> None:
        self.points = points
        self.momentum = torch.zeros_like(points)
        self.variance = torch.zeros(len(points), 1)
        self.steps = 0

    @torch.no_grad()
    def step(self, rate: float, c: float) -> None:
        """Move the points against their gradient, and clear it. Unused points stay."""
        x, (first, second) = self.points, self.DECAYS
        if x.grad is None:
            return
        gradient = riemannian_gradient(x, x.grad, c)
        self.steps += 1
        self.momentum.lerp_(gradient, 1 - first)
        self.variance.lerp_(dot(gradient, x.grad), 1 - second)
        spread = (self.variance / (1 - second**self.steps)).sqrt() + TINY
        moved = exponential_map(x, self.momentum * (-rate / (1 - first**self.steps) / spread), c)
        self.momentum = transport(x, moved, self.momentum, c)
        x.copy_(moved)
        x.grad = None
