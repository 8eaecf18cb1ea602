"""What the coordinator and the members agree on, and what passes between them."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from recsys.clicks.data import Arrays
from seren.federation.strategies.ledger import Release

FEDPER = "fedper/"
"""Starts the names of FedPer's own base layers, which travel only where there is no noise."""


@dataclass(frozen=True)
class Plan:
    """The rules of one run. Each side builds its own from the few settings that they exchange."""

    shared: tuple[str, ...]
    """The names of the arrays that FedAvg averages. No others leave a member."""
    base: tuple[str, ...]
    """Those of them that are FedPer's base. All other arrays are its head."""
    rounds: int
    longest_step: float
    """The largest norm of an update's change. Members shorten theirs to it."""
    private: bool = True
    budget_share: float = 1.0
    """How much of a member's whole privacy budget the run may spend."""
    sampled_share: float = 1.0
    """The share of the members that is asked in each round."""
    momentum: float = 0.0
    averaged_rounds: int = 1
    """The final model is the mean over so many last rounds, which cancels noise."""
    stops_early: bool = False
    """Whether a member goes back to an earlier round, if its held-out loss was lower then."""
    fits_apfl: bool = False
    """Whether APFL's mixture is trained to the end once the shared model has stopped moving."""

    def __post_init__(self) -> None:
        if self.rounds < 1 or not (0 < self.budget_share <= 1 and 0 < self.sampled_share <= 1):
            raise ValueError("A plan needs at least one round, and shares above 0 and up to 1.")

    def opening(self, start: Arrays) -> Arrays:
        """What travels in the first round. Every later message has the same names and shapes."""
        own_base = {} if self.private else {FEDPER + name: start[name] for name in self.base}
        return {name: start[name] for name in self.shared} | own_base


@dataclass(frozen=True, eq=False)
class Update:
    """All that a member sends in a round."""

    arrays: Arrays
    samples: int
    """Its training rows; with noise, a noisy count of their attendees."""
    metrics: dict[str, float] = field(default_factory=dict)
    """The shared model's held-out `loss`. With noise, nothing: it would cost more than it tells."""


class Learner(Protocol):
    """A model and one member's rows, of which there may be none. No method changes its input."""

    start: Arrays
    """All the model's arrays before training: the same at every member, whatever its data."""
    rows: int
    people: int
    """How many rows it trains on, and of how many attendees."""

    def train(self, weights: Arrays) -> Arrays:
        """One round's training, without noise."""

    def train_privately(self, weights: Arrays, people: int, release: Release) -> Arrays:
        """One round's training, which returns at least the shared arrays.

        Call `release` once. The result may depend on the rows only through what that returns,
        and on no state that the other methods touch. `people` is a noisy count, which is safe
        to divide by.
        """

    def fit(self, weights: Arrays, frozen: Collection[str]) -> Arrays:
        """Trains all but the frozen arrays for as long as that helps, without noise."""

    def loss(self, weights: Arrays) -> float | None:
        """On held-out attendees; lower is better. None if there are none."""


def distance(these: Arrays, those: Arrays) -> float:
    squares = (np.square(these[name] - those[name].astype(float)).sum() for name in these)
    return float(np.sqrt(sum(squares)))
