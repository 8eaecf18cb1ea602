"""A population: a tree of topics, and the true picks of people whom only the simulator sees."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from seren.core.formats.files import FormatError
from seren.core.formats.folding import fold
from seren.core.formats.tables import read_table
from seren.core.formats.topic_trees import parse_tree

T = TypeVar("T")
TOPICS_FILE, PEOPLE_FILE = "topics.csv", "people.csv"


@dataclass(frozen=True)
class Population:
    tree: list[tuple[str, str]]
    people: dict[str, list[str]]
    """Each person's topics, named as in the tree."""


def read_population(folder: Path) -> Population:
    if not folder.is_dir():
        raise FormatError(f"{folder} is not a folder with {TOPICS_FILE} and {PEOPLE_FILE} in it.")
    tree = _read(folder / TOPICS_FILE, parse_tree)
    return Population(tree, _read(folder / PEOPLE_FILE, lambda data: _parse_people(data, tree)))


def _read(path: Path, parse: Callable[[bytes], T]) -> T:
    try:
        return parse(path.read_bytes())
    except OSError as error:
        raise FormatError(f"{path}: {error.strerror}.") from None
    except FormatError as error:
        raise FormatError(f"{path}: {error}") from None


def _parse_people(data: bytes, tree: list[tuple[str, str]]) -> dict[str, list[str]]:
    table = read_table(data, ("person", "topics"))
    who, what = table.column("person"), table.column("topics")
    if who is None or what is None:
        raise FormatError("It needs the columns person and topics.")
    known = {fold(topic): topic for _area, topic in tree}
    if len(known) < len(tree):
        raise FormatError("It names topics without their areas, so no two may share a name.")
    people: dict[str, list[str]] = {}
    for row in table.rows:
        person, names = row.cell(who), [n for n in row.cell(what).split("|") if n.strip()]
        if not person or person in people:
            raise FormatError(f"The person on line {row.line} is blank, or is listed twice.")
        if unknown := [name for name in names if fold(name) not in known]:
            raise FormatError(f"The topic {unknown[0]!r} on line {row.line} is not in topics.csv.")
        people[person] = list(dict.fromkeys(known[fold(name)] for name in names))
    if len(people) < 2:
        raise FormatError("It needs at least two people.")
    return people
