"""How like the real table a synthetic one is. Each score is at best 1.

The metrics take two matrices of codes, a row for each person and a column for each question, as
made by `yes_no` from lists of topics or by `table_codes` from tables of text.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seren.insights.synthesis.columns import Array, Category, Choices, Number
from seren.insights.synthesis.notation import as_written
from seren.insights.synthesis.schema import Schema

Codes = NDArray[np.intp]
Rows = Sequence[Sequence[str]]

_BINS = 10
_ATTACKS = 20
_KNOWN_COLUMNS = 5


def yes_no(people: Iterable[Iterable[str]], topics: Sequence[str]) -> Codes:
    return np.array([[topic in picks for topic in topics] for picks in map(set, people)], np.intp)


def table_codes(schema: Schema, real: Rows, synthetic: Rows) -> tuple[Codes, Codes]:
    """A list becomes a yes/no column for each option, and a number the real decile it is in."""
    written = [
        replace(column, notation=as_written(column.notation))
        if isinstance(column, Number)
        else column
        for column in schema.columns
    ]
    encoded, codes = np.vstack([schema.encode(real), Schema(written).encode(synthetic)]), []
    for column, span in zip(schema.columns, schema.blocks, strict=True):
        block = encoded[:, span]
        if isinstance(column, Category):
            codes.append(block.argmax(axis=1))
        elif isinstance(column, Choices):
            codes.extend(block[:, len(column.lengths) :].T)
        else:
            codes.append(_deciles(column, block, len(real)))
    both = np.column_stack(codes).astype(np.intp)
    return both[: len(real)], both[len(real) :]


def _deciles(column: Number, block: Array, real_rows: int) -> Codes:
    values, labels = column.values(block)
    # Encoding blurs the last digits, which must not split equal values between two deciles.
    values = ((values - column.low) / (column.high - column.low or 1)).round(5)
    numbers = values[:real_rows][labels[:real_rows] < 0]
    edges = np.quantile(numbers, np.arange(1, _BINS) / _BINS)
    return np.where(labels < 0, np.searchsorted(edges, values), _BINS + labels)


def _indicators(real: Codes, synthetic: Codes) -> tuple[Array, Array, Codes]:
    """Both tables one-hot, and where each column's categories start."""
    sizes = np.maximum(real.max(axis=0), synthetic.max(axis=0)) + 1
    starts = sizes.cumsum() - sizes

    def one_hot(codes: Codes) -> Array:
        matrix = np.zeros((len(codes), sizes.sum()), np.float32)
        np.put_along_axis(matrix, codes + starts, 1, axis=1)
        return matrix

    return one_hot(real), one_hot(synthetic), starts


def tv_complement(real: Codes, synthetic: Codes) -> float:
    """1 − the total variation distance between a column's two distributions, over columns."""
    ours, theirs, starts = _indicators(real, synthetic)
    return float(1 - np.abs(ours.mean(axis=0) - theirs.mean(axis=0)).sum() / 2 / len(starts))


def contingency_similarity(real: Codes, synthetic: Codes) -> float:
    """The same for the joint distribution of each pair of columns. NaN if there is no pair."""
    ours, theirs, starts = _indicators(real, synthetic)
    gaps = np.abs(ours.T @ ours / len(real) - theirs.T @ theirs / len(synthetic))
    distances = np.add.reduceat(np.add.reduceat(gaps, starts, axis=0), starts, axis=1) / 2
    pairs = distances[np.triu_indices(len(starts), 1)]
    return float(1 - pairs.mean()) if pairs.size else np.nan


def category_coverage(real: Codes, synthetic: Codes) -> float:
    """The share of a column's real categories that occur at all, over columns."""
    pairs = zip(real.T, synthetic.T, strict=True)
    return float(np.mean([np.isin(np.unique(ours), theirs).mean() for ours, theirs in pairs]))


def new_row_synthesis(real: Codes, synthetic: Codes) -> float:
    """The share of synthetic rows that equal no real row, be it rare or common."""
    known = {row.tobytes() for row in real}
    return float(np.mean([row.tobytes() not in known for row in synthetic]))


def categorical_cap(real: Codes, synthetic: Codes, known: list[int], secret: list[int]) -> float:
    """1 − the chance of guessing a person's `secret` columns from their `known` ones.

    The attacker copies the secret of a random synthetic row that agrees on the known columns.
    People whom no row agrees with are not counted; if that is everyone, the score is 1.
    """

    def split(codes: Codes) -> Iterable[tuple[bytes, bytes]]:
        keys, secrets = map(np.ndarray.tobytes, codes[:, known]), codes[:, secret]
        return zip(keys, map(np.ndarray.tobytes, secrets), strict=True)

    guesses: dict[bytes, Counter[bytes]] = defaultdict(Counter)
    for key, value in split(synthetic):
        guesses[key][value] += 1
    chances = [guesses[k][value] / guesses[k].total() for k, value in split(real) if k in guesses]
    return float(1 - np.mean(chances)) if chances else 1.0


def _mean_cap(real: Codes, synthetic: Codes) -> float:
    """Over fixed random attacks, each of which knows a few columns and guesses as many others."""
    rng, size = np.random.default_rng(0), min(_KNOWN_COLUMNS, real.shape[1] // 2)
    if not size:
        return np.nan
    orders = (rng.permutation(real.shape[1]).tolist() for _ in range(_ATTACKS))
    return float(np.mean([categorical_cap(real, synthetic, o[:size], o[-size:]) for o in orders]))


def correlations(matrix: NDArray[Any]) -> Array:
    """Pearson's, between columns. A constant column has none with any other."""
    centred = (matrix - matrix.mean(axis=0, dtype=float)).astype(np.float32)
    centred /= np.maximum(np.linalg.norm(centred, axis=0), 1e-6)
    return centred.T @ centred


def correlation_of_correlations(real: Codes, synthetic: Codes) -> float:
    """Pearson's, between the tables' pairwise correlations. Independent columns score about 0.

    It covers the columns that vary in the real table, and is NaN if they are under three.
    """
    varies = real.min(axis=0) < real.max(axis=0)
    if varies.sum() < 3:
        return np.nan
    pairs = np.triu_indices(varies.sum(), 1)
    both = [correlations(codes[:, varies])[pairs] for codes in (real, synthetic)]
    return float(correlations(np.column_stack(both))[0, 1])


def independent_columns(real: Codes, count: int, seed: int) -> Codes:
    """The baseline: each column is sampled by itself, so no relation between two survives."""
    rows = np.random.default_rng(seed).integers(len(real), size=(count, real.shape[1]))
    return np.take_along_axis(real, rows, axis=0)


def compare(real: Codes, synthetic: Codes) -> dict[str, float]:
    return {
        "TV complement": tv_complement(real, synthetic),
        "contingency similarity": contingency_similarity(real, synthetic),
        "category coverage": category_coverage(real, synthetic),
        "new-row synthesis": new_row_synthesis(real, synthetic),
        "categorical CAP": _mean_cap(real, synthetic),
        "correlation of correlations": correlation_of_correlations(real, synthetic),
    }
