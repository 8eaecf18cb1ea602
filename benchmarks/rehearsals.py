"""Run `manage.py rehearse` on a population, and score its tables with the shared yardstick."""

import csv
import json
import re
import runpy
import shutil
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.csv_rows import read_rows
from matching.engine.problem import Problem
from matching.engine.solver import solve

REPOSITORY = Path(__file__).resolve().parents[1]
SHARED = REPOSITORY.parent / "shared"
YARDSTICK = SHARED / "score_groups.py"
TABLE_SIZE = 4


@dataclass(frozen=True)
class Result:
    """Each list has one entry for each round."""

    gains: list[float]
    repeats: list[int]
    mentored: list[float]
    plans: np.ndarray
    """(rounds, tables, TABLE_SIZE): rows of people.csv."""


def rehearse(population: Path, seed: int, rounds: int, **options: object) -> Result:
    flags = [f"--{name}={value}" for name, value in {"epsilon": 4, **options}.items()]
    return _rehearse(population, f"--seed={seed}", f"--rounds={rounds}", *flags)


@cache
def _rehearse(population: Path, *flags: str) -> Result:
    print(f"Rehearsing {population.name}", *flags, file=sys.stderr)
    with TemporaryDirectory() as folder:
        groups = Path(folder) / "groups.csv"
        files = f"--population={population}", f"--out={groups}"
        printed = _python(REPOSITORY / "manage.py", "rehearse", *files, *flags)
        scores = [json.loads(line) for line in _python(YARDSTICK, population, groups).splitlines()]
        people = {row["person"]: i for i, row in enumerate(read_rows(population / "people.csv"))}
        tables = defaultdict(list)
        for row in read_rows(groups):
            tables[row["round"], row["table"]].append(people[row["person"]])
    return Result(
        gains=[score["gain"] for score in scores],
        repeats=[score["repeats"] for score in scores],
        mentored=[float(share) / 100 for share in re.findall(r"([\d.]+)% of tables", printed)],
        plans=np.reshape(list(tables.values()), (len(scores), -1, TABLE_SIZE)),
    )


@cache
def affinities(population: Path) -> np.ndarray:
    """The yardstick's affinity for every pair, with zeros on the diagonal."""
    profiles = list(runpy.run_path(str(YARDSTICK))["profiles"](population).values())
    nodes = set().union(*profiles)
    held = np.array([[node in profile for node in nodes] for profile in profiles], np.float64)
    held /= np.linalg.norm(held, axis=1, keepdims=True)
    return held @ held.T - np.eye(len(held))


def draw_meetup(population: Path, folder: Path, people: int, rounds: int, seed: int) -> Path:
    """A small population, whose ceilings are the solver's plans from the true picks."""
    meetup = folder / f"{population.name}-meetup-{seed}"
    meetup.mkdir()
    shutil.copyfile(population / "topics.csv", meetup / "topics.csv")
    with (meetup / "people.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, ["person", "topics"])
        writer.writeheader()
        writer.writerows(Random(seed).sample(read_rows(population / "people.csv"), people))

    scores, met, ceilings = affinities(meetup), np.zeros((0, 2), int), []
    capacities = np.full(people // TABLE_SIZE, TABLE_SIZE)
    for _ in range(rounds):
        plan = solve(
            Problem.from_scores(scores, table_size=TABLE_SIZE, capacities=capacities, met=met)
        )
        pairs = np.argwhere(np.triu(plan[:, None] == plan, k=1))
        ceilings.append(scores[tuple(pairs.T)].mean())
        met = np.vstack([met, pairs])
    chance = scores.sum() / (people * (people - 1))
    # A small room soon runs out of good pairs: the last round's own ceiling may be no better than
    # chance, and a gain relative to it would mean nothing.
    ceiling = [np.mean(ceilings)] * rounds
    reference = {"group_size": TABLE_SIZE, "random": chance, "ceiling": ceiling}
    (meetup / "reference.json").write_text(json.dumps(reference))
    return meetup


def _python(*arguments: object) -> str:
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
