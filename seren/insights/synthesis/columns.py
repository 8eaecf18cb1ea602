"""The kinds of column, each of which turns its cells into a block of numbers and back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from seren.core.formats.folding import fold
from seren.insights.synthesis.notation import Notation

Array = NDArray[np.float32]

OTHER = "(other)"
"""Stands for every answer that a column does not list."""
SEPARATOR = "|"
SPREAD = 4
"""A scalar of ±1 lies this many standard deviations from its mode."""


def is_other(option: str) -> bool:
    """True of OTHER, and of "(other 2)" and so on, which keep a list of rare answers long."""
    return bool(re.fullmatch(r"\(other( \d+)?\)", option))


def split_choices(cell: str) -> list[str]:
    return [choice.strip() for choice in cell.split(SEPARATOR) if choice.strip()]


def _positions(answers: Sequence[str]) -> dict[str, int]:
    return {fold(answer): position for position, answer in enumerate(answers)}


def _as_listed(cells: Sequence[str], answers: Sequence[str]) -> list[str]:
    spellings = {fold(answer): answer for answer in answers}
    return [spellings.get(fold(cell), cell) for cell in cells]


def _one_hot(positions: Sequence[int] | NDArray[np.intp], width: int) -> Array:
    return np.eye(width, dtype=np.float32)[positions]


@dataclass(frozen=True)
class Category:
    """One-hot. An answer that is not listed counts as OTHER or, without that, as the first."""

    name: str
    categories: tuple[str, ...]

    @property
    def width(self) -> int:
        return len(self.categories)

    def encode(self, cells: Sequence[str]) -> Array:
        known = _positions(self.categories)
        return _one_hot([known.get(fold(cell), known.get(OTHER, 0)) for cell in cells], self.width)

    def decode(self, block: Array) -> list[str]:
        return [self.categories[position] for position in block.argmax(axis=1)]

    def respell(self, cells: Sequence[str]) -> list[str]:
        return _as_listed(cells, self.categories)


@dataclass(frozen=True)
class Choices:
    """A list joined by `|`: its length, one-hot, and then a yes or no for each option."""

    name: str
    options: tuple[str, ...]
    lengths: tuple[int, ...]

    @property
    def width(self) -> int:
        return len(self.lengths) + len(self.options)

    def encode(self, cells: Sequence[str]) -> Array:
        known, others = _positions(self.options), self._others()
        picked = np.zeros((len(cells), len(self.options)), np.float32)
        for row, cell in enumerate(cells):
            choices = set(map(fold, split_choices(cell)))
            picked[row, [known[choice] for choice in choices if choice in known]] = 1
            picked[row, others[: len(choices - known.keys())]] = 1
        nearest = np.abs(picked.sum(axis=1, keepdims=True) - self.lengths).argmin(axis=1)
        return np.hstack([_one_hot(nearest, len(self.lengths)), picked])

    def decode(self, block: Array) -> list[str]:
        options, others = np.array(self.options, object), self._others()
        picked = block[:, len(self.lengths) :] > 0
        picked[:, others] = np.arange(len(others)) < picked[:, others].sum(axis=1, keepdims=True)
        return [SEPARATOR.join(options[row]) for row in picked]

    def respell(self, cells: Sequence[str]) -> list[str]:
        known, listed = _positions(self.options), self.decode(self.encode(cells))
        return [
            spelled if all(fold(choice) in known for choice in split_choices(cell)) else cell
            for cell, spelled in zip(cells, listed, strict=True)
        ]

    def _others(self) -> list[int]:
        return [position for position, option in enumerate(self.options) if is_other(option)]


@dataclass(frozen=True)
class Mode:
    mean: float
    deviation: float
    weight: float = 1


@dataclass(frozen=True)
class Number:
    """Mode-specific normalisation: a scalar for the place within a mode, then the mode, one-hot.

    `labels` are answers that are no number, such as a blank; each counts as one more mode.
    """

    name: str
    notation: Notation
    low: float
    high: float
    modes: tuple[Mode, ...]
    labels: tuple[str, ...] = ()

    @property
    def width(self) -> int:
        return 1 + len(self.modes) + len(self.labels)

    def encode(self, cells: Sequence[str]) -> Array:
        means, deviations, weights = self._mixture()
        read = {cell: self.notation.read(cell) for cell in set(cells)}
        values = np.array([read[cell] for cell in cells], float).clip(self.low, self.high)
        distances = (
            np.nan_to_num(values, nan=means[weights.argmax()])[:, None] - means
        ) / deviations
        modes = (np.log(weights / deviations) - distances**2 / 2).argmax(axis=1)
        scalars = distances[np.arange(len(cells)), modes] / SPREAD
        known = _positions(self.labels)
        labels = np.array([known.get(fold(cell), -1) for cell in cells])
        modes = np.where(labels < 0, modes, len(self.modes) + labels)
        return np.column_stack([scalars.astype(np.float32), _one_hot(modes, self.width - 1)])

    def decode(self, block: Array) -> list[str]:
        values, labels = self.values(block)
        return [
            self.notation.write(value) if label < 0 else self.labels[label]
            for value, label in zip(values.tolist(), labels.tolist(), strict=True)
        ]

    def respell(self, cells: Sequence[str]) -> list[str]:
        read = {cell: self.notation.read(cell) for cell in set(cells)}
        written = {cell: self.notation.write(v) for cell, v in read.items() if v is not None}
        return _as_listed([written.get(cell, cell) for cell in cells], self.labels)

    def values(self, block: Array) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
        """Each row's number, and the position of its label, which is negative if it has none."""
        means, deviations, _weights = self._mixture()
        modes = block[:, 1:].argmax(axis=1)
        spread = SPREAD * deviations.take(modes, mode="clip")
        values = means.take(modes, mode="clip") + spread * block[:, 0]
        return values.clip(self.low, self.high), modes - len(self.modes)

    def _mixture(self) -> NDArray[np.float64]:
        return np.array([(mode.mean, mode.deviation, mode.weight) for mode in self.modes]).T


Column = Category | Choices | Number
