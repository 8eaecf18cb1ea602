"""The community map's time through a real worker, and what a bridges round changes.

python -m benchmarks.community_map speed [--people N ...]
python -m benchmarks.community_map bridges [--seeds N ...] [--pinned N]
"""

import argparse
import sys
import time
from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from benchmarks.installation import scratch_installation, serving, wait_until
from benchmarks.rehearsals import SHARED, affinities

if TYPE_CHECKING:
    from seren.core.models import Event

POPULATIONS = SHARED / "data" / "populations"
TARGET_SECONDS = {10_000: 30}
PAST_ROUNDS, TRIBES = 5, 6
FORMATS = ("similar", "bridges", "mixed")


def drafted_pairs(event: "Event", format_: str) -> np.ndarray:
    """The attendee ids of the table-mates in a draft, which is then thrown away."""
    from matching import rounds
    from seren.core.jobs.running import run_pending
    from seren.rehearsal.simulator import by_table, seats_at_tables

    round_ = rounds.start_round(event, format=format_, seed=1)
    run_pending()
    wait_until(round_.seats.exists)
    tables = by_table(seats_at_tables(round_)).values()
    rounds.discard(round_)
    return np.array([pair for table in tables for pair in combinations(table, 2)])


def share_across_bridges(event: "Event", pairs: np.ndarray) -> float:
    figure, label = _map_and_labels(event)
    bridged = [set(pairing["between"]) for pairing in figure["pairings"] if pairing["bridge"]]
    return float(np.mean([{label.get(a), label.get(b)} in bridged for a, b in pairs.tolist()]))


def _map_and_labels(event: "Event") -> tuple[dict[str, Any], dict[int, int]]:
    from seren.insights.community_map.maps import released_map
    from seren.insights.community_map.models import Membership

    figure = released_map(event).value
    keys = [community["key"] for community in figure["communities"]]
    rows = Membership.objects.filter(attendee__event=event).values_list("pk", "community")
    return figure, {pk: keys.index(key) for pk, key in rows}


def speed(sizes: list[int]) -> Iterator[str]:
    from django.test import Client

    from benchmarks.community_crowd import make_tribes
    from seren.core.models import User
    from seren.insights.community_map.maps import released_map

    yield "| People | Button to page | Target | Communities | Across a bridge: similar | bridges |"
    yield "| --- | --- | --- | --- | --- | --- |"
    browser, organiser = Client(SERVER_NAME="localhost"), User.objects.filter(is_staff=True)[0]
    browser.force_login(organiser)
    for people in sizes:
        event, _ = make_tribes(people, TRIBES, PAST_ROUNDS)
        event.organisers.add(organiser)
        page, start = f"/admin/core/event/{event.pk}/insights/communities/", time.perf_counter()
        browser.post(page)
        wait_until(event.jobs.exclude(finished_at=None).exists)
        if b"heat-map" not in browser.get(page).content:
            sys.exit(f"No map was drawn for {people:,} people.")
        seconds, target = time.perf_counter() - start, TARGET_SECONDS.get(people)
        found = len(released_map(event).value["communities"])
        shares = [share_across_bridges(event, drafted_pairs(event, f)) for f in FORMATS[:2]]
        yield (
            f"| {people:,} | {seconds:.1f} s | {f'{target} s' if target else ''} "
            f"| {found} of {TRIBES} | {shares[0]:.0%} | {shares[1]:.0%} |"
        )


def rehearsed(name: str, seed: int, pinned: int) -> list[float]:
    """After some ordinary rounds, the figures of one row of `bridges`; NaN without a bridge."""
    from seren.core.jobs.running import run_pending
    from seren.insights.community_map.maps import request_map
    from seren.rehearsal.population import read_population
    from seren.rehearsal.rehearsal import Rehearsal, Script
    from seren.rehearsal.simulator import by_table, seats_at_tables

    population, truth = read_population(POPULATIONS / name), affinities(POPULATIONS / name)
    rehearsal = Rehearsal(population, Script(rounds=PAST_ROUNDS, pinned=pinned, seed=seed))
    rehearsal.sign_everyone_up()
    event, (*_, last) = rehearsal.event, rehearsal.play()
    rows = {person: row for row, person in enumerate(population.people)}
    row_of = {
        pk: rows[person]
        for number, table in by_table(seats_at_tables(event.rounds.get(number=last.number))).items()
        for pk, person in zip(table, last.tables[number], strict=True)
    }
    event.planned_rounds = PAST_ROUNDS + 1
    event.save()
    run_pending(include_delayed=True)
    request_map(event)
    run_pending()
    figure, labels = _map_and_labels(event)
    count = len(figure["communities"])
    members = [[row_of[pk] for pk in labels if labels[pk] == label] for label in range(count)]
    bridged = [p["between"] for p in figure["pairings"] if p["bridge"]]
    passed_over = [p["between"] for p in figure["pairings"] if p["hardly_met"] and not p["bridge"]]
    drafts = [drafted_pairs(event, each) for each in FORMATS]

    def true_affinity(pairings: list[list[int]]) -> float:
        means = [truth[np.ix_(members[a], members[b])].mean() for a, b in pairings]
        return float(np.mean(means)) if means else np.nan

    return [
        count,
        *(share_across_bridges(event, pairs) for pairs in drafts),
        *(np.mean([truth[row_of[a], row_of[b]] for a, b in pairs.tolist()]) for pairs in drafts),
        rehearsal.chance_affinity(),
        true_affinity(bridged),
        true_affinity(passed_over),
    ]


def bridges(seeds: list[int], pinned: int) -> Iterator[str]:
    if not POPULATIONS.is_dir():
        yield f"Skipped: {POPULATIONS} is absent."
        return
    yield (
        "| Population | Seed | Communities | Across a bridge: similar | bridges | mixed "
        "| Affinity: similar | bridges | mixed | random | True affinity: bridged | passed over |"
    )
    yield "| --- " * 12 + "|"
    for name in ("ai", "nlp", "music"):
        for seed in seeds:
            count, *figures = rehearsed(name, seed, pinned)
            shares = [f"{share:.0%}" for share in figures[: len(FORMATS)]]
            means = ["" if np.isnan(mean) else f"{mean:.3f}" for mean in figures[len(FORMATS) :]]
            yield f"| {name} | {seed} | {count} | {' | '.join(shares + means)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["speed", "bridges"], default="speed")
    parser.add_argument("--people", type=int, nargs="+", default=[200, 10_000, 20_000])
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1])
    parser.add_argument("--pinned", type=int, default=0)
    options = parser.parse_args()
    with scratch_installation() as folder:
        if options.part == "bridges":
            for line in bridges(options.seeds, options.pinned):
                print(line, flush=True)
            return
        with serving(folder):
            print("Waiting for the workers to compile ...", file=sys.stderr)
            list(speed([200]))
            for line in speed(options.people):
                print(line, flush=True)


if __name__ == "__main__":
    main()
