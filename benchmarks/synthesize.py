"""A population's synthetic people.csv: python -m benchmarks.synthesize DIR --method M --out FILE

With DIR's topics.csv beside it, the file is a population for `manage.py rehearse`.
"""

import argparse
import csv
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from random import Random

from rich.console import Console
from rich.progress import Progress
from threadpoolctl import threadpool_limits

from benchmarks.noisy_crowd import people_from_reports
from privacy.device.errors import ReportError
from seren.core.errors import Refusal
from seren.core.formats.files import FormatError
from seren.federation.strategies.ledger import EPSILON
from seren.federation.strategies.simulation import federate
from seren.insights.synthesis.columns import OTHER, SEPARATOR, is_other, split_choices
from seren.insights.synthesis.federated import Owner, ctgan_plan
from seren.insights.synthesis.tables import Method, synthesize
from seren.rehearsal.population import PEOPLE_FILE, TOPICS_FILE, Population, read_population

People = list[list[str]]

ASKED_A_ROUND = 4
"""Without noise. Here the owners take turns on one core, where real ones train side by side."""


class Federation:
    """The population, dealt at random to owners who train CTGAN together. Noise is simulated."""

    @threadpool_limits.wrap(limits=1)
    def __init__(self, population: Population, owners: int, noise: bool, seed: int) -> None:
        leaves = {topic: (area, topic) for area, topic in population.tree}
        people = [[leaves[topic] for topic in own] for own in population.people.values() if own]
        if owners > len(people):
            raise Refusal(
                "owners", f"{len(people)} people have topics: too few for {owners} owners."
            )
        rng = Random(seed)
        rng.shuffle(people)
        self._count = len(population.people)
        self._owners = [
            Owner(population.tree, people[first::owners], noise, rng.getrandbits(32))
            for first in range(owners)
        ]
        plan = ctgan_plan(population.tree, noise)
        if not noise:
            plan = replace(plan, sampled_share=min(plan.sampled_share, ASKED_A_ROUND / owners))
        self.outcomes = federate([owner.learner for owner in self._owners], plan, seed)

    @threadpool_limits.wrap(limits=1)
    def people(self, model: str, owner: int = 0) -> People:
        """The whole crowd as one owner draws it, knowing only its own rows and the messages."""
        drawn = self._owners[owner].draw(self.outcomes[owner].models[model], self._count)
        return [[topic for _area, topic in own] for own in drawn]


def people_from_table(
    population: Population,
    method: Method,
    seed: int,
    progress: Callable[[float], None] | None = None,
) -> People:
    """Through the admin's code for a past survey, and so without copies and rare topics."""
    rows = [[SEPARATOR.join(topics)] for topics in population.people.values() if topics]
    table = synthesize(["topics"], rows, method, len(population.people), seed, progress)
    topics = [topic for _area, topic in population.tree]
    return name_other_topics([split_choices(cell) for (cell,) in table.rows], topics, Random(seed))


def name_other_topics(people: People, topics: list[str], rng: Random) -> People:
    """Put a random topic in the place of each "(other)", and give one to whoever has none.

    It is any of the tree's topics that the model never named, whether somebody holds it or not.
    """
    named = {topic for own in people for topic in own}
    spare = [topic for topic in topics if topic not in named] or topics
    filled = ([rng.choice(spare) if is_other(t) else t for t in own or [OTHER]] for own in people)
    return [list(dict.fromkeys(own)) for own in filled]


def _make_people(options: argparse.Namespace) -> People:
    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Fitting", total=None)
        if options.method == "reports":
            return people_from_reports(options.folder, options.epsilon, options.seed)
        print("The output is not differentially private.", file=sys.stderr)
        population = read_population(options.folder)
        if options.owners > 1 or options.noise:
            federation = Federation(population, options.owners, options.noise, options.seed)
            # The file stands for everybody, while the model that an owner keeps suits its own few.
            return federation.people("fedavg")
        return people_from_table(
            population,
            options.method,
            options.seed,
            lambda done: bar.update(task, total=1, completed=done),
        )


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--method", choices=("reports", "ctgan", "copula"), required=True)
    parser.add_argument("--epsilon", type=float, default=4, help="of each report")
    parser.add_argument("--owners", type=int, default=1, help="who train CTGAN together")
    parser.add_argument("--noise", action="store_true", help="on all that the owners send")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, required=True, help="CSV of person, topics")
    options = parser.parse_args(argv)
    out = options.out.resolve()
    if out in {(options.folder / name).resolve() for name in (PEOPLE_FILE, TOPICS_FILE)}:
        parser.error(f"--out would overwrite the real {out.name}.")
    if options.seed < 0:
        parser.error("--seed cannot be negative.")
    if options.owners < 1:
        parser.error("--owners must be at least 1.")
    if options.method != "ctgan" and (options.owners > 1 or options.noise):
        parser.error("--owners and --noise need --method ctgan.")
    if options.noise and options.epsilon != EPSILON:
        parser.error(f"--epsilon is for reports. With --noise, each owner spends {EPSILON:g}.")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        people = _make_people(options)
        with out.open("w", encoding="utf-8", newline="") as file:
            rows = enumerate(map(SEPARATOR.join, people))
            csv.writer(file).writerows([("person", "topics"), *rows])
    except (FormatError, Refusal, ReportError, OSError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
