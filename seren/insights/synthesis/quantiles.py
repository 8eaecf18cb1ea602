"""Gives a model's numbers the real distribution, while keeping their order within each mode."""

import numpy as np

from privacy.audit.cells import CROWD
from seren.insights.synthesis.columns import Array
from seren.insights.synthesis.drawing import TRIAL_ROWS, Model
from seren.insights.synthesis.schema import Schema


def with_real_quantiles(schema: Schema, model: Model, encoded: Array) -> Model:
    spans = [span for span in schema.one_hots if span.start - 1 in schema.scalars]
    if not spans:
        return model
    trial = model(TRIAL_ROWS)
    curves = {
        span.start - 1: list(map(_curve, _by_mode(trial, span), _by_mode(encoded, span)))
        for span in spans
    }

    def draw(count: int) -> Array:
        scores = model(count)
        for span in spans:
            scalars, modes = scores[:, span.start - 1], scores[:, span].argmax(axis=1)
            for mode, curve in enumerate(curves[span.start - 1]):
                scalars[modes == mode] = np.interp(scalars[modes == mode], *curve)
        return scores

    return draw


def _by_mode(rows: Array, span: slice) -> list[Array]:
    modes = rows[:, span].argmax(axis=1)
    return [rows[modes == mode, span.start - 1] for mode in range(span.stop - span.start)]


def _curve(drawn: Array, real: Array) -> tuple[Array, Array]:
    """It runs through the means of successive crowds, so that no point is one person's value."""
    if len(real) < CROWD or not len(drawn):
        return np.zeros(1, np.float32), np.zeros(1, np.float32)
    means = np.array([crowd.mean() for crowd in np.array_split(np.sort(real), len(real) // CROWD)])
    return np.quantile(drawn, (np.arange(len(means)) + 0.5) / len(means)), means
