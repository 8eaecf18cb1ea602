"""A table's columns side by side as one matrix. A schema holds no rows, so owners can share one."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from seren.insights.synthesis.columns import Array, Category, Column, Number


class Picks(NamedTuple):
    """Where a list lies in the matrix."""

    length: slice
    options: slice
    lengths: tuple[int, ...]


class Schema:
    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = tuple(columns)
        edges = [0, *accumulate(column.width for column in columns)]
        self.width = edges[-1]
        self.blocks = [slice(*pair) for pair in pairwise(edges)]
        self.scalars: list[int] = []
        self.one_hots: list[slice] = []
        self.lists: list[Picks] = []
        for column, block in zip(columns, self.blocks, strict=True):
            if isinstance(column, Category):
                self.one_hots.append(block)
            elif isinstance(column, Number):
                self.scalars.append(block.start)
                self.one_hots.append(slice(block.start + 1, block.stop))
            else:
                length = slice(block.start, block.start + len(column.lengths))
                self.one_hots.append(length)
                self.lists.append(Picks(length, slice(length.stop, block.stop), column.lengths))
        self.flags = np.setdiff1d(np.arange(self.width), self.scalars)
        """The positions that hold 0 or 1: every category, mode, length and option."""

    @property
    def header(self) -> list[str]:
        return [column.name for column in self.columns]

    def encode(self, rows: Sequence[Sequence[str]]) -> Array:
        """Each row has a cell for each of the schema's columns, in order."""
        by_column = zip(self.columns, zip(*rows, strict=True), strict=True)
        return np.hstack([column.encode(cells) for column, cells in by_column])

    def decode(self, encoded: Array) -> list[tuple[str, ...]]:
        pairs = zip(self.columns, self.blocks, strict=True)
        return list(
            zip(*(column.decode(encoded[:, block]) for column, block in pairs), strict=True)
        )

    def respell(self, rows: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
        """The same answers as `decode` would write them, but with none pooled or clipped."""
        by_column = zip(self.columns, zip(*rows, strict=True), strict=True)
        return list(zip(*(column.respell(cells) for column, cells in by_column), strict=True))

    def choose(self, scores: Array) -> Array:
        """Valid encoded rows: the best category of each column, and the best options of a list."""
        encoded = np.zeros_like(scores)
        encoded[:, self.scalars] = scores[:, self.scalars]
        for span in self.one_hots:
            encoded[np.arange(len(scores)), span.start + scores[:, span].argmax(axis=1)] = 1
        for picks in self.lists:
            lengths = np.take(picks.lengths, scores[:, picks.length].argmax(axis=1))
            best_first = np.argsort(-scores[:, picks.options], axis=1)
            wanted = np.arange(best_first.shape[1]) < lengths[:, None]
            np.put_along_axis(encoded[:, picks.options], best_first, wanted, axis=1)
        return encoded
