"""Synthetic people as the two files that `rehearse` reads."""

import io
from collections import Counter
from zipfile import ZIP_DEFLATED, ZipFile

from seren.core.formats.folding import fold
from seren.core.formats.safe_csv import write_csv
from seren.core.formats.topic_trees import MAX_TOPIC_LENGTH, Leaf
from seren.core.models import Event
from seren.insights.synthesis.columns import SEPARATOR
from seren.rehearsal.population import PEOPLE_FILE, TOPICS_FILE

PERSON, TOPICS = "person", "topics"


def population_tree(event: Event) -> dict[int, Leaf]:
    """By topic id. A population lists topics without their areas, so names are made distinct."""
    topics = list(event.topics.exclude(position=None))
    uses = Counter(fold(topic.name) for topic in topics)
    tree, taken = {}, set()
    for topic in topics:
        name = topic.name if uses[fold(topic.name)] == 1 else f"{topic.name} ({topic.area})"
        name = listable(name)
        while not name or fold(name) in taken:
            name = f"{name} #{topic.position}".strip()
        taken.add(fold(name))
        tree[topic.pk] = (topic.area, name)
    return tree


def listable(name: str) -> str:
    """Without a formula's sign, which the CSV writer marks in a cell but not within a list."""
    return name.replace(SEPARATOR, "/").lstrip("=+-@＝＋－＠ ")[: MAX_TOPIC_LENGTH - 20].strip()


def numbered(rows: list[list[str]]) -> list[list[str]]:
    """Each row behind an id that says what it is, wherever the file ends up."""
    return [[f"synthetic-{number}", *row] for number, row in enumerate(rows, 1)]


def population_zip(people: bytes, tree: list[Leaf]) -> io.BytesIO:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        archive.writestr(PEOPLE_FILE, people)
        archive.writestr(TOPICS_FILE, write_csv([("area", "topic"), *tree]))
    buffer.seek(0)
    return buffer
