"""The leak audit: the paper's figures, its speed on tables of several shapes, and a baseline."""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.random import Generator

from privacy.audit import audit
from privacy.audit.columns import Floats, Ints
from privacy.audit.findings import JSON, MOST_G3, Kind

ECHOCARDIOGRAM = Path(__file__).resolve().parents[2] / "shared/data/tables/echocardiogram.csv"
PAPER = {"attr1": (44, 44.082), "attr3": (44, 43.954), "attr11": (33, 32.815)}
ROWS, WIDTH = 100_000, 20


def planted(rng: Generator, rows: int, width: int) -> Ints:
    table = rng.integers(50, size=(rows, width))
    for at in range(3, width, 4):
        table[:, at] = table[:, at - at % 3 - 1 : at].sum(axis=1) % 11
        table[rng.random(rows) < 0.02 * (at // 4 % 2), at] = 11
    return table


def noisy_copies(rng: Generator, rows: int, width: int) -> Ints:
    noise = rng.integers(9, size=(rows, width))
    return np.where(rng.random((rows, width)) < 0.06, noise, rng.integers(9, size=(rows, 1)))


def mixed(rng: Generator, rows: int, width: int) -> Ints:
    table = rng.integers(np.resize([1, 2, 5, 12, 60, 400, 5000], width), size=(rows, width))
    table[:, 1] = np.arange(rows)
    return table


SHAPES: dict[str, Callable[[Generator, int, int], Ints]] = {
    "2 values a column": lambda rng, *size: rng.integers(2, size=size),
    "10 values": lambda rng, *size: rng.integers(10, size=size),
    "60 values": lambda rng, *size: rng.integers(60, size=size),
    "1,000 values": lambda rng, *size: rng.integers(1000, size=size),
    "near-keys": lambda rng, *size: rng.integers(20 * size[0], size=size),
    "planted dependencies": planted,
    "a key, constants and a mix": mixed,
    "all in the same order": lambda rng, *size: np.sort(rng.integers(size[0], size=size), axis=0),
    "the same order, 60 values": lambda rng, *size: np.sort(rng.integers(60, size=size), axis=0),
    "the same order, 3,000": lambda rng, *size: np.sort(rng.integers(3000, size=size), axis=0),
    "noisy copies of one column": noisy_copies,
    "just short of constant": lambda rng, *size: (rng.random(size) < 0.052).astype(np.int64),
}


def run_command(file: Path) -> tuple[JSON, str]:
    started = time.perf_counter()
    command = [sys.executable, "-m", "seren", "audit_table", str(file), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    cpu, wall = usage.ru_utime + usage.ru_stime, time.perf_counter() - started
    return json.loads(output), f"{wall:.1f} s ({cpu:.1f} s of CPU)"


def paper() -> None:
    if not ECHOCARDIOGRAM.exists():
        print(f"Skipped the paper's figures: {ECHOCARDIOGRAM} is absent.")
        return
    columns = run_command(ECHOCARDIOGRAM)[0]["columns"]
    for name, published in PAPER.items():
        domains, functional = (columns[name]["reconstructed"][k] for k in ("domains", "functional"))
        print(
            f"{name}: {columns[name]['expected_matches']:g} expected; simulated "
            f"{domains['simulated']:.1f} from the domain, {functional['simulated']:.1f} with a "
            f"functional dependency (the paper: {published[0]}, {published[1]})"
        )


def through_the_command(label: str, table: Ints | Floats) -> None:
    with TemporaryDirectory() as folder:
        file = Path(folder, "table.csv")
        header = ",".join(names(table))
        np.savetxt(file, table, fmt="%.17g", delimiter=",", header=header, comments="")
        report, timing = run_command(file)
    found, longest = len(report["dependencies"]), report["limits"]["left_hand_side"]
    print(f"{label}: {timing}; {found:,} dependencies, up to {longest} on the left", flush=True)


def names(table: Ints | Floats) -> list[str]:
    return [f"c{at}" for at in range(table.shape[1])]


def as_text(table: Ints) -> list[list[str]]:
    words = np.array([str(value) for value in range(table.max() + 1)], object)
    return words[table].tolist()


def plain_discovery(rows: list[list[str]]) -> set[tuple[tuple[int, ...], int]]:
    """Minimal exact and approximate dependencies, by counting each candidate in a dictionary."""
    columns = list(zip(*rows, strict=True))
    errors: dict[tuple[tuple[int, ...], int], int] = {}
    for left in (s for size in range(4) for s in combinations(range(len(columns)), size)):
        groups = list(zip(*(columns[at] for at in left), strict=True)) or [()] * len(rows)
        for right in set(range(len(columns))) - set(left):
            subsets = (s for size in range(len(left)) for s in combinations(left, size))
            best = min((errors.get((s, right), len(rows)) for s in subsets), default=len(rows))
            if best:
                kept: Counter[object] = Counter()
                for (group, _), count in Counter(zip(groups, columns[right], strict=True)).items():
                    kept[group] = max(kept[group], count)
                error = len(rows) - kept.total()
                if error == 0 or error <= MOST_G3 * len(rows) < best:
                    errors[left, right] = error
    return set(errors)


def beside_the_baseline(table: Ints) -> None:
    rows, started = as_text(table), time.process_time()
    found = audit(names(table), rows).dependencies
    ours = time.process_time() - started
    expected = plain_discovery(rows)
    plain = time.process_time() - started - ours
    kinds = (Kind.FUNCTIONAL, Kind.APPROXIMATE)
    agree = expected == {(each.left, each.right) for each in found if each.kind in kinds}
    print(
        f"{len(rows):,} x {WIDTH}, planted: the whole audit {ours:.2f} s of CPU, plain discovery "
        f"{plain:.1f} s ({plain / ours:.0f} times as long); same dependencies: {agree}",
        flush=True,
    )


def main() -> None:
    rng = np.random.default_rng(1)
    paper()
    print(f"\n{ROWS:,} x {WIDTH} through audit_table (target: 10 s)")
    for label, shape in SHAPES.items():
        through_the_command(label, shape(rng, ROWS, WIDTH))
    floats = rng.normal(size=(ROWS, WIDTH))
    through_the_command("17-digit numbers", floats)
    through_the_command("17 digits, all in the same order", np.sort(floats, axis=0))
    through_the_command(
        "17 digits, the same order, ties", SHAPES["all in the same order"](rng, ROWS, WIDTH) / 7
    )
    print("\nOther sizes")
    for rows, width in ((ROWS, 24), (50_000, 64), (10_000, 300), (10 * ROWS, WIDTH)):
        through_the_command(f"{rows:,} x {width}, mixed", mixed(rng, rows, width))
    print()
    beside_the_baseline(planted(rng, 2000, WIDTH))


if __name__ == "__main__":
    main()
