"""Fit a model, and everyone's beliefs, to all the feedback so far."""

from matching.engine.learning.evidence import Evidence
from matching.engine.learning.model import Model, PersonState, Trained


def train(
    evidence: Evidence, previous: Model | None, previous_people: PersonState | None, seed: int
) -> Trained:
    raise NotImplementedError


def warm_up() -> None:
    """Compile the kernels, so that the first real job does not wait for them."""
    raise NotImplementedError
