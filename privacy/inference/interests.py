"""Expected interests, from a person's report and pins alone.

An interest vector has one entry for each topic and then one for each area. It marks a person's
picks and the areas above them, and has length 1, so that shared interest is a dot product.
"""

from typing import NamedTuple

import numpy as np

from privacy.device.topic_line import MAX_PICKS
from privacy.inference.crowd import Crowd, Flags, Floats


class Interests(NamedTuple):
    """The posterior of each entry, as (people, topics + areas)."""

    mean: Floats
    variance: Floats


def expected_interests(crowd: Crowd, likelihood: Floats, pinned: Flags) -> Interests:
    """In closed form, by taking the further draws as independent."""
    reported, nothing_private = crowd.explain(likelihood, pinned)
    some_private = reported.sum(axis=1)
    reported /= np.maximum(some_private, 1e-30)[:, None]
    private_chance = (some_private / (some_private + nothing_private)).astype(np.float32)[:, None]

    pinned_areas = pinned @ crowd.membership
    public = np.hstack([pinned, pinned_areas > 0]).astype(np.float32)
    reported_areas = reported @ crowd.membership
    known = np.maximum(public, np.hstack([reported, reported_areas]))

    # The reported area attracts further draws only when it is the true one, and so held already.
    further = _further_draws(crowd)[pinned.sum(axis=1), None]
    fresh = crowd.habits.breadth / (crowd.habits.breadth + pinned_areas.sum(axis=1)[:, None] + 1)
    rates = np.hstack([crowd.next_draw(pinned_areas + reported_areas), fresh * crowd.area_share])
    held = 1 - (1 - known) * np.exp(-further * rates, dtype=np.float32)
    mean = private_chance * _unit(held) + (1 - private_chance) * _unit(public)
    # An entry is 0 or about 1 / Σ means, since the squares sum to 1.
    return Interests(mean, np.maximum(mean / mean.sum(axis=1, keepdims=True) - mean**2, 0))


def _further_draws(crowd: Crowd) -> Floats:
    """For each number of pins, the mean number of draws beyond those and the reported one."""
    draws = crowd.habits.draws
    means = [
        np.average(np.arange(MAX_PICKS - pins), weights=draws[pins + 1 :])
        for pins in range(MAX_PICKS)
    ]
    return np.array([*means, 0], np.float32)


def _unit(chances: Floats) -> Floats:
    return chances / np.sqrt(np.maximum(chances.sum(axis=1, keepdims=True), 1))
