from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from recsys.clicks.direct_path import CLIP, NUMBERS_SCALE, DirectPath
from recsys.clicks.dlrm import Batch, initial_weights, logits
from tests.support.planted_clicks import planted_clicks


def random_weights(features, rng, spread):
    start = initial_weights(features)
    direct = {name: array for name, array in start.items() if name.startswith("direct.")}
    return start | {n: rng.normal(0, spread, a.shape).astype(a.dtype) for n, a in direct.items()}


@pytest.mark.parametrize("spread", [0, 1, 100])
def test_removing_one_attendee_moves_the_sum_by_at_most_the_clip(spread):
    rng, clicks = np.random.default_rng(spread), planted_clicks(30)
    # A few attendees own most rows, and the numbers are far larger than they should be.
    owners = rng.geometric(0.3, len(clicks))
    clicks = replace(clicks, attendees=owners, numbers=10 * clicks.numbers)
    weights = random_weights(clicks.features, rng, spread)
    whole = DirectPath(clicks).clipped_gradient(weights)
    moves = [
        np.linalg.norm(whole - DirectPath(clicks[owners != owner]).clipped_gradient(weights))
        for owner in np.unique(owners)
    ]
    assert max(moves) == pytest.approx(CLIP, rel=1e-9)


def test_it_points_along_the_dlrms_own_gradient():
    clicks = planted_clicks(1)
    weights = random_weights(clicks.features, np.random.default_rng(0), 1)
    tensors = {name: torch.tensor(array, requires_grad=True) for name, array in weights.items()}
    batch = Batch.of(clicks)
    binary_cross_entropy_with_logits(logits(tensors, batch), batch.clicked).backward()
    expected = np.concatenate(
        [
            tensor.grad.numpy() * (1 if ".field." in name else NUMBERS_SCALE)
            for name, tensor in tensors.items()
            if name.startswith("direct.")
        ]
    )
    expected *= min(1, CLIP / np.linalg.norm(expected))
    assert DirectPath(clicks).clipped_gradient(weights) == pytest.approx(expected, abs=1e-6)
