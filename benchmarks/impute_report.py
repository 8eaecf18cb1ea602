"""Imputation beside tensorly's masked PARAFAC, scored on hidden cells; prints Markdown tables."""

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import tensorly
from tensorly.decomposition import parafac as tensorly_parafac
from threadpoolctl import threadpool_limits

from benchmarks.csv_rows import read_rows
from benchmarks.impute import read_tensor
from seren.insights.communities import parafac
from seren.insights.communities.parafac_biases import fit_biases
from seren.insights.communities.parafac_model import Known
from seren.insights.communities.parafac_scales import candidate_scales
from seren.insights.communities.parafac_tuning import first_settings, refit

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
TARGETS = {"birmingham": 0.070, "hangzhou": 0.18}
MASKS = 5
STEP_BUDGETS = (25, 50, 100, 200, 400, 800)

Method = Callable[[np.ndarray], np.ndarray]
Row = dict[str, str]


@dataclass(frozen=True)
class Pattern:
    share: float
    fibres: bool = False  # Whole lines along the last mode: a place's whole day.

    def __str__(self) -> str:
        return f"{self.share:.0%} of {'fibres' if self.fibres else 'cells'}"

    def hide(self, tensor: np.ndarray, seed: int) -> np.ndarray:
        shape = (*tensor.shape[:-1], 1) if self.fibres else tensor.shape
        return np.where(np.random.default_rng(seed).random(shape) < self.share, np.nan, tensor)


HEADLINE = Pattern(0.4)
PATTERNS = (HEADLINE, Pattern(0.13), Pattern(0.26), Pattern(0.52), Pattern(0.4, fibres=True))


def mape(truth: np.ndarray, shown: np.ndarray, filled: np.ndarray) -> float:
    """Over the hidden cells that are known and not zero, as transdim defines it."""
    scored = np.isnan(shown) & ~np.isnan(truth) & (truth != 0)
    return float(np.mean(np.abs(filled[scored] / truth[scored] - 1)))


def measure(method: Method, truth: np.ndarray, pattern: Pattern) -> tuple[np.ndarray, float]:
    """The MAPE on each mask, and the mean CPU seconds."""
    masked = [pattern.hide(truth, seed) for seed in range(MASKS)]
    began = time.process_time()
    errors = np.array([mape(truth, shown, method(shown)) for shown in masked])
    return errors, (time.process_time() - began) / MASKS


def plain(tensor: np.ndarray, chaotic: bool) -> np.ndarray:
    """The paper's model: one least-squares fit to the raw values."""
    known = ~np.isnan(tensor)
    return parafac.fit(np.argwhere(known), tensor[known], tensor.shape, 0, chaotic).dense()


def one_fit(tensor: np.ndarray, steps: int) -> np.ndarray:
    """One of the fits that `fill` averages, with the settings that its search starts from."""
    known = ~np.isnan(tensor)
    scale = candidate_scales(tensor[known])[-1]
    cells = Known(np.argwhere(known), scale.forward(tensor[known]), tensor.shape)
    settings = replace(first_settings(cells, parafac.CAP), steps=steps)
    return scale.back(refit(cells, settings, np.random.default_rng(0)).dense())


def peer(tensor: np.ndarray, scaling: int, rank: int, ridge: float, steps: int = 200) -> np.ndarray:
    """tensorly, with the same choice of scales and the same clipping as Seren."""
    known = ~np.isnan(tensor)
    scale = candidate_scales(tensor[known])[scaling]
    scores = np.nan_to_num(scale.forward(tensor))
    model = tensorly_parafac(
        scores, rank, mask=known, l2_reg=ridge, n_iter_max=steps, init="random", random_state=0
    )
    estimates = scale.back(tensorly.cp_to_tensor(model))
    return np.clip(estimates, tensor[known].min(), tensor[known].max())


def tune_peer(truth: np.ndarray, pattern: Pattern) -> tuple[partial[np.ndarray], float]:
    """The best of a grid, judged on a tenth of the first mask's known cells, and the CPU time."""
    began = time.process_time()
    shown = pattern.hide(truth, 0)
    training = replace(pattern, share=0.1).hide(shown, MASKS)
    grid = product((0, -1), (10, 20, 40), (0.1, 1, 10))
    peers = [partial(peer, scaling=s, rank=rank, ridge=ridge) for s, rank, ridge in grid]
    best = min(peers, key=lambda method: mape(shown, training, method(training)))
    return best, time.process_time() - began


