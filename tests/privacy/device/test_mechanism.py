from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import exp, factorial
from random import Random

import numpy as np
import pytest
from scipy.stats import chisquare

from privacy.device.mechanism import (
    GRID_STEPS,
    LOW_WEIGHT,
    Mechanism,
    default_k,
    grid_point,
    high_weight,
    sample_slots,
    vector_mechanism,
)
from privacy.device.topic_line import topic_mechanism


class Ticket:
    def __init__(self, value):
        self.value = value

    def randrange(self, bound):
        assert 0 <= self.value < bound
        return self.value


def exp_from_below(hundredths):
    return sum(Fraction(hundredths, 100) ** n / factorial(n) for n in range(50))


def row(mechanism, point):
    return [mechanism.weight(point, output) for output in range(mechanism.bins)]


def test_every_allowed_epsilon_is_spent_almost_fully_and_never_exceeded():
    for hundredths in range(10, 801):
        limit = exp_from_below(hundredths)
        for k in range(1, default_k(hundredths, 8) + 1):
            ratio = Fraction(high_weight(hundredths, k), LOW_WEIGHT) ** k
            assert limit * Fraction(9999, 10000) < ratio <= limit


@pytest.mark.parametrize("hundredths", [10, 100, 400, 800])
@pytest.mark.parametrize("leaves", [1, 2, 22, 198])
def test_the_bound_holds_exactly_on_the_whole_topic_table(hundredths, leaves):
    mechanism = topic_mechanism(hundredths, leaves)
    table = [row(mechanism, leaf) for leaf in range(leaves)]
    assert {sum(weights) for weights in table} == {mechanism.total}
    worst = max(Fraction(max(column), min(column)) for column in zip(*table, strict=True))
    assert worst <= exp_from_below(hundredths)


@pytest.mark.parametrize(("hundredths", "k"), [(10, 1), (200, 1), (500, 2), (800, 3)])
def test_the_bound_holds_exactly_on_the_vector_table(hundredths, k):
    mechanism = vector_mechanism(hundredths, k)
    table = [row(mechanism, point) for point in range(0, GRID_STEPS + 1, 128)]
    assert {sum(weights) for weights in table} == {mechanism.total}
    worst = max(Fraction(max(column), min(column)) for column in zip(*table, strict=True))
    assert worst**k <= exp_from_below(hundredths)


@pytest.mark.parametrize("point", [0, 1, 2])
def test_drawing_every_ticket_once_gives_the_table(point):
    mechanism = Mechanism(points=3, width=2, high=high_weight(10))
    counts = Counter(mechanism.draw(point, Ticket(ticket)) for ticket in range(mechanism.total))
    assert counts == dict(enumerate(row(mechanism, point)))


@pytest.mark.parametrize("hundredths", [10, 100, 200, 400, 800])
@pytest.mark.parametrize("value", [-1, -0.25, 0, 0.5, 1])
def test_bias_and_variance_match_wangs_formulas(hundredths, value):
    mechanism = vector_mechanism(hundredths, 1)
    weights = row(mechanism, round((value + 1) / 2 * GRID_STEPS))
    estimates = np.array([mechanism.estimate(output) for output in range(mechanism.bins)])
    z = exp(hundredths / 200)
    assert np.average(estimates, weights=weights) == pytest.approx(value, abs=1e-12)
    assert np.average((estimates - value) ** 2, weights=weights) == pytest.approx(
        value**2 / (z - 1) + (z + 3) / (3 * (z - 1) ** 2), rel=0.002
    )


def test_rounding_keeps_the_mean_and_stays_on_the_grid():
    tickets = [Ticket(value) for value in range(2**10 - 1, 2**20, 2**10)]
    a_quarter_step_up = 0.5 / GRID_STEPS
    points = Counter(grid_point(a_quarter_step_up, ticket) for ticket in tickets)
    assert points == {2048: 768, 2049: 256}
    assert {grid_point(end, ticket) for end in (-1, 1) for ticket in tickets} == {0, GRID_STEPS}


def test_every_subset_of_slots_is_equally_likely():
    rng = Random(0)
    counts = Counter(tuple(sample_slots(3, 6, rng)) for _ in range(10_000))
    assert set(counts) == set(combinations(range(6), 3))
    assert chisquare(list(counts.values())).pvalue > 0.001
