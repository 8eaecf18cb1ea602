"""The geometry, in torch and on the device, against geoopt's Poincaré ball and hyperboloid."""

import geoopt
import pytest
import torch
from torch.testing import assert_close

from privacy.device.ranking import Geometry
from recsys.hyperbolic import manifold
from recsys.hyperbolic.geometry import dot, lorentz_factor, midpoints

curvatures = pytest.mark.parametrize("c", [0.05, 1.0, 3.0])


def draw(seed, *shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(seed), dtype=torch.float64)


X, Y, V = (draw(seed, 20, 5) for seed in range(3))


def ball(c):
    return geoopt.PoincareBall(torch.tensor(c, dtype=torch.float64))


def hyperboloid(c):
    return geoopt.Lorentz(torch.tensor(1 / c, dtype=torch.float64))


def in_ball(x, c):
    return x / (1 + lorentz_factor(x, c))


def lift(x, c):
    return torch.cat([lorentz_factor(x, c) / c**0.5, x], dim=1)


def lift_tangent(x, v, c):
    return torch.cat([dot(x, v) / lift(x, c)[:, :1], v], dim=1)


@curvatures
def test_distances(c):
    expected = ball(c).dist(in_ball(X, c)[:, None], in_ball(Y, c))
    device = Geometry(c)
    assert_close(manifold.all_distances(X, Y, c), expected)
    assert_close(manifold.distance(X, Y, c), expected.diagonal())
    assert_close(manifold.radius(X, c), ball(c).dist0(in_ball(X, c)))
    a, b = device.point(X[0].tolist()), device.point(Y[0].tolist())
    squared = a.radius**2 + b.radius**2 - 2 * device.closeness(a, b)
    assert squared == pytest.approx(expected[0, 0].item() ** 2)


@curvatures
def test_midpoints(c):
    weights = draw(3, 20).abs()
    with_origin = torch.cat([in_ball(X, c), torch.zeros(1, 5)])
    expected = ball(c).weighted_midpoint(with_origin, torch.cat([weights, torch.ones(1)]))
    assert_close(in_ball(midpoints(weights, X, c, 1), c), expected)


@curvatures
def test_the_optimisers_moves(c):
    space, x, v = hyperboloid(c), lift(X, c), lift_tangent(X, V, c)
    assert_close(manifold.exponential_map(X, V, c), space.expmap(x, v)[:, 1:])
    assert_close(manifold.transport(X, Y, V, c), space.transp(x, lift(Y, c), v)[:, 1:])
    assert_close(manifold.logarithmic_map(X, c), 2 * ball(c).logmap0(in_ball(X, c)))
    ambient = torch.cat([torch.zeros(20, 1), V], dim=1)
    assert_close(manifold.riemannian_gradient(X, V, c), space.egrad2rgrad(x, ambient)[:, 1:])


def test_no_curvature_is_euclidean():
    assert_close(manifold.all_distances(X, Y, 0), torch.cdist(X, Y))
    assert_close(midpoints(torch.ones(20).double(), X, 0, 0), X.mean(dim=0))
    assert_close(manifold.exponential_map(X, V, 0), X + V)


@pytest.mark.parametrize("c", [0, 1])
def test_adam_reaches_a_target_and_stays_finite_on_top_of_it(c):
    points, targets = X.float().requires_grad_(), torch.cat([X[:1], Y[1:]]).float()
    optimiser = manifold.RiemannianAdam(points)
    for step in range(150):
        manifold.distance(points, targets, c).square().sum().backward()
        optimiser.step(0.3 * (1 - step / 150), c)
    assert manifold.distance(points, targets, c).max() < 0.05
