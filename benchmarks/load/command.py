"""A sign-up rush, open streams, a round, polls, chat, and everyone rating at once."""

import argparse
import json
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from typing import Any

import uvloop

from benchmarks import services
from benchmarks.installation import scratch_installation, serving
from seren import folders
from seren.runtime.start import allow_a_hall_of_sockets

Figures = dict[str, Any]

PHONES = {"postgresql": 5000, "embedded": 1000}
WEB_PROCESSES = {"postgresql": 2, "embedded": 1}
TITLES = {"postgresql": "PostgreSQL and Redis", "embedded": "Embedded"}
RATING_SECONDS = 30
# Pools start their threads on demand, and workers connect for each job.
MOST_GROWTH = 10
ROWS = [
    ("Phones; web processes", "{phones:,}; {web_processes}", ""),
    ("Sign-ups a second (join, report, check in)", "{sign_ups_per_second}", ""),
    ("Opening the streams", "{open_streams_seconds} s", ""),
    ("Publish to the last phone", "{publish_seconds} s", "2 s"),
    ("Phones with the right table", "{phones_with_their_table:,}", "all"),
    ("Current table; stock view, a second", "{state_per_second:,}; {stock_per_second:,}", "twice"),
    ("The same, one at a time", "{state_alone_per_second:,}; {stock_alone_per_second:,}", ""),
    ("Chat, p99", "{chat_p99_ms} ms", ""),
    ("Ratings stored", "{ratings_stored:,} in {rating_seconds:g} s", "all, in 30 s"),
    ("Rating, median; p99", "{rating_p50_ms} ms; {rating_p99_ms} ms", "p99 under 500 ms"),
    ("Last rating to a retrained model", "{retrained_after_seconds} s", ""),
    ("Web CPU for a sign-up; a rating", "{sign_up_web_cpu_ms} ms; {rating_web_cpu_ms} ms", ""),
    ("Web threads, few phones; all", "{threads_few}; {threads_many}", "flat"),
    ("Database connections, few phones; all", "{connections_few}; {connections_many}", "flat"),
    ("Errors", "{errors}", "0"),
    ("Targets", "{verdict}", ""),
]


def measure(name: str, phones: int, rating_seconds: float) -> Figures:
    """Sets Django up, so each call needs a process of its own."""
    allow_a_hall_of_sockets()
    os.environ.setdefault("NUMBA_CACHE_DIR", str(folders.lasting_numba_cache()))
    with ExitStack() as stack:
        urls = {}
        if name == "postgresql":
            urls["DATABASE_URL"] = stack.enter_context(services.Postgres()).url
            urls["REDIS_URL"] = stack.enter_context(services.Redis()).url
        folder = stack.enter_context(scratch_installation(**urls))
        server = stack.enter_context(serving(folder, web=WEB_PROCESSES[name]))
        from benchmarks.load.day import Day

        # This process reads the database only between the timed steps.
        os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
        figures = uvloop.run(Day(server, phones).run(rating_seconds))
    return figures | {"missed": missed_targets(figures, PHONES[name])}


def missed_targets(figures: Figures, phones: int) -> list[str]:
    growth = [figures[f"{n}_many"] - figures[f"{n}_few"] for n in ("threads", "connections")]
    met = {
        "size": figures["phones"] >= phones and figures["rating_seconds"] <= RATING_SECONDS,
        "tables": figures["phones_with_their_table"] == figures["phones"],
        "publishing": figures["publish_seconds"] <= 2,
        "current table": figures["state_per_second"] >= 2 * figures["stock_per_second"] > 0,
        "ratings stored": figures["ratings_stored"] == figures["phones"],
        "rating p99": figures["rating_p99_ms"] < 500,
        "growth": max(growth) <= MOST_GROWTH,
        "errors": not figures["errors"],
    }
    return [target for target, is_met in met.items() if not is_met]


def print_table(runs: dict[str, Figures]) -> None:
    print(f"| | {' | '.join(TITLES[name] for name in runs)} | Target |")
    print("| --- " * (len(runs) + 2) + "|")
    for label, cell, target in ROWS:
        cells = [
            cell.format(
                **run, verdict=f"missed: {', '.join(run['missed'])}" if run["missed"] else "met"
            )
            for run in runs.values()
        ]
        print(f"| {label} | {' | '.join(cells)} | {target} |")
    for name, run in runs.items():
        for kind, count in run["error_kinds"].items():
            print(f"{TITLES[name]}, {count} times: {kind}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load", description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--only", choices=PHONES)
    parser.add_argument("--phones", type=int, help="instead of 5,000 and 1,000")
    parser.add_argument("--rating-seconds", type=float, default=RATING_SECONDS)
    options = parser.parse_args()
    runs, not_run = {}, {}
    for name, phones in PHONES.items():
        if options.only not in (None, name):
            not_run[name] = "it was not asked for"
        elif name == "postgresql" and not services.are_installed():
            not_run[name] = "these servers are not installed"
        else:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                run = process.submit(
                    measure, name, options.phones or phones, options.rating_seconds
                )
                runs[name] = run.result()
    for name, reason in not_run.items():
        print(f"{TITLES[name]}: not run, as {reason}. No targets are claimed.", file=sys.stderr)
    if options.json:
        are_met = not not_run and not any(run["missed"] for run in runs.values())
        print(json.dumps({**runs, "not_run": not_run, "targets_met": are_met}))
    else:
        print_table(runs)
