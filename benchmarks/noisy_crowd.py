"""The crowd fitted from noisy reports: how like the real one it is, and whether intervals hold.

python -m benchmarks.noisy_crowd [POPULATION ...] [--seeds 10] [--first-seed 0]
python -m benchmarks.noisy_crowd --speed
"""

import argparse
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Self

import numpy as np

from benchmarks.installation import scratch_installation
from privacy.audit.cells import CROWD
from privacy.device.reports import draw_topics, topic_likelihood
from privacy.device.topic_line import MAX_PICKS, TopicLine
from privacy.inference.crowd import Flags, Integers
from recsys.hyperbolic.layout import incidence
from seren.insights.synthesis.crowd import FittedCrowd, fit_reports
from seren.insights.synthesis.crowd_audiences import Audiences
from seren.insights.synthesis.crowd_people import draw_people
from seren.insights.synthesis.metrics import correlation_of_correlations, tv_complement
from seren.rehearsal.population import read_population

POPULATIONS = Path(__file__).resolve().parents[2] / "shared/data/populations"
TARGETS = {("music", 4, 0): 0.96, ("music", 8, 0): 0.985}
SETTINGS = [(4, 0), (8, 0), (4, 1), (4, 2)]
RANDOM_SETS = 30


@dataclass(frozen=True)
class Truth:
    """What only the phones know."""

    names: list[str]
    areas: Integers
    people: list[list[int]]

    @classmethod
    def read(cls, folder: Path) -> Self:
        population = read_population(folder)
        areas, names = zip(*population.tree, strict=True)
        people = [[names.index(name) for name in own] for own in population.people.values()]
        return cls(list(names), np.unique(areas, return_inverse=True)[1], people)

    @property
    def picks(self) -> float:
        return fmean(map(len, self.people))

    def matrix(self, people: list[list[int]]) -> Flags:
        return incidence(people, len(self.names)).toarray() > 0

    def fit(self, epsilon: float, pins: int, seed: int) -> FittedCrowd:
        """Each phone draws its report, and the fit sees only those and the pins."""
        rng, line = Random(seed), TopicLine(1, range(len(self.names)))
        picks = [rng.sample(own, min(len(own), MAX_PICKS)) for own in self.people]
        reports = [draw_topics(own, own[:pins], line, epsilon, rng) for own in picks]
        weights = np.array([topic_likelihood(report, len(self.names)) for report in reports])
        likelihood = (weights / weights.max(axis=1, keepdims=True)).astype(np.float32)
        pinned = self.matrix([own[:pins] for own in picks])
        return fit_reports(self.areas, likelihood, pinned, CROWD, np.random.default_rng(seed))


def people_from_reports(folder: Path, epsilon: float, seed: int) -> list[list[str]]:
    """Synthetic people's topics, from reports without pins and the mean number of picks."""
    truth = Truth.read(folder)
    people = draw_people(truth.fit(epsilon, 0, seed), truth.picks, np.random.default_rng(seed))
    return [[truth.names[topic] for topic in person] for person in people]


def questions(truth: Truth, crowd: FittedCrowd, rng: Random) -> dict[str, list[list[int]]]:
    """The topics that have a figure of their own, the areas, and sets of 2 to 5 topics."""
    topics = range(len(truth.names))
    alone = np.bincount(crowd.cells)[crowd.cells] == 1
    return {
        "topics": [[topic] for topic in topics if alone[topic]],
        "areas": [np.flatnonzero(truth.areas == area).tolist() for area in set(truth.areas)],
        "sets": [
            rng.sample(topics, min(rng.randint(2, 5), len(topics))) for _ in range(RANDOM_SETS)
        ],
    }


def report(folder: Path, seeds: range) -> None:
    truth = Truth.read(folder)
    real = truth.matrix(truth.people)
    uniform = 1 - abs(real.mean(axis=0) - real.mean()).mean()
    print(f"{folder.name}: {truth.picks:.1f} picks a person; a uniform guess scores {uniform:.3f}")
    for epsilon, pins in SETTINGS:
        scores, held, widths = [], defaultdict(list), defaultdict(list)
        for seed in seeds:
            crowd = truth.fit(epsilon, pins, seed)
            people = draw_people(crowd, truth.picks, np.random.default_rng(seed))
            both = real.astype(np.intp), truth.matrix(people).astype(np.intp)
            scores.append((tv_complement(*both), correlation_of_correlations(*both)))
            for told, picks in (("told", truth.picks), ("not told", None)):
                audiences = Audiences(crowd, picks)
                for kind, sets in questions(truth, crowd, Random(seed)).items():
                    for topics in sets:
                        size, low, high = audiences.of(topics)
                        if size >= CROWD:
                            held[told, kind].append(low <= real[:, topics].any(1).sum() <= high)
                            widths[told, kind].append((high - low) / 2 / size)
        tv, correlation = np.transpose(scores)
        target = TARGETS.get((folder.name, epsilon, pins))
        print(
            f"  ε = {epsilon}, {pins} pinned: TV complement {tv.mean():.4f}, worst {tv.min():.4f}"
            f"{f' (target {target})' if target else ''}; correlations {correlation.mean():.2f}"
        )
        for told in ("told", "not told"):
            parts = [
                f"{kind} {fmean(hits):.0%} (±{np.median(widths[who, kind]):.0%})"
                for (who, kind), hits in held.items()
                if who == told
            ]
            print(f"    95% intervals hold, {told} the picks: {', '.join(parts)}")


def time_the_job() -> None:
    """From the request to the audited download, in this process, on a simulated event."""
    with scratch_installation():
        from benchmarks.crowds import TREE, make_crowd
        from seren.core.jobs.running import run_pending
        from seren.insights.synthetic.from_event import request_crowd

        for people in (200, 2000, 20_000):
            event = make_crowd(people, past_rounds=0)
            start, cpu = time.perf_counter(), time.process_time()
            request_crowd(event, None)
            run_pending()
            if error := event.jobs.get().error:
                raise SystemExit(error)
            print(
                f"{people:,} attendees, {len(TREE)} topics: {time.perf_counter() - start:.1f} s, "
                f"{time.process_time() - cpu:.1f} s of CPU"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    usual = [POPULATIONS / name for name in ("music", "nlp", "ai")]
    parser.add_argument("folders", nargs="*", type=Path, default=usual)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--speed", action="store_true", help="time the worker's job instead")
    options = parser.parse_args()
    if options.speed:
        time_the_job()
        return
    for folder in options.folders:
        if folder.is_dir():
            report(folder, range(options.first_seed, options.first_seed + options.seeds))
        else:
            print(f"Skipped: there is no population at {folder}.")


if __name__ == "__main__":
    main()
