"""Run Seren's solver on a matrix of pair scores, and write the tables as CSV."""

import argparse
import csv
import math
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from matching.engine.problem import Array, Plan, Problem
from matching.engine.solver import solve, warm_up
from matching.engine.tables import open_floor, table_mates

# Short runs measure the machine's speed, in about this share of the time.
PROBE_SHARE = 0.04
# The solver counts moves and never looks at the clock, so leave it some slack.
SAFETY = 0.75


def read_scores(path: Path) -> Array:
    with path.open("rb") as file:
        try:
            scores = np.lib.format.read_array(file)
        except ValueError as error:
            raise ValueError(f"{path} is not a NumPy .npy file of numbers ({error})") from error
    if scores.ndim != 2 or scores.shape[0] != scores.shape[1] or len(scores) < 2:
        raise ValueError(f"{path} must be a square matrix of 2 or more people, not {scores.shape}")
    if scores.dtype.kind not in "biuf":
        raise ValueError(f"{path} must hold real numbers, not {scores.dtype}")
    scores = scores.astype(np.float64)
    np.fill_diagonal(scores, 0)
    if not np.isfinite(scores).all():
        raise ValueError(f"{path} holds a score that is not a finite number")
    return (scores + scores.T) / 2


def total(scores: Array, plan: Plan) -> float:
    return float(scores[tuple(table_mates(plan).T)].sum())


def group(scores: Array, size: int, seconds: float, seed: int = 0) -> Plan:
    """Solve with the effort that this machine gets through in the given time."""
    deadline = time.perf_counter() + seconds
    problem = Problem.from_scores(
        scores / (np.abs(scores).max() or 1),
        table_size=size,
        capacities=open_floor(len(scores), size),
        seed=seed,
    )

    def timed(effort: int) -> tuple[Plan, float]:
        began = time.perf_counter()
        return solve(replace(problem, effort=effort)), time.perf_counter() - began

    effort = 20_000
    plan, overhead = timed(effort)
    took = overhead
    while took - overhead < PROBE_SHARE * seconds and time.perf_counter() + 4 * took < deadline:
        effort *= 3
        plan, took = timed(effort)
    left = SAFETY * (deadline - time.perf_counter())
    if left < took:
        return plan
    return timed(int(effort * (left - overhead) / max(took - overhead, PROBE_SHARE * seconds)))[0]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.grouping", description=__doc__)
    parser.add_argument("scores", type=Path, help="a square .npy matrix")
    parser.add_argument("--group-size", type=int, required=True)
    parser.add_argument("--seconds", type=float, default=5, help="not counting compilation")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    if options.group_size < 2:
        parser.error("--group-size must be 2 or more")
    if not 0 < options.seconds < math.inf:
        parser.error("--seconds must be a number above 0")
    if options.seed < 0:
        parser.error("--seed must be 0 or more")
    if options.out.is_dir() or not options.out.parent.is_dir():
        parser.error(f"--out must name a file in a folder that exists, not {options.out}")
    try:
        scores = read_scores(options.scores)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    if options.group_size > len(scores):
        parser.error(f"--group-size is more than the {len(scores)} people in {options.scores}")

    warm_up()
    plan = group(scores, options.group_size, options.seconds, options.seed)
    with options.out.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["table", "person"])
        writer.writerows(sorted((table, person) for person, table in enumerate(plan.tolist())))
    print(f"Sum over pairs at the same table: {total(scores, plan):.2f}")


if __name__ == "__main__":
    main()
