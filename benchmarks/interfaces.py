"""CPU time and queries of every page, endpoint, admin list and command, slowest first.

python -m benchmarks.interfaces [--json] [--people N ...]
"""

import argparse
import io
import json
import sys
import time
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any, NamedTuple

from django.core.management import call_command
from django.db import connection
from django.utils.module_loading import import_string

from benchmarks.installation import scratch_installation

SIZES = (200, 20_000)
WARM_UP_SIZE = 40
TALKS = 200
_TRANSACTION_CONTROL = ("BEGIN", "SAVEPOINT", "RELEASE", "ROLLBACK")


class Cost(NamedTuple):
    outcome: object
    queries: int
    cpu_ms: float


def cost_of(work: Callable[[], object]) -> Cost:
    statements: list[str] = []

    def note(run: Callable[..., Any], sql: str, *rest: Any) -> Any:
        statements.append(sql)
        return run(sql, *rest)

    with connection.execute_wrapper(note):
        start = time.process_time()
        outcome = work()
        spent = time.process_time() - start
    queries = sum(not sql.startswith(_TRANSACTION_CONTROL) for sql in statements)
    return Cost(outcome, queries, round(1000 * spent, 1))


def measure(people: int, folder: Path) -> dict[str, Cost]:
    from benchmarks.visits import Scene, visits
    from seren.people.erasure import erase_personal_data
    from seren.schedule import SCHEDULE

    print(f"{people:,} simulated people ...", file=sys.stderr)
    scene = Scene(people)
    costs = {str(visit): cost_of(partial(scene.request, visit)) for visit in visits()}
    for entry in SCHEDULE:
        costs[entry.function] = cost_of(import_string(entry.function))
    for name, arguments in _commands(people, scene.event.slug, folder).items():
        run = partial(call_command, name, *arguments, stdout=io.StringIO(), stderr=io.StringIO())
        costs[f"seren {name}"] = cost_of(run)
    costs["Erasure when retention ends"] = cost_of(partial(erase_personal_data, scene.event))
    return {name: c for name, c in costs.items() if c.outcome != HTTPStatus.METHOD_NOT_ALLOWED}


def _commands(people: int, slug: str, folder: Path) -> dict[str, list[Any]]:
    roster, programme = folder / "roster.csv", folder / "programme.csv"
    guests = (f"Guest {n},guest{n}@example.org\n" for n in range(people))
    roster.write_text("Name,Email\n" + "".join(guests))
    programme.write_text("Title,Track\n" + "".join(f"Talk {n},T{n % 9}\n" for n in range(TALKS)))
    return {
        "backup": [],
        "import_programme": [programme, f"--event={slug}"],
        "import_roster": [roster, f"--event={slug}"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--people", type=int, nargs="+", default=SIZES)
    options = parser.parse_args()
    with scratch_installation() as folder:
        call_command("collectstatic", verbosity=0, interactive=False)
        measure(WARM_UP_SIZE, folder)
        runs = {people: measure(people, folder) for people in sorted(options.people)}
    if options.json:
        print(json.dumps({n: {k: c._asdict() for k, c in run.items()} for n, run in runs.items()}))
        return
    largest = runs[max(runs)]
    print(f"| Interface | Status | {' | '.join(f'{people:,} people' for people in runs)} |")
    print("| --- " * (len(runs) + 2) + "|")
    for name in sorted(largest, key=lambda name: -largest[name].cpu_ms):
        cells = [
            f"{run[name].cpu_ms:,.0f} ms, {run[name].queries} queries" for run in runs.values()
        ]
        print(f"| `{name}` | {largest[name].outcome or ''} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
