"""The scales on which a tensor can be modelled, each standardised."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Scale:
    """Takes x, or log(x + offset) if there is an offset, to a mean of 0 and a variance of 1."""

    centre: float
    spread: float
    offset: float | None = None

    def forward(self, values: np.ndarray) -> np.ndarray:
        warped = values if self.offset is None else np.log(values + self.offset)
        return (warped - self.centre) / self.spread

    def back(self, scores: np.ndarray) -> np.ndarray:
        warped = self.centre + self.spread * scores
        return warped if self.offset is None else np.exp(warped) - self.offset


def linear_scale(values: np.ndarray) -> Scale:
    unit = np.abs(values).max() or 1.0  # Keeps the squares of extreme values finite.
    return Scale(unit * np.mean(values / unit), unit * np.std(values / unit) or unit)


def candidate_scales(values: np.ndarray) -> list[Scale]:
    """The linear scale and, for amounts (nothing below zero), then the logarithmic one."""
    if values.min() < 0 or values.max() == 0:
        return [linear_scale(values)]
    offset = 0.0 if values.min() > 0 else float(np.percentile(values[values > 0], 1))
    logs = linear_scale(np.log(values + offset))
    return [linear_scale(values), Scale(logs.centre, logs.spread, offset)]
