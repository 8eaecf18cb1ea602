"""What training produces: population parameters, and one row of values for each person."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from matching.engine.learning.evidence import Flags, Floats


@dataclass(frozen=True)
class Model:
    """Population parameters only. Store both fields, and rebuild with `Model(arrays, settings)`."""

    arrays: dict[str, np.ndarray]
    settings: dict[str, Any]
    """Plain JSON."""


@dataclass(frozen=True)
class PersonState:
    values: Floats
    """(people, PERSON_WIDTH) float32."""
    known: Flags
    """False for whoever joined, or changed their report or pins, after training."""


PERSON_WIDTH = 192


@dataclass(frozen=True)
class Trained:
    model: Model
    people: PersonState
    """Worth storing even when `model` is not promoted: it holds the newest ratings and ticks."""
    error: float | None
    previous_error: float | None
    """Squared errors on the same held-out ratings, which no version has been fitted to."""
    ratings: int

    @property
    def is_no_worse(self) -> bool:
        return (
            self.error is None or self.previous_error is None or self.error <= self.previous_error
        )
