"""How many of a column's values a party would get right, by formula and by simulation."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from privacy.audit import party
from privacy.audit.cells import CROWD
from privacy.audit.columns import BLIND_GUESSES, Column, Ints
from privacy.audit.findings import JSON, NEAR, Dependency, Kind, Progress

_ROWS_AN_ATTEMPT = 50
_MOST_ATTEMPTS = 1000
_ATTEMPTS_IN_ALL = 20_000


def describe_columns(
    names: Sequence[str],
    columns: Sequence[Column],
    dependencies: Sequence[Dependency],
    progress: Progress,
) -> Iterator[JSON]:
    rng, rows = np.random.default_rng(0), len(columns[0].codes)
    attempts = min(_MOST_ATTEMPTS, _ATTEMPTS_IN_ALL // len(columns))
    tightest = _tightest(dependencies, columns)
    for at, column in enumerate(columns):
        progress(at / len(columns))
        sample = rng.integers(rows, size=(attempts, _ROWS_AN_ATTEMPT))
        estimates = _without_dependencies(column, sample, rng)
        for kind in Kind:
            if dependency := tightest.get((at, kind)):
                left = {"left": dependency.named(names)["left"]}
                estimates[kind.value] = left | _through(dependency, columns, sample, rng)
        yield {
            "domain_size": column.size,
            "expected_matches": rows / column.size,
            "commonest_rows": int(column.counts.max()),
            "rare_rows": int(column.counts[column.counts < CROWD].sum()),
            "reconstructed": estimates,
            "near_matches": _near(column, sample, rng) if column.span else None,
        }


def _tightest(
    dependencies: Sequence[Dependency], columns: Sequence[Column]
) -> dict[tuple[int, Kind], Dependency]:
    """For each column and kind, the dependency that leaves the party least to guess."""

    def slack(each: Dependency) -> tuple[float, ...]:
        return len(each.left), abs(each.parameter), sum(columns[at].size for at in each.left)

    loosest_first = sorted((each for each in dependencies if each.left), key=slack, reverse=True)
    return {(each.right, each.kind): each for each in loosest_first}


def _without_dependencies(column: Column, sample: Ints, rng: Generator) -> JSON:
    rows, truth = len(column.codes), column.codes[sample]
    # One rank for each guess that is in the domain; the other guesses match nothing.
    guessable = column.guessable[:BLIND_GUESSES]
    blind = np.pad(guessable, (0, BLIND_GUESSES - len(guessable)), constant_values=-1)
    by_name = column.counts[guessable].sum() / BLIND_GUESSES
    by_domain = rng.integers(column.size, size=sample.shape)
    return {
        "names": _estimate(by_name, rng.choice(blind, sample.shape) == truth, rows),
        "domains": _estimate(rows / column.size, by_domain == truth, rows),
    }


def _through(
    dependency: Dependency, columns: Sequence[Column], sample: Ints, rng: Generator
) -> JSON:
    codes = columns[dependency.right].codes

    def estimate(left: list[Ints], knows_left: bool) -> JSON:
        hits = party.generate(dependency, columns, left, rng) == codes[sample]
        return _estimate(party.expected(dependency, columns, knows_left), hits, len(codes))

    guessed = [rng.integers(columns[at].size, size=sample.shape) for at in dependency.left]
    real = [columns[at].codes[sample] for at in dependency.left]
    return estimate(guessed, knows_left=False) | {"knowing_left": estimate(real, knows_left=True)}


def _near(column: Column, sample: Ints, rng: Generator) -> JSON:
    """The paper's test for continuous values: a uniform draw from the range lands near enough."""
    assert column.numbers is not None
    positions = (column.numbers - np.nanmin(column.numbers)) / column.span
    chances = np.minimum(positions + NEAR, 1) - np.maximum(positions - NEAR, 0)
    hits = np.abs(rng.random(sample.shape) - positions[column.codes[sample]]) <= NEAR
    return _estimate(np.nansum(chances * column.counts), hits, len(column.codes))


def _estimate(formula: float, hits: NDArray[np.bool_], rows: int) -> JSON:
    return {"formula": round(float(formula), 3), "simulated": round(float(rows * hits.mean()), 3)}