def accuracy(truth: np.ndarray, target: float | None) -> Iterator[Row]:
    def summary(method: Method, pattern: Pattern, search_seconds: float = 0) -> str:
        errors, seconds = measure(method, truth, pattern)
        return f"{errors.mean():.4f} ± {errors.std():.4f}, {seconds + search_seconds:.1f} s"

    for pattern in PATTERNS:
        row = {
            "Hidden": str(pattern),
            "Target": f"{target:.3f}" if pattern == HEADLINE and target else "",
            "Seren": summary(partial(parafac.fill, seed=0), pattern),
            "Plain": summary(partial(plain, chaotic=False), pattern),
            "Chaotic step": summary(partial(plain, chaotic=True), pattern),
        }
        # Last, because tensorly takes up to twice as long in a process that has done nothing yet.
        tuned, search_seconds = tune_peer(truth, pattern)
        yield row | {"tensorly": summary(tuned, pattern, search_seconds)}


def speed(truth: np.ndarray) -> Iterator[Row]:
    tuned, _ = tune_peer(truth, HEADLINE)
    for steps in STEP_BUDGETS:
        row = {"Steps": str(steps)}
        for name, method in (("Seren, one fit", one_fit), ("tensorly, tuned", tuned)):
            errors, seconds = measure(partial(method, steps=steps), truth, HEADLINE)
            row[name] = f"{errors.mean():.4f}, {seconds:.3f} s"
        yield row


def real_ratings(path: Path) -> Known:
    rows = read_rows(path)
    cells = np.array([[int(row[key]) for key in ("person", "partner", "round")] for row in rows])
    return Known(cells, np.array([float(row["rating"]) for row in rows]), tuple(cells.max(0) + 1))


def simulated_ratings(people: int, count: int) -> Known:
    """Generous raters, liked partners, two hidden tastes, and noise with a deviation of 0.5."""
    rng, shape = np.random.default_rng(0), (people, people, 10)
    cells = rng.integers(shape, size=(count, 3))
    raters, partners = (rng.normal(0, 0.7, (people, 3))[index] for index in cells.T[:2])
    liking = (raters[:, 0] + partners[:, 0]) / 2 + np.sum(raters[:, 1:] * partners[:, 1:], axis=1)
    return Known(cells, 3 + liking + rng.normal(0, 0.5, count), shape)


def ratings() -> Iterator[Row]:
    sets = {
        f"Simulated, {people:,} people": simulated_ratings(people, count)
        for people, count in ((2_000, 250_000), (10_000, 250_000), (100_000, 2_500_000))
    }
    if is_present(path := DATA / "meetings" / "ratings.csv"):
        sets = {"Real meetings": real_ratings(path)} | sets
    for name, known in sets.items():
        hidden = np.random.default_rng(1).random(len(known)) < 0.2
        shown, test = known[~hidden], known[hidden]
        began = time.process_time()
        model = parafac.fit(shown.cells, shown.values, shown.shape, seed=0)
        seconds = time.process_time() - began
        estimates = {
            "Mean": shown.values.mean(),
            "Biases": fit_biases(shown)[0].predict(test.cells),
            "Seren": model.predict(test.cells),
        }
        errors = {
            k: f"{np.sqrt(np.mean((v - test.values) ** 2)):.3f}" for k, v in estimates.items()
        }
        sizes = {"Ratings": name, "Known cells": f"{len(shown):,}"}
        yield sizes | errors | {"Rank": str(model.rank), "Time": f"{seconds:.2f} s"}


def is_present(path: Path) -> bool:
    if not path.is_file():
        print(f"Skipping {path}: it is absent.", file=sys.stderr)
    return path.is_file()


def show(title: str, rows: Iterator[Row]) -> None:
    """Prints each row as soon as it is measured."""
    for number, row in enumerate(rows):
        if not number:
            print(f"\n{title}\n\n| {' | '.join(row)} |\n|{' --- |' * len(row)}")
        print(f"| {' | '.join(row.values())} |", flush=True)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.impute_report", description=__doc__)
    defaults = [DATA / "tensors" / f"{name}.npy" for name in TARGETS]
    parser.add_argument("tensors", type=Path, nargs="*", default=defaults, metavar="TENSOR.npy")
    parser.add_argument("--only", choices=("accuracy", "speed", "ratings"))
    options = parser.parse_args(arguments)
    with threadpool_limits(1):
        for path in filter(is_present, options.tensors):
            try:
                truth = read_tensor(path).astype(float)
            except ValueError as error:
                parser.error(str(error))
            if options.only in (None, "accuracy"):
                show(f"{path.stem}: MAPE and CPU time", accuracy(truth, TARGETS.get(path.stem)))
            if options.only in (None, "speed"):
                show(f"{path.stem}: one fit, {HEADLINE} hidden", speed(truth))
        if options.only in (None, "ratings"):
            show("Sparse ratings: root mean squared error", ratings())


if __name__ == "__main__":
    main()
