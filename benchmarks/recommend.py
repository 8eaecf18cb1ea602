"""The product's top 10 for each person: python -m benchmarks.recommend DIR --task warm --out FILE

DIR holds topics.csv, people.csv, items.csv and likes_train.csv, and nothing else in it is read.
"""

import argparse
import csv
import heapq
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from rich.console import Console
from rich.progress import Progress

from benchmarks.csv_rows import read_rows
from privacy.device.ranking import Ranker
from recsys.hyperbolic.data import Catalogue, Likes, Space
from recsys.hyperbolic.layout import describe_space
from recsys.hyperbolic.training import train

TOP = 10
COLD_EVERY = 5
KIND = "talk"

# For each person's row, the rows of the items (or people) that are suggested, best first.
Ranks = dict[int, list[Any]]


@dataclass(frozen=True)
class Population:
    """The files' ids of people and items, in the order of the rows of `likes` and `catalogue`."""

    people: list[str]
    items: list[str]
    catalogue: Catalogue
    likes: Likes

    @classmethod
    def read(cls, folder: Path) -> Self:
        tree = read_columns(folder / "topics.csv", "area", "topic")
        topic_rows = {topic: row for row, (_, topic) in enumerate(tree)}

        def topics_by(noun: str, file: str) -> dict[str, list[int]]:
            rows = read_columns(folder / file, noun, "topics")
            return {id_: [topic_rows[t] for t in names.split("|") if t] for id_, names in rows}

        people, items = topics_by("person", "people.csv"), topics_by("item", "items.csv")
        taps = read_pairs(folder / "likes_train.csv", "item", list(people), list(items))
        catalogue = Catalogue([area for area, _ in tree], list(items.values()))
        return cls(list(people), list(items), catalogue, Likes(taps, list(people.values())))

    def cold_people(self) -> list[int]:
        return [row for row, person in enumerate(self.people) if int(person) % COLD_EVERY == 0]

    def warm_likes(self) -> Likes:
        """The likes with those of the cold people wiped."""
        cold = set(self.cold_people())
        taps = [[] if row in cold else taps for row, taps in enumerate(self.likes.items)]
        return Likes(taps, self.likes.topics)


def read_columns(path: Path, *columns: str) -> list[list[str]]:
    return [[row[column] for column in columns] for row in read_rows(path)]


def read_pairs(path: Path, column: str, people: list[str], things: list[str]) -> list[list[int]]:
    """For each person, the rows of the things that the file pairs them with."""
    rows = {thing: row for row, thing in enumerate(things)}
    paired: dict[str, list[int]] = {person: [] for person in people}
    for person, thing in read_columns(path, "person", column):
        paired[person].append(rows[thing])
    return list(paired.values())


def make_bundle(space: Space, catalogue: Catalogue, pins: list[list[int]]) -> dict[str, Any]:
    """What a phone would download, rounding included, with rows for ids."""
    topics = catalogue.item_topics
    described = describe_space(
        space, range(len(catalogue.areas)), range(len(topics)), dict(enumerate(topics))
    )
    return {
        "space": described["space"],
        "topics": [{"id": id_, **topic} for id_, topic in described["topics"].items()],
        "items": [
            {"id": id_, "kind": KIND, "topics": topics[id_], **item}
            for id_, item in described["items"].items()
        ],
        "people": [{"id": id_, "pins": pinned} for id_, pinned in enumerate(pins)],
    }


def rank_items(ranker: Ranker, likes: Likes, people: list[int]) -> Ranks:
    ranked = (ranker.rank_items(KIND, likes.topics[p], likes.items[p], limit=TOP) for p in people)
    return {p: [card["id"] for card in cards] for p, cards in zip(people, ranked, strict=True)}


def rank_known_people(ranker: Ranker, likes: Likes) -> Ranks:
    """The device's score between people, were it told everyone's topics and taps."""
    profiles = list(map(ranker.profile, likes.topics, likes.items))
    ranks = {}
    for person, own in enumerate(profiles):
        scores = [ranker.affinity(own, other) for other in profiles]
        others = (other for other in range(len(profiles)) if other != person)
        ranks[person] = heapq.nlargest(TOP, others, key=scores.__getitem__)
    return ranks


def recommend(population: Population, task: str, seed: int) -> Ranks:
    likes = population.warm_likes() if task == "cold" else population.likes
    with Progress(console=Console(stderr=True), transient=True) as bar:
        training = bar.add_task("Training", total=1)
        space = train(
            population.catalogue, likes, seed, lambda done: bar.update(training, completed=done)
        )
        bar.add_task("Ranking", total=None)
        ranker = Ranker(make_bundle(space, population.catalogue, []))
        if task == "people":
            return rank_known_people(ranker, likes)
        people = population.cold_people() if task == "cold" else list(range(len(likes.items)))
        return rank_items(ranker, likes, people)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--task", choices=("warm", "cold", "people"), required=True)
    parser.add_argument("--out", type=Path, required=True, help="CSV of person, rank, item")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args(argv)
    try:
        population = Population.read(arguments.folder)
    except OSError as error:
        parser.error(str(error))
    except KeyError as error:
        parser.error(f"{arguments.folder} lacks the column, topic, person or item {error}.")
    ranks = recommend(population, arguments.task, arguments.seed)
    names = population.people if arguments.task == "people" else population.items
    with arguments.out.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["person", "rank", "item"])
        for person, rows in ranks.items():
            ranked = enumerate(rows, start=1)
            writer.writerows([population.people[person], rank, names[row]] for rank, row in ranked)


if __name__ == "__main__":
    main()
