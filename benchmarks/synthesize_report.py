"""The synthesisers beside two baselines: python -m benchmarks.synthesize_report [DIR ...]"""

import argparse
import json
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import recommend
from benchmarks.noisy_crowd import POPULATIONS, people_from_reports
from benchmarks.recommend_report import Row, ndcg, print_table
from benchmarks.synthesize import Federation, People, people_from_table
from privacy.device.ranking import Ranker
from recsys.hyperbolic.data import Likes
from recsys.hyperbolic.pretraining import HeadStart
from recsys.hyperbolic.training import train
from seren.insights.synthesis.metrics import compare, independent_columns, yes_no
from seren.rehearsal.population import read_population

TV, CORRELATIONS = "TV complement", "correlation of correlations"
MUSIC_TARGETS = {
    "reports, ε = 4": {TV: 0.96},
    "reports, ε = 8": {TV: 0.985},
    "CTGAN": {TV: 0.985, CORRELATIONS: 0.8},
    "FedAvg, without noise": {TV: 0.97, "contingency similarity": 0.95, CORRELATIONS: 0.6},
}
MODELS = {"fedavg": "FedAvg", "apfl": "APFL", "fedper": "FedPer", "local": "one owner alone"}


class Report:
    def __init__(self, folder: Path, seeds: range) -> None:
        self.folder, self.seeds = folder, seeds
        population = self.population = read_population(folder)
        self.topics = [topic for _area, topic in population.tree]
        self.people = list(population.people.values())
        self.real = yes_no(self.people, self.topics)
        self.methods: dict[str, Callable[[int], People]] = {
            "a uniform guess": self._guess,
            "independent columns": self._independent,
            "reports, ε = 4": partial(people_from_reports, folder, 4),
            "reports, ε = 8": partial(people_from_reports, folder, 8),
            "CTGAN": partial(people_from_table, population, "ctgan"),
            "copula": partial(people_from_table, population, "copula"),
        }
        self.drawn: dict[str, list[People]] = {}

    def likeness(self) -> Iterator[Row]:
        for name, method in self.methods.items():
            print(f"{self.folder.name}: {name}", file=sys.stderr)
            started = time.process_time()
            drawn = self.drawn[name] = list(map(method, self.seeds))
            yield self._row(name, drawn, {"CPU s": (time.process_time() - started) / len(drawn)})

    def federated(self, owners: int) -> Iterator[Row]:
        """What the first owner draws from each of its models, against the whole real crowd."""
        yield self._row("independent columns", list(map(self._independent, self.seeds)), {})
        for noise, setting in ((False, "without noise"), (True, "with noise")):
            drawn: dict[str, list[People]] = {model: [] for model in MODELS}
            kept, seconds = [], []
            for seed in self.seeds:
                print(
                    f"{self.folder.name}: {owners} owners {setting}, seed {seed}", file=sys.stderr
                )
                started = time.process_time()
                federation = Federation(self.population, owners, noise, seed)
                seconds.append(time.process_time() - started)
                kept += [outcome.kept for outcome in federation.outcomes]
                for model in MODELS:
                    drawn[model].append(federation.people(model))
            for model, name in MODELS.items():
                facts: Row = {"kept by": kept.count(model) / len(kept), "CPU s": fmean(seconds)}
                yield self._row(f"{name}, {setting}", drawn[model], facts)

    def cold_start(self) -> Iterator[Row]:
        """NDCG@10 of the cold task, for the people that `likeness` drew."""
        task = recommend.Population.read(self.folder)
        truth = recommend.read_pairs(
            self.folder / "likes_test.csv", "item", task.people, task.items
        )
        nothing = Likes([[] for _ in task.people], task.likes.topics)

        def score(likes: Likes, people: People, seed: int) -> float:
            picks = [list(map(self.topics.index, own)) for own in people]
            start = HeadStart.from_picks(picks, len(self.topics)) if people else None
            space = train(task.catalogue, likes, seed, start=start)
            ranker = Ranker(recommend.make_bundle(space, task.catalogue, []))
            return ndcg(recommend.rank_items(ranker, likes, task.cold_people()), truth)

        runs = len(self.seeds)
        nobody: People = []
        sources = {"nothing": [nobody] * runs, **self.drawn, "real rows": [self.people] * runs}
        for name, drawn in sources.items():
            print(f"{self.folder.name}: pre-training on {name}", file=sys.stderr)
            yield {
                "pre-trained on": name,
                "before any tap": fmean(map(partial(score, nothing), drawn, self.seeds)),
                "with the others' taps": score(task.warm_likes(), drawn[0], self.seeds[0]),
            }

    def _row(self, name: str, drawn: list[People], facts: Row) -> Row:
        """Means over the seeds. A target is met only if every seed meets it."""
        targets = MUSIC_TARGETS if self.folder.name == "music" else {}
        scores = [compare(self.real, yes_no(people, self.topics)) for people in drawn]
        verdicts = [
            f"{metric} ≥ {target}: {'met' if worst >= target else 'MISSED'}, worst {worst:.3f}"
            for metric, target in targets.get(name, {}).items()
            for worst in [min(score[metric] for score in scores)]
        ]
        return {
            "method": name,
            **{metric: fmean(score[metric] for score in scores) for metric in scores[0]},
            "topics a person": fmean(len(own) for people in drawn for own in people),
            **facts,
            "targets": "; ".join(verdicts),
        }

    def _guess(self, seed: int) -> People:
        rng = Random(seed)
        return [rng.sample(self.topics, len(own)) for own in self.people]

    def _independent(self, seed: int) -> People:
        rows = independent_columns(self.real, len(self.real), seed)
        return [[self.topics[topic] for topic in np.flatnonzero(row)] for row in rows]


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    usual = [POPULATIONS / name for name in ("music", "nlp", "ai")]
    parser.add_argument("folders", nargs="*", type=Path, default=usual, metavar="DIR")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--owners", type=int, default=1, help="report on federated CTGAN instead")
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    options, tables = parser.parse_args(argv), {}
    for folder in options.folders:
        if not folder.is_dir():
            print(f"Skipping synthesis: {folder} is absent.", file=sys.stderr)
            continue
        report = Report(folder, range(options.seeds))
        parts: dict[str, Callable[[], Iterator[Row]]] = {folder.name: report.likeness}
        if options.owners > 1:
            parts = {
                f"{folder.name}: {options.owners} owners": partial(report.federated, options.owners)
            }
        elif (folder / "likes_test.csv").exists():
            parts[f"{folder.name}: cold start"] = report.cold_start
        for title, part in parts.items():
            with threadpool_limits(1):
                tables[title] = list(part())
            if not options.json:
                print_table(title, tables[title])
    if options.json:
        print(json.dumps(tables, indent=2))


if __name__ == "__main__":
    main()
