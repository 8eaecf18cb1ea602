"""Turn what has been learned into the solver's pair scores."""

from matching.engine.learning.evidence import Evidence, Floats, Integers
from matching.engine.learning.model import Model, PersonState


def pair_factors(
    evidence: Evidence,
    model: Model | None,
    people: PersonState | None,
    present: Integers,
    rounds_left: int | None,
    seed: int,
    mixed: bool = False,
) -> tuple[Floats, Floats]:
    """Factors for those present: a pair scores left[i]·right[j] + left[j]·right[i] rating points."""
    raise NotImplementedError
