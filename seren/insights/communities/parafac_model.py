"""Augmented PARAFAC: x[i, j, k] ≈ μ + a[i] + b[j] + c[k] + Σ_r A[i, r] B[j, r] C[k, r]."""

import math
from dataclasses import dataclass
from functools import reduce

import numpy as np


@dataclass(frozen=True)
class Known:
    """The known part of a tensor. A cell may be listed more than once."""

    cells: np.ndarray  # (n, modes) indices.
    values: np.ndarray  # (n,)
    shape: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, chosen: np.ndarray) -> "Known":
        return Known(self.cells[chosen], self.values[chosen], self.shape)

    def counts(self) -> list[np.ndarray]:
        """For each mode, how many known cells each index has."""
        modes = zip(self.cells.T, self.shape, strict=True)
        return [np.bincount(index, minlength=size) for index, size in modes]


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
        """The estimates of `cells`, an (n, modes) array of indices, in memory that grows as n."""
        modes = np.asarray(cells, dtype=np.intp).reshape(-1, len(self.biases)).T.copy()
        estimates = np.full(modes.shape[1], self.mean)
        for bias, index in zip(self.biases, modes, strict=True):
            estimates += bias[index]
        for component in zip(*(loading.T for loading in self.loadings), strict=True):
            estimates += math.prod(map(np.take, component, modes))
        return estimates

    def dense(self) -> np.ndarray:
        """The estimates of every cell, for a tensor of two modes or more."""
        offsets = self.mean + reduce(np.add.outer, self.biases)
        *others, last = self.loadings
        return offsets + (khatri_rao(others) @ last.T).reshape(offsets.shape)

    def rescaled(self, centre: float, spread: float) -> "Factors":
        """The model of centre + spread × this one."""
        first, *others = self.loadings
        biases = [spread * bias for bias in self.biases]
        return Factors(centre + spread * self.mean, biases, [spread * first, *others])


def khatri_rao(matrices: list[np.ndarray]) -> np.ndarray:
    """The product of every choice of one row from each matrix. SciPy's refuses rank zero."""
    return reduce(lambda a, b: (a[:, None] * b).reshape(len(a) * len(b), a.shape[1]), matrices)
