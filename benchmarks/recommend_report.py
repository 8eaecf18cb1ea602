"""The recommender beside its peers, scored on the truth: python -m benchmarks.recommend_report"""

import argparse
import json
import sys
import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import torch
from implicit.cpu.als import AlternatingLeastSquares
from scipy.sparse import csr_matrix
from sklearn.metrics.pairwise import cosine_similarity
from threadpoolctl import threadpool_limits

from benchmarks.recommend import TOP, Population, Ranks, make_bundle, read_pairs, recommend
from privacy.device.ranking import Ranker
from recsys.hyperbolic.data import Array, Likes, Space
from recsys.hyperbolic.hyperml import fit_hyperml
from recsys.hyperbolic.layout import CURVATURE, incidence, untrained_space
from recsys.hyperbolic.model import Model
from recsys.hyperbolic.softmax import fit_softmax
from recsys.hyperbolic.training import train

MUSIC = Path(__file__).resolve().parents[2] / "shared" / "data" / "populations" / "music"
NEGATIVES = 100
PINS = 2
# Chosen, like the product's settings, on a slice of the training likes.
EASE_RIDGE = 150
ALS_SETTINGS = {"factors": 64, "regularization": 60, "alpha": 10, "iterations": 15}

Row = dict[str, Any]


def ndcg(ranks: Ranks, truth: list[list[int]]) -> float:
    """Mean NDCG@10 over the ranked people who have anything to find."""
    discounts = 1 / np.log2(np.arange(TOP) + 2)
    gains = [
        discounts[: len(rows)] @ np.isin(rows, truth[p]) / discounts[: len(set(truth[p]))].sum()
        for p, rows in ranks.items()
        if truth[p]
    ]
    return float(np.mean(gains))


def hit_rate(scores: Array, taps: Array, truth: list[list[int]]) -> float:
    """How often a test like is in the top 10 beside 100 items that its person never liked."""
    rng, hits = np.random.default_rng(0), []
    for person, likes in enumerate(truth):
        unliked = np.setdiff1d(np.flatnonzero(taps[person] == 0), likes)
        for item in likes:
            rivals = rng.choice(unliked, min(NEGATIVES, len(unliked)), replace=False)
            hits.append((scores[person, rivals] >= scores[person, item]).sum() < TOP)
    return float(np.mean(hits))


def top(scores: Array, hidden: Array) -> Ranks:
    order = np.argsort(np.where(hidden, np.inf, -scores), axis=1, kind="stable")
    return dict(enumerate(order[:, :TOP].tolist()))


def ease(taps: Array) -> Array:
    inverse = np.linalg.inv(taps.T @ taps + EASE_RIDGE * np.eye(taps.shape[1]))
    return taps - taps @ inverse / np.diag(inverse)


def ials(taps: Array) -> Array:
    model = AlternatingLeastSquares(**ALS_SETTINGS, num_threads=1, random_state=0)
    model.fit(csr_matrix(taps), show_progress=False)
    return model.user_factors @ model.item_factors.T


def most_popular(taps: Array) -> Array:
    return np.broadcast_to(taps.sum(axis=0), taps.shape)


