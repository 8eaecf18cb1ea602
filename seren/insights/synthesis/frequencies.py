"""How often each category occurs: all that CTGAN learns from rows besides its networks."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from seren.insights.synthesis.columns import Array
from seren.insights.synthesis.schema import Schema


@dataclass(frozen=True)
class Frequencies:
    """Means over rows, one for each of the schema's flags, so owners' tables can be averaged."""

    shares: Array
    """The share of rows that have the flag."""
    conditions: Array
    """The chance of getting the flag by drawing a row, and then one of its flags."""

    @classmethod
    def count(cls, schema: Schema, encoded: Array) -> Self:
        shares = encoded[:, schema.flags].mean(axis=0)
        return cls(shares, condition_weights(schema, encoded).mean(axis=0))


def condition_weights(schema: Schema, encoded: Array) -> Array:
    """Each row's flags, scaled to sum to 1, or people with long lists would count for more."""
    flags = encoded[:, schema.flags]
    return flags / np.maximum(flags.sum(axis=1, keepdims=True), 1)
