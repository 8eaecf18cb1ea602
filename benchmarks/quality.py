"""Match quality in simulated events: python -m benchmarks.quality [--json] [--only PART ...]

Every event runs through `manage.py rehearse`, and is scored by ../shared/score_groups.py.
"""

import argparse
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from benchmarks.rehearsals import (
    REPOSITORY,
    SHARED,
    YARDSTICK,
    affinities,
    draw_meetup,
    rehearse,
)

POPULATIONS = [SHARED / "data" / "populations" / name for name in ("ai", "nlp", "music")]
SEEDS = range(3)
EPSILONS = 0.1, 1, 2, 4, 8
METHODS = {"seren": "Seren", "paper": "The poster's method"}
PLOT = REPOSITORY / "docs" / "benchmarks" / "gain-by-epsilon.svg"

Rows = Iterator[tuple[str, list[float]]]
"""A figure's name, and its value for each population."""


def gains(seeds: range, rounds: int, **options: object) -> np.ndarray:
    """(populations, rounds), as the mean over the seeds."""
    runs = [[rehearse(p, seed, rounds, **options).gains for seed in seeds] for p in POPULATIONS]
    return np.mean(runs, axis=1)


def six_rounds() -> Rows:
    by_round = gains(SEEDS, 6)
    for number, column in enumerate(by_round.T, 1):
        yield f"Round {number}", column.tolist()
    yield "Mean of the 6 rounds", by_round.mean(axis=1).tolist()
    runs = [[rehearse(population, seed, 6) for seed in SEEDS] for population in POPULATIONS]
    yield "Repeats", [sum(sum(run.repeats) for run in seeds) for seeds in runs]

    seated, at_random = [], []
    rng = np.random.default_rng(0)
    for population, seeds in zip(POPULATIONS, runs, strict=True):
        plans = [run.plans for run in seeds]
        shuffled = [rng.permuted(p.reshape(6, -1), axis=1).reshape(p.shape) for p in plans]
        seated.append(float(np.mean([worst_tenth(population, plan) for plan in plans])))
        at_random.append(float(np.mean([worst_tenth(population, plan) for plan in shuffled])))
    yield "The worst tenth's mean affinity", seated
    yield "The same with random seating", at_random


def worst_tenth(population: Path, plans: np.ndarray) -> float:
    """The mean affinity to table-mates over all rounds, of the tenth for whom it is lowest."""
    tables = affinities(population)[plans[..., :, None], plans[..., None, :]]
    totals = np.bincount(plans.ravel(), tables.sum(axis=-1).ravel())
    return np.sort(totals)[: len(totals) // 10].mean() / (len(plans) * (plans.shape[-1] - 1))


def first_round() -> Rows:
    yield "Round 1, 5 seeds", gains(range(5), 1)[:, 0].tolist()
    yield "Round 1, one topic pinned", gains(SEEDS, 1, pinned=1)[:, 0].tolist()


def mentoring() -> Rows:
    shares = [rehearse(population, 0, 4, world="mentoring").mentored for population in POPULATIONS]
    for number in (1, 2, 4):
        yield f"Tables with a mentor, round {number}", [share[number - 1] for share in shares]


def meetup() -> Rows:
    with TemporaryDirectory() as folder:
        runs = [
            [rehearse(draw_meetup(p, Path(folder), 24, 3, seed), seed, 3) for seed in SEEDS]
            for p in POPULATIONS
        ]
    by_round = np.mean([[run.gains for run in seeds] for seeds in runs], axis=1)
    for number, column in enumerate(by_round.T, 1):
        yield f"Meetup of 24, round {number}", column.tolist()
    yield "Meetup of 24, mean of the 3 rounds", by_round.mean(axis=1).tolist()
    yield "Meetup of 24, repeats", [sum(sum(run.repeats) for run in seeds) for seeds in runs]


def by_epsilon() -> Rows:
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    for (method, label), marker in zip(METHODS.items(), "os", strict=True):
        curve = [gains(range(1), 1, epsilon=epsilon, method=method)[:, 0] for epsilon in EPSILONS]
        for epsilon, column in zip(EPSILONS, curve, strict=True):
            yield f"{label}, round 1, ε = {epsilon}", column.tolist()
        axes.plot(EPSILONS, np.mean(curve, axis=1), marker=marker, label=label)
    axes.set(xlabel="ε (smaller is more private)", ylabel="Gain in round 1 (0 is chance)")
    axes.set_title("Simulated events, mean of three populations")
    axes.grid(alpha=0.3)
    axes.legend()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "seren"}):
        figure.savefig(PLOT, metadata={"Date": None})


PARTS: dict[str, Callable[[], Rows]] = {
    part.__name__: part for part in (six_rounds, first_round, mentoring, meetup, by_epsilon)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    if not all(path.exists() for path in (YARDSTICK, *POPULATIONS)):
        print(f"Skipped: the yardstick or the populations are absent from {SHARED}.")
        return
    columns = [*(population.name for population in POPULATIONS), "mean"]
    figures = {
        name: dict(zip(columns, np.round([*values, np.mean(values)], 3).tolist(), strict=True))
        for part in arguments.only
        for name, values in PARTS[part]()
    }
    if arguments.json:
        print(json.dumps(figures, indent=2, ensure_ascii=False))
        return
    print("| |", " | ".join(columns), "|")
    print("| --- " * (len(columns) + 1) + "|")
    for name, row in figures.items():
        print(f"| {name} |", " | ".join(f"{value:.3f}" for value in row.values()), "|")


if __name__ == "__main__":
    main()
