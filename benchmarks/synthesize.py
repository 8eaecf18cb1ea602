"""A population's synthetic people.csv: python -m benchmarks.synthesize DIR --method M --out FILE

With DIR's topics.csv beside it, the file is a population for `manage.py rehearse`.
"""

import argparse
import csv
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random

from rich.console import Console
from rich.progress import Progress

from benchmarks.noisy_crowd import people_from_reports
from privacy.device.errors import ReportError
from seren.core.errors import Refusal
from seren.core.formats.files import FormatError
from seren.insights.synthesis.columns import OTHER, SEPARATOR, is_other, split_choices
from seren.insights.synthesis.tables import Method, synthesize
from seren.rehearsal.population import PEOPLE_FILE, TOPICS_FILE, Population, read_population

People = list[list[str]]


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
        return people_from_table(
            read_population(options.folder),
            options.method,
            options.seed,
            lambda done: bar.update(task, total=1, completed=done),
        )


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--method", choices=("reports", "ctgan", "copula"), required=True)
    parser.add_argument("--epsilon", type=float, default=4, help="of each report")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, required=True, help="CSV of person, topics")
    options = parser.parse_args(argv)
    out = options.out.resolve()
    if out in {(options.folder / name).resolve() for name in (PEOPLE_FILE, TOPICS_FILE)}:
        parser.error(f"--out would overwrite the real {out.name}.")
    if options.seed < 0:
        parser.error("--seed cannot be negative.")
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
