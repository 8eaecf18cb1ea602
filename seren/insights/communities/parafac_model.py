"""Augmented PARAFAC: x[i, j, k] ≈ μ + a[i] + b[j] + c[k] + Σ_r A[i, r] B[j, r] C[k, r]."""

import math
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Factors:
    mean: float
    biases: list[np.ndarray]  # For each mode, (size,).
    loadings: list[np.ndarray]  # For each mode, (size, rank).

    @property
    def rank(self) -> int:
        """Zero when the model is the mean and the biases alone."""
        return self.loadings[0].shape[1]

    def predict(self, cells: np.ndarray) -> np.ndarray:
        """The estimates of `cells`, an (n, modes) array of indices."""
        modes = np.asarray(cells, dtype=np.intp).reshape(-1, len(self.biases)).T
        offsets = sum(bias[index] for bias, index in zip(self.biases, modes, strict=True))
        rows = [loading[index] for loading, index in zip(self.loadings, modes, strict=True)]
        return self.mean + offsets + np.sum(math.prod(rows), axis=1)

    def rescaled(self, centre: float, spread: float) -> "Factors":
        """The model of centre + spread × this one."""
        first, *others = self.loadings
        biases = [spread * bias.astype(float) for bias in self.biases]
        return Factors(centre + spread * self.mean, biases, [spread * first.astype(float), *others])