class Report:
    def __init__(self, folder: Path, seed: int) -> None:
        self.population = population = Population.read(folder)
        self.seed, self.catalogue, self.likes = seed, population.catalogue, population.likes
        people, items = population.people, population.items
        self.test = read_pairs(folder / "likes_test.csv", "item", people, items)
        listed = read_pairs(folder / "friends.csv", "friend", people, people)
        # The file lists each friendship once, but it holds for both.
        friends = incidence(listed, len(people))
        self.friends = [np.flatnonzero(row).tolist() for row in (friends + friends.T).toarray()]
        self.taps = incidence(self.likes.items, len(items)).toarray()
        self.topics = incidence(self.likes.topics, len(self.catalogue.areas)).toarray()

    def warm(self) -> Iterator[Row]:
        yield {"method": "Seren", "NDCG@10": ndcg(self._product("warm"), self.test)}
        # The peers learn from every like, so this shows what the privacy threshold costs.
        space = train(self.catalogue, self.likes, self.seed, min_people=1)
        ranks = top(self._scores(space, self.taps), self.taps)
        yield {"method": "Seren without the 10-person rule", "NDCG@10": ndcg(ranks, self.test)}
        for name, method in (("iALS", ials), ("EASE", ease), ("most popular", most_popular)):
            started = time.process_time()
            scores = method(self.taps)
            yield {"method": name, **self._judge(scores, time.process_time() - started)}

    def cold(self) -> Iterator[Row]:
        yield {"method": "Seren", "NDCG@10": ndcg(self._product("cold"), self.test)}
        taps = incidence(self.population.warm_likes().items, self.taps.shape[1]).toarray()
        overlap = self.topics @ incidence(self.catalogue.item_topics, self.topics.shape[1]).T
        for name, scores in {
            "topic overlap × popularity": overlap * most_popular(taps),
            "most popular": most_popular(taps),
            "the tree alone, untrained": self._scores(untrained_space(self.catalogue), taps),
        }.items():
            ranks = top(scores, taps)
            cold = {person: ranks[person] for person in self.population.cold_people()}
            yield {"method": name, "NDCG@10": ndcg(cold, self.test)}

    def people(self) -> Iterator[Row]:
        # As it ships, training knows only pins too; the owner alone knows all their own topics.
        pins = [topics[:PINS] for topics in self.likes.topics]
        space = train(self.catalogue, Likes(self.likes.items, pins), self.seed)
        ranker = Ranker(make_bundle(space, self.catalogue, pins))
        shipped = {
            person: [card["id"] for card in ranker.rank_people(picks, taps, [person], TOP)]
            for person, (picks, taps) in enumerate(
                zip(self.likes.topics, self.likes.items, strict=True)
            )
        }
        pinned, oneself = incidence(pins, self.topics.shape[1]), np.eye(len(pins))
        for name, ranks in {
            "Seren": self._product("people"),
            "cosine of likes": top(cosine_similarity(self.taps), oneself),
            "cosine of topics": top(cosine_similarity(self.topics), oneself),
            "Seren as it ships: two pins": shipped,
            "cosine of topics with two pins": top(cosine_similarity(self.topics, pinned), oneself),
        }.items():
            yield {"method": name, "NDCG@10": ndcg(ranks, self.friends)}

    def geometries(self) -> Iterator[Row]:
        objectives = {"softmax": fit_softmax, "HyperML": fit_hyperml}
        for name, dimensions, curvature in product(objectives, (2, 8, 32), (CURVATURE, 0.0)):
            started = time.process_time()
            space = train(
                self.catalogue,
                self.likes,
                self.seed,
                objective=objectives[name],
                dimensions=dimensions,
                curvature=curvature,
            )
            seconds = time.process_time() - started
            yield {
                "method": f"{name}, {'hyperbolic' if curvature else 'Euclidean'}",
                "dimensions": dimensions,
                "learned c": space.curvature,
                **self._judge(self._scores(space, self.taps), seconds),
            }

    def _product(self, task: str) -> Ranks:
        return recommend(self.population, task, self.seed)

    @torch.no_grad()
    def _scores(self, space: Space, taps: Array) -> Array:
        model = Model(space, np.arange(len(space.items)))
        return model.scores(model.place(torch.tensor(self.topics), torch.tensor(taps))).numpy()

    def _judge(self, scores: Array, seconds: float) -> Row:
        return {
            "NDCG@10": ndcg(top(scores, self.taps), self.test),
            "HR@10": hit_rate(scores, self.taps, self.test),
            "training CPU s": seconds,
        }


def print_table(title: str, rows: list[Row]) -> None:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    print(f"\n{title}\n")
    for line in (columns, ["---"] * len(columns), *([r.get(c, "") for c in columns] for r in rows)):
        print("|", " | ".join(f"{x:.3f}" if isinstance(x, float) else str(x) for x in line), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=MUSIC, metavar="DIR")
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if not arguments.folder.exists():
        print(f"Skipping the recommender: {arguments.folder} is absent.", file=sys.stderr)
        return
    report, tables = Report(arguments.folder, arguments.seed), {}
    with threadpool_limits(1):
        for part in (report.warm, report.cold, report.people, report.geometries):
            print(f"Measuring {part.__name__}", file=sys.stderr)
            tables[part.__name__] = list(part())
            if not arguments.json:
                print_table(part.__name__, tables[part.__name__])
    if arguments.json:
        print(json.dumps(tables, indent=2))


if __name__ == "__main__":
    main()
