"""From "Start round" to a stored draft, and retraining, through the real broker and worker.

python -m benchmarks.speed [--json] [--people N ...]
"""

import argparse
import json
import sys
import time
from statistics import median
from typing import Any

from benchmarks.installation import Server, scratch_installation, serving, wait_until

DRAFT_SECONDS = {200: 1, 10_000: 5, 50_000: 30}
RETRAIN_SECONDS = {10_000: 10}
MEGABYTES = 2000
PAST_ROUNDS, DRAFTS = 5, 3


def measure(server: Server, people: int) -> dict[str, Any]:
    from benchmarks.crowds import make_crowd
    from matching import jobs, rounds
    from seren.core.jobs.outbox import latest_job

    def finish(task: str, subject: int) -> None:
        wait_until(lambda: (job := latest_job(task, subject)) and job.finished_at)
        if (job := latest_job(task, subject)) and job.error:
            sys.exit(f"{task} failed: {job.error}")

    event = make_crowd(people, PAST_ROUNDS)
    start = time.perf_counter()
    jobs.request_retraining(event.pk)
    finish(jobs.RETRAIN, event.pk)
    retrain, drafts = time.perf_counter() - start, []
    for seed in range(DRAFTS):
        start = time.perf_counter()
        round_ = rounds.start_round(event, seed=seed)
        finish(jobs.SEAT, round_.pk)
        drafts.append(time.perf_counter() - start)
        rounds.discard(round_)
    draft, megabytes = median(drafts), server.peak_megabytes("rounds")
    return {
        "people": people,
        "draft_seconds": round(draft, 2),
        "retrain_seconds": round(retrain, 2),
        "worker_peak_megabytes": round(megabytes),
        "met": draft <= DRAFT_SECONDS.get(people, draft)
        and retrain <= RETRAIN_SECONDS.get(people, retrain)
        and megabytes <= MEGABYTES,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--people", type=int, nargs="+", default=list(DRAFT_SECONDS))
    options = parser.parse_args()
    results = []
    with scratch_installation() as folder, serving(folder) as server:
        print("Waiting for the worker to compile ...", file=sys.stderr)
        measure(server, 40)
        for people in sorted(options.people):
            print(f"{people:,} simulated people ...", file=sys.stderr)
            results.append(measure(server, people))
    if options.json:
        print(json.dumps({"events": results, "targets_met": all(r["met"] for r in results)}))
        return
    print("| People | Button to draft | Retraining | Worker's peak memory | Targets |")
    print("| --- | --- | --- | --- | --- |")
    for people, draft, retrain, megabytes, met in map(dict.values, results):
        verdict = "met" if met else "missed"
        print(f"| {people:,} | {draft} s | {retrain} s | {megabytes} MB | {verdict} |")


if __name__ == "__main__":
    main()
