"""CTGAN as a learner without noise: both networks travel, and so do the frequencies."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import torch

from recsys.clicks.data import Arrays
from seren.insights.synthesis import ctgan
from seren.insights.synthesis.columns import Array
from seren.insights.synthesis.drawing import Model
from seren.insights.synthesis.federated_topics import Moments, TopicTable
from seren.insights.synthesis.frequencies import Frequencies

HEADS = ("generator.head.", "critic.head.")
STEPS_A_ROUND = 20
BATCH = 64
GENERATOR_RATE = 1e-3
_STEPS_A_PERSON = 4
_STEPS_FOR_A_HEAD = 40
_JUDGED_ROWS = 1000
_TALLY = "frequencies"


def starting_weights(table: TopicTable) -> Arrays:
    """The tally adds up each round's shares and conditions, so all who were ever asked count."""
    tally = np.zeros((2, table.schema.width), np.float32)
    return _arrays(_networks(ctgan.Gan(table.schema, seed=0))) | {_TALLY: tally}


class GanLearner:
    """A `plan.Learner` for plans without noise only: it reads rows freely."""

    def __init__(self, table: TopicTable, encoded: Array, held_out: Array, seed: int) -> None:
        self.start = starting_weights(table)
        self.rows = self.people = len(encoded)
        self._table, self._encoded, self._seed = table, encoded, seed
        self._judge = Moments.of(table, held_out) if len(held_out) else None
        self._rng = np.random.default_rng(seed)

    def train(self, weights: Arrays) -> Arrays:
        return self._trained(weights, STEPS_A_ROUND, ())

    def train_privately(self, weights: Arrays, people: int, release: object) -> Arrays:
        raise TypeError("This learner has no bounded sensitivity. Use `NoisyLearner`.")

    def fit(self, weights: Arrays, frozen: Collection[str]) -> Arrays:
        if frozen:
            return self._trained(weights, min(_STEPS_FOR_A_HEAD, self.rows), frozen)
        return self._trained(weights, min(ctgan.STEPS, _STEPS_A_PERSON * self.rows), ())

    def loss(self, weights: Arrays) -> float | None:
        """Of the model as it would be drawn from, when calibration has set its shares."""
        if self._judge is None:
            return None
        model, shares = self.model(weights)
        drawn = Moments.of(self._table, self._table.schema.choose(model(_JUDGED_ROWS)))
        return replace(drawn, shares=shares).error(self._table, self._judge)

    def model(self, weights: Arrays) -> tuple[Model, Array]:
        """What to draw from, and the shares to calibrate it to."""
        shares, conditions = weights[_TALLY].clip(0) + 1e-6
        rounds = shares[self._table.lengths].sum()
        frequencies = Frequencies(shares / rounds, conditions / conditions.sum())
        gan = self._loaded(weights, self._seed)
        return ctgan.as_model(gan.generator, frequencies, gan.rng), frequencies.shares

    def _trained(self, weights: Arrays, steps: int, frozen: Collection[str]) -> Arrays:
        if not self.rows:
            return weights
        schema = self._table.schema
        gan = self._loaded(weights, int(self._rng.integers(2**62)))
        networks = _networks(gan)
        for name, parameter in networks.named_parameters():
            if name in frozen:
                parameter.register_hook(torch.zeros_like)
        ctgan.train(gan, ctgan.Sampler(schema, self._encoded), steps, BATCH)
        own = Frequencies.count(schema, self._encoded)
        added = 0 if _TALLY in frozen else np.stack([own.shares, own.conditions])
        return _arrays(networks) | {_TALLY: weights[_TALLY] + added}

    def _loaded(self, weights: Arrays, seed: int) -> ctgan.Gan:
        gan = ctgan.Gan(self._table.schema, seed, GENERATOR_RATE)
        state = {name: torch.tensor(array) for name, array in weights.items() if name != _TALLY}
        _networks(gan).load_state_dict(state)
        return gan


def _networks(gan: ctgan.Gan) -> torch.nn.Module:
    return torch.nn.ModuleDict({"generator": gan.generator, "critic": gan.critic})


def _arrays(networks: torch.nn.Module) -> Arrays:
    return {name: tensor.numpy() for name, tensor in networks.state_dict().items()}
