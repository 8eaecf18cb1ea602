"""The poster's regression table, rebuilt with the real device code: python -m benchmarks.sliders"""

import argparse
import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold
from sklearn.preprocessing import minmax_scale

from privacy.device.reports import decode, draw_sliders
from privacy.inference.slider_regression import fit_regression

BOSTON = Path(__file__).resolve().parents[2] / "shared" / "data" / "tables" / "boston.csv"
EPSILONS = (1, 4, 8)
REPEATS = 20
FOLDS = 5
METHODS = ("clean", "naive", "noise-aware", "mean")

Array = NDArray[np.float64]


def data_sets() -> Iterator[tuple[str, Array, Array]]:
    if BOSTON.exists():
        table = np.loadtxt(BOSTON, delimiter=",", skiprows=1, quotechar='"')
        yield "Boston", table[:, :-1], table[:, -1]
    else:
        print(f"Skipping Boston: {BOSTON} is absent.", file=sys.stderr)
    diabetes = load_diabetes()
    yield "diabetes", diabetes.data, diabetes.target


def squared_errors(
    features: Array, targets: Array, epsilon: float, seed: int
) -> Iterator[tuple[str, str, float]]:
    """Noise every row once, then cross-validate: (test rows, method, error) for each fold."""
    rng, d = Random(seed), features.shape[1]
    reports = [draw_sliders(row, 1, epsilon, rng) for row in features.tolist()]
    decoded = np.array([decode(report, d) for report in reports])
    for train, test in KFold(FOLDS, shuffle=True, random_state=seed).split(features):
        clean = LinearRegression().fit(features[train], targets[train])
        naive = LinearRegression().fit(decoded[train], targets[train])
        aware = fit_regression([reports[row] for row in train], targets[train], d)
        for test_rows, inputs, noise_aware in (
            ("clean", features[test], aware.predict(features[test])),
            ("noised", decoded[test], aware.predict_reports([reports[row] for row in test])),
        ):
            guesses = clean.predict(inputs), naive.predict(inputs), noise_aware, aware.target_mean
            for method, guess in zip(METHODS, guesses, strict=True):
                yield test_rows, method, float(np.mean((guess - targets[test]) ** 2))


def measure(first_seed: int) -> Iterator[dict[str, str | float]]:
    for name, raw_features, raw_targets in data_sets():
        # Like a slider's ends, each column's range is taken to be public.
        features = np.clip(minmax_scale(raw_features, (-1, 1)), -1, 1)
        targets = minmax_scale(raw_targets)
        for epsilon in EPSILONS:
            print(f"Measuring {name} at ε = {epsilon}", file=sys.stderr)
            errors = defaultdict(list)
            for seed in range(first_seed, first_seed + REPEATS):
                for test_rows, method, error in squared_errors(features, targets, epsilon, seed):
                    errors[test_rows, method].append(error)
            for test_rows in ("clean", "noised"):
                means = {method: float(np.mean(errors[test_rows, method])) for method in METHODS}
                yield {"data": name, "epsilon": epsilon, "test rows": test_rows, **means}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    parser.add_argument("--seed", type=int, default=0, help=f"the first of {REPEATS} seeds")
    arguments = parser.parse_args()
    rows = list(measure(arguments.seed))
    if arguments.json:
        print(json.dumps(rows, indent=2))
        return
    for line in (rows[0].keys(), ["---"] * len(rows[0]), *(row.values() for row in rows)):
        cells = (f"{cell:.4f}" if isinstance(cell, float) else str(cell) for cell in line)
        print("|", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
