"""What a coordinator and a member say to each other: JSON and numbers, and never code."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import numpy as np

from seren.core.errors import Refusal

MAX_BYTES = 32 * 2**20
"""Of one message, either way."""


class Kind(StrEnum):
    HELLO = "hello"
    """The run's terms, which a member answers with its safe schema."""
    TRAIN = "train"
    """The shared weights, which a member answers with its update, or with nothing."""
    RESULT = "result"
    """The final weights. It has no answer."""
    GOODBYE = "goodbye"
    """The run was stopped. It has no answer."""


@dataclass(frozen=True)
class Letter:
    kind: Kind
    facts: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    """Each travels as 32-bit floats."""


class Garbled(Refusal):
    """The other side sent something that the protocol does not allow."""

    def __init__(self, why: str) -> None:
        super().__init__("garbled", f"A message was refused: {why}.")
