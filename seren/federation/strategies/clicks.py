"""The click model as a learner, and the plan by which it is federated."""

from collections.abc import Collection

import torch

from recsys.clicks import training
from recsys.clicks.data import Arrays, Clicks, Features
from recsys.clicks.direct_path import CLIP, DirectPath
from recsys.clicks.dlrm import Batch, initial_weights
from seren.federation.strategies.ledger import Release
from seren.federation.strategies.plan import Plan

ROUNDS = 20
LONGEST_STEP = 50
SAMPLED_SHARE = 0.75
MOMENTUM = 0.7
# The members' priors add up in the average, so each applies a part of one.
ROUND_FIRMNESS = 0.15


def click_plan(
    features: Features, private: bool = True, rounds: int = ROUNDS, budget_share: float = 1.0
) -> Plan:
    """With noise only the direct path is shared, since every shared weight adds noise."""
    names = tuple(name for name in initial_weights(features) if not name.startswith("local."))
    shared = tuple(name for name in names if name.startswith("direct.") or not private)
    return Plan(
        shared=shared,
        base=tuple(name for name in shared if not name.startswith(("top.", "direct.bias"))),
        rounds=rounds,
        longest_step=LONGEST_STEP,
        private=private,
        budget_share=budget_share,
        # With noise, a member that is passed over only leaves some of its budget unused.
        sampled_share=1 if private else SAMPLED_SHARE,
        momentum=MOMENTUM,
        averaged_rounds=max(1, rounds // (2 if private else 4)),
        stops_early=not private,
        fits_apfl=True,
    )


class ClickLearner:
    """A `plan.Learner`. Pass it both halves of `Clicks.split()`."""

    def __init__(self, clicks: Clicks, held_out: Clicks, seed: int = 0) -> None:
        self.start = initial_weights(clicks.features)
        self.rows, self.people = len(clicks), clicks.people()[0]
        self._clicks, self._held_out, self._seed = clicks, held_out, seed
        self._batch, self._judges = Batch.of(clicks), Batch.of(held_out)
        self._direct = DirectPath(clicks)
        self._rng = torch.Generator().manual_seed(seed)

    def train(self, weights: Arrays) -> Arrays:
        if not self.rows:
            return weights
        return next(training.epochs(weights, self._batch, self._rng, self.start, ROUND_FIRMNESS))

    def train_privately(self, weights: Arrays, people: int, release: Release) -> Arrays:
        """One step down the gradient of all attendees."""
        total = release(self._direct.clipped_gradient(weights), CLIP)
        return self._direct.descend(weights, total, people)

    def fit(self, weights: Arrays, frozen: Collection[str]) -> Arrays:
        return training.fit(weights, self._clicks, self._held_out, frozen, self._seed)

    def loss(self, weights: Arrays) -> float | None:
        return training.mean_loss(weights, self._judges) if len(self._judges) else None
