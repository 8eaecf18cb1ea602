"""The community map's time through a real worker, and what a bridges round changes.

python -m benchmarks.community_map speed [--people N ...]
python -m benchmarks.community_map bridges [--seeds N ...] [--pinned N]
"""

import argparse
import sys
import time
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from benchmarks.installation import scratch_installation, serving, wait_until
from benchmarks.rehearsals import SHARED, affinities

if TYPE_CHECKING:
    from seren.core.models import Event

POPULATIONS = SHARED / "data" / "populations"
TARGET_SECONDS = {10_000: 30}
PAST_ROUNDS, TRIBES = 5, 6
FORMATS = ("similar", "bridges")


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


def share_across(pairs: np.ndarray, group: Mapping[int, int], wanted: list[set[int]]) -> float:
    return float(np.mean([{group.get(a), group.get(b)} in wanted for a, b in pairs.tolist()]))


def speed(sizes: list[int]) -> Iterator[str]:
    from django.test import Client

    from benchmarks.community_crowd import make_tribes
    from seren.core.jobs.outbox import latest_job
    from seren.core.models import User
    from seren.insights.community_map.maps import DRAW, released_map

    yield "| People | Button to page | Target | Communities | Planted bridges: similar | bridges |"
    yield "| --- | --- | --- | --- | --- | --- |"
    browser, organiser = Client(SERVER_NAME="localhost"), User.objects.filter(is_staff=True)[0]
    browser.force_login(organiser)
    for people in sizes:
        event, tribe_of = make_tribes(people, TRIBES, PAST_ROUNDS)
        event.organisers.add(organiser)
        page, start = f"/admin/core/event/{event.pk}/insights/communities/", time.perf_counter()
        browser.post(page)
        wait_until(lambda pk=event.pk: (job := latest_job(DRAW, pk)) and job.finished_at)  # type: ignore[misc]
        if b"heat-map" not in browser.get(page).content:
            sys.exit(f"No map was drawn for {people:,} people.")
        seconds, target = time.perf_counter() - start, TARGET_SECONDS.get(people)
        found = len(released_map(event).value["communities"])
        planted = [{tribe, tribe + 1} for tribe in range(0, TRIBES, 2)]
        shares = [share_across(drafted_pairs(event, each), tribe_of, planted) for each in FORMATS]
        yield (
            f"| {people:,} | {seconds:.1f} s | {f'{target} s' if target else ''} "
            f"| {found} of {TRIBES} | {shares[0]:.0%} | {shares[1]:.0%} |"
        )


def rehearsed(name: str, seed: int, pinned: int) -> list[float]:
    """After some ordinary rounds, the figures of one row of `bridges`; NaN without a bridge."""
    from seren.core.jobs.running import run_pending
    from seren.insights.community_map.maps import released_map, request_map
    from seren.insights.community_map.models import Membership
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
    figure = released_map(event).value
    keys = [community["key"] for community in figure["communities"]]
    key_of = dict(Membership.objects.filter(attendee__event=event).values_list("pk", "community"))
    members = [[row_of[pk] for pk in key_of if key_of[pk] == key] for key in keys]
    bridged = [p["between"] for p in figure["pairings"] if p["bridge"]]
    passed_over = [p["between"] for p in figure["pairings"] if p["hardly_met"] and not p["bridge"]]
    drafts = [drafted_pairs(event, each) for each in FORMATS]

    def true_affinity(pairings: list[list[int]]) -> float:
        means = [truth[np.ix_(members[a], members[b])].mean() for a, b in pairings]
        return float(np.mean(means)) if means else np.nan

    return [
        len(keys),
        *(
            share_across(pairs, key_of, [{keys[a], keys[b]} for a, b in bridged])
            for pairs in drafts
        ),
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
        "| Population | Seed | Communities | Across a bridge: similar | bridges "
        "| Affinity: similar | bridges | random | True affinity: bridged | passed over |"
    )
    yield "| --- " * 10 + "|"
    for name in ("ai", "nlp", "music"):
        for seed in seeds:
            count, before, after, *means = rehearsed(name, seed, pinned)
            figures = " | ".join("" if np.isnan(mean) else f"{mean:.3f}" for mean in means)
            yield f"| {name} | {seed} | {count} | {before:.0%} | {after:.0%} | {figures} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["speed", "bridges"])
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
