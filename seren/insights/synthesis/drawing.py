"""From a model's scores to rows of text that keep the real shares and copy nobody."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence

import numpy as np

from privacy.audit.cells import CROWD
from seren.core.errors import Refusal
from seren.insights.synthesis.columns import Array
from seren.insights.synthesis.schema import Schema

Model = Callable[[int], Array]
"""Draws so many rows of scores for `Schema.choose`, on the scale of log odds."""
Row = tuple[str, ...]

TRIAL_ROWS = 10_000
_CALIBRATION_ROUNDS = 20
# Larger shifts win back little more of the shares, and cost the relations between columns.
_LARGEST_SHIFT = 2.5
_LEAST_NEW_SHARE = 0.05


def rare_rows(schema: Schema, real: Sequence[Row]) -> set[Row]:
    """The real rows that few people share, spelled as a synthetic copy of them would be.

    They are counted as written, and again as the model sees them, with rare answers pooled.
    """
    views = schema.respell(real), schema.decode(schema.encode(real))
    return {row for rows in views for row, people in Counter(rows).items() if people < CROWD}


def calibrate(schema: Schema, scores: Array, shares: Array, rare: Collection[Row] = ()) -> Array:
    """What to add to scores so that, once copies are dropped, each flag has its real share."""
    shifts, floor = np.zeros(schema.width, np.float32), 1 / len(scores)
    gains, last = np.full(len(shares), 0.5), np.zeros(len(shares))
    for _ in range(_CALIBRATION_ROUNDS):
        encoded = schema.choose(scores + shifts)
        if rare:
            is_new = np.array([row not in rare for row in schema.decode(encoded)])
            if is_new.mean() < _LEAST_NEW_SHARE:
                break
            # Decoding is slow, and so few copies move no share.
            encoded, rare = encoded[is_new], rare if is_new.mean() < 0.99 else ()
        drawn = encoded.mean(axis=0)[schema.flags]
        lacking = np.log((shares + floor) / (drawn + floor)).clip(-1, 1)
        # How far a shift moves a share depends on the model: hurry until it overshoots.
        gains, last = gains * np.where(lacking * last < 0, 0.5, 1.3), lacking
        shifts[schema.flags] += gains * lacking
        shifts = shifts.clip(-_LARGEST_SHIFT, _LARGEST_SHIFT)
    return shifts


def draw_rows(
    schema: Schema, model: Model, shares: Array, rare: Collection[Row], count: int
) -> tuple[list[Row], int]:
    """`count` rows, and how many others were dropped on the way for copying a rare row."""
    shifts = calibrate(schema, model(TRIAL_ROWS), shares, rare)
    rows: list[Row] = []
    dropped = 0
    while len(rows) < count:
        drawn = schema.decode(schema.choose(model(min(count - len(rows), TRIAL_ROWS)) + shifts))
        new = [row for row in drawn if row not in rare]
        rows += new
        dropped += len(drawn) - len(new)
        if dropped > 200 and len(rows) < _LEAST_NEW_SHARE * (len(rows) + dropped):
            raise Refusal(
                "only_copies",
                f"Nearly every synthetic row would copy a real one that fewer than {CROWD} people "
                "share. Use a table with more people in it, or with fewer columns.",
            )
    return rows, dropped
