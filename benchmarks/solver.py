"""Measure the solver against each of its targets, beside its peers; prints a Markdown table."""

import argparse
import json
import resource
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import rustworkx

from benchmarks.csv_rows import read_rows
from benchmarks.grouping import group, read_scores, total
from matching.engine.problem import NO_SEAT, Array, Plan, Problem
from matching.engine.solver import algorithm_one, plan_ahead, repair, solve, warm_up
from matching.engine.tables import open_floor, table_mates
from matching.engine.violations import violations

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
SEEDS = (11, 12, 13)

Result = TypeVar("Result")


@dataclass(frozen=True)
class Row:
    measure: str
    target: str
    seren: str
    peer: str
    met: bool


def timed(function: Callable[..., Result], *arguments: Any) -> tuple[Result, float]:
    began = time.perf_counter()
    return function(*arguments), time.perf_counter() - began


def population(name: str) -> Array:
    """Unit vectors over each person's topics and their areas; affinity is their dot product."""
    folder = DATA / "populations" / name
    areas = {row["topic"]: f"area: {row['area']}" for row in read_rows(folder / "topics.csv")}
    nodes = sorted({*areas, *areas.values()})
    picks = [row["topics"].split("|") for row in read_rows(folder / "people.csv")]
    vectors = np.array([np.isin(nodes, [*own, *map(areas.__getitem__, own)]) for own in picks])
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def simulated(people: int, seed: int, topics: int = 240) -> Array:
    """Unit vectors of four topics each, near one another, some parts of the line more popular."""
    rng = np.random.default_rng(seed)
    centres = topics * rng.beta(2, 3, size=(people, 1))
    picks = (centres + rng.normal(0, 12, (people, 4))).astype(int) % topics
    vectors = rng.random((people, topics), dtype=np.float32) / 50
    np.put_along_axis(vectors, picks, 1, axis=1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def seating(vectors: Array, size: int, **fields: Any) -> Problem:
    people = len(vectors)
    return Problem(
        people=people,
        table_size=size,
        capacities=open_floor(people, size),
        left=vectors / 2,
        right=vectors,
        **fields,
    )


def gain(vectors: Array, plan: Plan) -> float:
    """Mean affinity of table-mates, less that of random tables."""
    first, second = table_mates(plan).T
    people = len(vectors)
    chance = ((vectors.sum(axis=0) ** 2).sum() - people) / (people * (people - 1))
    return float(np.einsum("pf,pf->p", vectors[first], vectors[second]).mean() - chance)


def best_known() -> Iterator[Row]:
    for row in read_rows(DATA / "grouping" / "best_known.csv"):
        scores = read_scores(DATA / "grouping" / f"{row['instance']}.npy")
        plan, seconds = timed(group, scores, int(row["group_size"]), 5, SEEDS[0])
        share = total(scores, plan) / float(row["best_known"])
        yield Row(
            row["instance"],
            "99.7% in 5 s",
            f"{share:.2%} in {seconds:.1f} s",
            f"best known: {row['best_known']}",
            share >= 0.997 and seconds <= 5,
        )


def pairs() -> Iterator[Row]:
    topics = simulated(500, SEEDS[0]).astype(float)
    uniform = np.triu(np.random.default_rng(SEEDS[0]).random((500, 500)), 1)
    for name, scores in (("simulated topics", topics @ topics.T), ("uniform", uniform + uniform.T)):
        plan, seconds = timed(
            solve, Problem.from_scores(scores, table_size=2, capacities=open_floor(500, 2))
        )
        graph = rustworkx.PyGraph.from_adjacency_matrix(np.triu(scores, 1) + np.triu(scores, 1).T)
        exact, peer_seconds = timed(
            rustworkx.max_weight_matching, graph, True, lambda weight: round(weight * 1e9)
        )
        share = total(scores, plan) / sum(scores[pair] for pair in exact)
        yield Row(
            f"Pairs, 500 people, {name}",
            "99.5% of exact",
            f"{share:.2%} in {seconds:.2f} s",
            f"rustworkx: exact in {peer_seconds:.2f} s",
            bool(share >= 0.995),
        )


def against_the_poster() -> Iterator[Row]:
    for name in ("ai", "nlp", "music"):
        vectors = population(name)[:1000]
        problem = seating(vectors, 4, seed=SEEDS[0], effort=500_000)
        (plan, seconds), (theirs, peer_seconds) = (
            timed(f, problem) for f in (solve, algorithm_one)
        )
        ratio = gain(vectors, plan) / gain(vectors, theirs)
        yield Row(
            f"Gain without noise, {name}, {len(vectors):,} people",
            "2 × Algorithm 1 in 0.1 s",
            f"{ratio:.2f} × in {seconds:.3f} s",
            f"Algorithm 1: {peer_seconds:.3f} s",
            ratio >= 2 and seconds <= 0.1,
        )


def default_effort() -> Iterator[Row]:
    for name in ("ai", "nlp", "music"):
        vectors = population(name)
        reference = json.loads((DATA / "populations" / name / "reference.json").read_text())
        plan, seconds = timed(solve, seating(vectors, 4, seed=SEEDS[0]))
        share = gain(vectors, plan) / (reference["ceiling"][0] - reference["random"])
        yield Row(
            f"Default effort, {name}, {len(vectors):,} people",
            "99% of the reference gain",
            f"{share:.1%} in {seconds:.2f} s",
            f"reference affinity: {reference['ceiling'][0]}",
            share >= 0.99,
        )


def small_event(people: int, size: int, rounds: int, seed: int, stated: bool) -> tuple[int, float]:
    """Repeats and mean gain, planning round by round with scores that change in between."""
    rng = np.random.default_rng(seed)
    vectors = simulated(people, seed)
    met, gains = np.empty((0, 2), dtype=int), []
    future: list[Plan] = []
    for number in range(rounds):
        plan, *future = plan_ahead(
            seating(
                vectors + rng.normal(0, 0.01, vectors.shape),
                size,
                met=met,
                future=future,
                rounds_left=rounds - number if stated else None,
                seed=seed * rounds + number,
            )
        )
        met = np.vstack([met, table_mates(plan)])
        gains.append(gain(vectors, plan))
    return len(met) - len(np.unique(met, axis=0)), float(np.mean(gains))


def small_rooms() -> Iterator[Row]:
    def summary(events: list[tuple[int, float]]) -> str:
        repeats, gains = zip(*events, strict=True)
        return f"{', '.join(map(str, repeats))} repeats, gain {np.mean(gains):.3f}"

    for *room, most in ((15, 3, 7, 0), (40, 4, 9, 0), (32, 4, 10, 22), (24, 4, 3, 0)):
        runs = [timed(small_event, *room, seed, True) for seed in SEEDS]
        events, seconds = [event for event, _ in runs], max(took for _, took in runs)
        greedy = [timed(small_event, *room, seed, False)[0] for seed in SEEDS]
        yield Row(
            "{} people in {}s, {} rounds".format(*room),
            f"{most} repeats in 5 s",
            f"{summary(events)}, in {seconds:.1f} s",
            f"no look-ahead: {summary(greedy)}",
            max(repeats for repeats, _ in events) <= most and seconds <= 5,
        )


def speed() -> Iterator[Row]:
    for people, budget in ((200, 0.4), (10_000, 2), (50_000, 12)):
        rng = np.random.default_rng(SEEDS[0])
        vectors = simulated(people, SEEDS[0])
        problem = seating(
            vectors,
            4,
            met=np.vstack([table_mates(rng.permutation(people) // 4) for _ in range(5)]),
            forbidden=rng.integers(people, size=(people // 50, 2)),
            organisations=rng.integers(-1, people // 10, people),
            newcomers=rng.random(people) < 0.3,
        )
        plan, seconds = timed(solve, problem)
        broken = len(violations(problem, plan))
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
            2**20 if sys.platform == "darwin" else 2**10
        )
        theirs, peer_seconds = timed(algorithm_one, problem)
        yield Row(
            f"Seat {people:,}",
            f"{budget} s, 2 GB",
            f"{seconds:.2f} s, {megabytes:.0f} MB, gain {gain(vectors, plan):.3f}, "
            f"{broken} rules broken",
            f"Algorithm 1: {peer_seconds:.2f} s, gain {gain(vectors, theirs):.3f}",
            seconds <= budget and megabytes <= 2048 and not broken,
        )
        start = np.where(np.arange(people) < 10, NO_SEAT, plan)
        mended, seconds = timed(repair, replace(problem, start=start))
        moved = np.count_nonzero(mended[10:] != start[10:])
        yield Row(
            f"Add 10 latecomers to {people:,}",
            "1 s",
            f"{seconds:.3f} s, {moved} others moved",
            "",
            seconds <= 1 and NO_SEAT not in mended,
        )


NEED_DATA = (best_known, against_the_poster, default_effort)
PARTS = {part.__name__: part for part in (*NEED_DATA, pairs, small_rooms, speed)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.solver", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print a JSON object for each row")
    parser.add_argument("--only", choices=PARTS)
    options = parser.parse_args()
    warm_up()
    if not options.json:
        print("| Measure | Target | Seren | Peer | Met |\n| --- | --- | --- | --- | --- |")
    for name in [options.only] if options.only else PARTS:
        if PARTS[name] in NEED_DATA and not DATA.is_dir():
            print(f"Skipping {name}: {DATA} is absent.", file=sys.stderr)
            continue
        for row in PARTS[name]():
            cells = (row.measure, row.target, row.seren, row.peer, "yes" if row.met else "no")
            line = json.dumps(asdict(row)) if options.json else f"| {' | '.join(cells)} |"
            print(line, flush=True)


if __name__ == "__main__":
    main()
