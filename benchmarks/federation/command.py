"""Local, central, FedAvg, APFL and FedPer, with and without the noise, on public data."""

import argparse
import json
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from benchmarks.federation import owners, report
from benchmarks.federation.measuring import Figures, by_size, compare

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
MUSIC = "populations/music"
CRITEO = "tables/criteo.csv"
SEEDS = 5
WORKERS = 2


@dataclass(frozen=True)
class Study:
    name: str
    source: str
    load: Callable[[Path, int], list[owners.Owner]]
    measure: Callable[[list[owners.Owner], int], Figures] = compare
    has_targets: bool = False


STUDIES = (
    Study("music, evenly", MUSIC, partial(owners.music, by_taste=False), has_targets=True),
    Study("music, by taste", MUSIC, partial(owners.music, by_taste=True), has_targets=True),
    Study(
        "events of all sizes",
        MUSIC,
        partial(owners.events, sizes=(0, 25, 25, 50, 50, 100, 100, 200, 400, 700)),
        by_size,
    ),
    Study("small events", MUSIC, partial(owners.events, sizes=(0, 50, 50, 50)), by_size),
    Study("meetings", "meetings", owners.meetings),
    Study("criteo, factor 2", CRITEO, partial(owners.criteo, variant="factor 2")),
    Study("criteo, random noise", CRITEO, partial(owners.criteo, variant="random noise")),
)


def run_seed(study: Study, folder: Path, seed: int) -> Figures:
    with threadpool_limits(1):
        figures = study.measure(study.load(folder / study.source, seed), seed)
    print(f"{study.name}: seed {seed} is done.", file=sys.stderr)
    return figures


def run(folder: Path) -> dict[str, Any]:
    """`targets_met` is None if the data that the targets are about is absent."""
    present = [study for study in STUDIES if (folder / study.source).exists()]
    skipped = [study.name for study in STUDIES if study not in present]
    for name in skipped:
        print(f"Skipping “{name}”: its data is absent from {folder}.", file=sys.stderr)
    with ProcessPoolExecutor(WORKERS, get_context("spawn")) as pool:
        seeds = {s.name: pool.map(partial(run_seed, s, folder), range(SEEDS)) for s in present}
        results = {name: report.summarise(list(figures)) for name, figures in seeds.items()}
    targets = [t for s in present if s.has_targets for t in report.targets(s.name, results[s.name])]
    met = all(target["met"] for target in targets) if targets else None
    return {"results": results, "targets": targets, "targets_met": met, "skipped": skipped}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.federation", description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", default=DATA, help="the folder of data sets")
    parser.add_argument("--json", action="store_true", help="print one JSON object, not tables")
    options = parser.parse_args(arguments)
    found = run(options.data)
    print(json.dumps(found, indent=2) if options.json else "\n".join(report.lines(found)))
