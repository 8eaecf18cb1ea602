from itertools import product

import numpy as np
import pytest

from matching.engine.learning.evidence import Meetings
from matching.engine.learning.history import index_meetings
from matching.engine.learning.sampler import sweep
from matching.engine.learning.sampler_inputs import Feedback, Prior, State

AREAS = np.array([0, 0, 1])
WITHIN_AREA, AREA_WEIGHT = np.array([0.7, 0.3, 1]), np.array([1.2, 0.8])
DRAWS = np.array([0, 0.3, 0.4, 0.3, 0, 0, 0, 0, 0])


def possibilities(likelihood, pins):
    """Every sequence of draws that starts with the pins: its weight, and its interest vector."""
    weights, vectors = [], []
    for count in (1, 2, 3):
        for rest in product(range(3), repeat=count - len(pins)):
            draws, weight = [*pins, *rest], DRAWS[count]
            for position, topic in enumerate(draws):
                urn = AREA_WEIGHT[AREAS[topic]] + np.sum(AREAS[draws[:position]] == AREAS[topic])
                weight *= WITHIN_AREA[topic] * urn / (AREA_WEIGHT.sum() + position)
            weights.append(weight * likelihood[list(set(draws) - set(pins)) or pins].mean())
            held = np.isin(np.arange(5), [*draws, *(3 + AREAS[draws])])
            vectors.append(held / np.sqrt(held.sum()))
    return np.array(weights), np.array(vectors)


def test_the_sampler_agrees_with_exact_enumeration():
    three = np.arange(3)
    meetings = Meetings(three, three, three * 0, three * 0, three + 2, np.array([[0, 1]]))
    past = index_meetings(meetings, 3)
    likelihood = np.array([[0.1, 0.8, 0.1], [0.1, 0.1, 0.8], [0.8, 0.1, 0.1]], np.float32)
    ticks = np.array([[0, 5, -2], [5, 0, 1], [-2, 1, 0.0]])[past.person[past.seat], past.mate]
    target, precision = np.array([2.5, 0.0, 1.0]), np.array([2.0, 2.0, 0.0])
    feedback = Feedback(ticks, np.full(6, 1.5), target, precision, slope=3.0)

    weights, vectors = zip(*map(possibilities, likelihood, ([], [], [0])), strict=True)
    ab = (vectors[0] @ vectors[1].T)[:, :, None]
    ac = (vectors[0] @ vectors[2].T)[:, None, :]
    bc = (vectors[1] @ vectors[2].T)[None, :, :]
    fit = 5 * ab - 2 * ac + bc - 1.5 * (ab**2 + ac**2 + bc**2)
    fit -= (2.5 - 1.5 * (ab + ac)) ** 2 + (1.5 * (ab + bc)) ** 2
    joint = np.einsum("a,b,c->abc", *weights) * np.exp(fit)
    exact = [
        np.einsum(f"abc,{who}k->k", joint / joint.sum(), held)
        for who, held in zip("abc", vectors, strict=True)
    ]

    prior = Prior(
        AREAS,
        np.full(3, 1 / 3),
        WITHIN_AREA[None],
        AREA_WEIGHT[None],
        2.0,
        DRAWS,
        likelihood,
        three // 2,
        three * 0,
    )
    state = State(np.zeros((3, 8), int), np.ones(3, int), np.zeros(6), np.array([7**20], np.uint64))
    moments = np.zeros((3, 5, 2), np.float32)
    for _ in range(5000):
        sweep(prior, past, feedback, state, moments)
    assert moments[..., 0] / 5000 == pytest.approx(np.array(exact), abs=0.015)
