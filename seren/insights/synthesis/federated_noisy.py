"""CTGAN as a learner with noise: only a quadratic critic travels, and each member's generator
learns from that.

The critic's score is linear in a row's features: its length, its topics and their pairs. So a
person's gradient is their own features, whatever the weights are, and the rounds add up to one
ever sharper measurement. The features' norm is at most 1: the sensitivity. No rows are packed,
sampled by their flags or interpolated for a gradient penalty: each would let one person change
what others contribute.
"""

from collections.abc import Collection

import numpy as np
import torch

from recsys.clicks.data import Arrays
from seren.federation.strategies.ledger import Release
from seren.insights.synthesis import ctgan
from seren.insights.synthesis.columns import Array
from seren.insights.synthesis.drawing import Model
from seren.insights.synthesis.federated_moments import CLIP, estimate, summed_features
from seren.insights.synthesis.federated_topics import Moments, TopicTable
from seren.insights.synthesis.frequencies import Frequencies
from seren.insights.synthesis.networks import choose_softly

CRITIC = "critic"
HEAD = "head"
"""FedPer's: what this member adds to the federation's shares."""
STEPS = 600
BATCH = 512
GENERATOR_RATE = 2e-3
STRICTNESS = 5.0
_RARE_SHARE = 0.02
_HEAD_SIZES = (0.25, 0.5, 1)


def starting_weights(table: TopicTable) -> Arrays:
    nobody = np.zeros((0, table.schema.width), np.float32)
    return {CRITIC: summed_features(table, nobody).astype(np.float32), HEAD: nobody.sum(axis=0)}


class NoisyLearner:
    """A `plan.Learner`."""

    def __init__(self, table: TopicTable, encoded: Array, held_out: Array, seed: int) -> None:
        self.start = starting_weights(table)
        self.rows = self.people = len(encoded)
        self._table, self._encoded, self._seed = table, encoded, seed
        self._features = summed_features(table, encoded)
        self._judge = Moments.of(table, held_out) if len(held_out) else None

    def train(self, weights: Arrays) -> Arrays:
        return _added(weights, CRITIC, self._features / max(self.people, 1))

    def train_privately(self, weights: Arrays, people: int, release: Release) -> Arrays:
        return _added(weights, CRITIC, release(self._features, CLIP) / people)

    def fit(self, weights: Arrays, frozen: Collection[str]) -> Arrays:
        if CRITIC not in frozen or not self.rows:
            return self.train(weights)
        lacking = self._encoded.mean(axis=0) - self._moments(weights).shares
        heads = (_added(weights, HEAD, size * lacking) for size in _HEAD_SIZES)
        return min(heads, key=lambda head: self.loss(head) or 0)

    def loss(self, weights: Arrays) -> float | None:
        if self._judge is None:
            return None
        return self._moments(weights).error(self._table, self._judge)

    def model(self, weights: Arrays) -> tuple[Model, Array]:
        """What to draw from, and the shares to calibrate it to."""
        moments = self._moments(weights)
        return train_generator(self._table, moments, self._seed), moments.shares

    def _moments(self, weights: Arrays) -> Moments:
        moments = estimate(self._table, weights[CRITIC])
        return Moments((moments.shares + weights[HEAD]).clip(0, 1), moments.covariance)


def train_generator(table: TopicTable, wanted: Moments, seed: int) -> Model:
    """Reads no row. The best quadratic critic is what the drawn rows lack of the wanted moments.

    It is found on one half of a batch and judges the other, or it would punish variety.
    """
    torch.set_num_threads(1)
    gan = ctgan.Gan(table.schema, seed, GENERATOR_RATE)
    frequencies = Frequencies(wanted.shares, wanted.shares / wanted.shares.sum())
    shares, chances = torch.from_numpy(wanted.shares), torch.from_numpy(frequencies.conditions)
    spread = (shares + _RARE_SHARE).sqrt()
    goal = torch.from_numpy(wanted.covariance) / spread[table.topics].outer(spread[table.topics])
    for _ in range(STEPS):
        conditions = torch.multinomial(chances, BATCH, replacement=True, generator=gan.rng)
        rows, margins = choose_softly(gan.generator(conditions, gan.rng), table.schema)
        halves = ((rows - shares) / spread).reshape(2, BATCH // 2, -1)
        topics = halves[..., table.topics]
        lacking = (goal - topics.mT @ topics / (BATCH // 2)).triu(1)
        errors = lacking.prod(dim=0).sum() + halves.mean(dim=1).prod(dim=0).sum()
        ctgan.step_generator(gan, conditions, margins, -STRICTNESS * errors)
    return ctgan.as_model(gan.average, frequencies, gan.rng)


def _added(weights: Arrays, name: str, change: np.ndarray) -> Arrays:
    return weights | {name: (weights[name] + change).astype(np.float32)}
