"""Topic trees, from an indented outline or from a table of areas and topics."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from seren.core.formats.files import MAX_ROWS, FormatError, decode, too_many_rows
from seren.core.formats.tables import heading_key, read_table
from seren.core.formats.workbooks import is_workbook

Leaf = tuple[str, str]
"""An area, and one of its topics."""

MAX_AREA_LENGTH = 400
MAX_TOPIC_LENGTH = 200
MAX_DEPTH = 10
ONLY_AREA = "Topics"
LEVEL_SEPARATOR = " › "

_CHARACTERS_TO_JUDGE_BY = 5000
_AREA = ("area", "areas", "category", "track", "theme", "group")
_TOPIC = ("topic", "topics", "subtopic", "subcategory", "subject", "name")
_LINE = re.compile(
    r"(?P<indent>\s*)"
    r"(?:(?P<hashes>#+)\s+|(?P<bullet>[-*+–—]\s+|[•◦▪‣·]\s*)"
    r"|(?P<number>\d+(?:\.\d+)+\.?|\d+[.)])\s+)?"
    r"(?P<text>.*)"
)


def parse_tree(data: bytes) -> list[Leaf]:
    """The distinct leaves, in the file's order, with each area's together. Raises FormatError."""
    text = None if is_workbook(data) else decode(data)
    leaves = _table_leaves(data) if text is None or _is_table(text) else _outline_leaves(text)
    areas: dict[str, dict[str, Leaf]] = {}
    for line, *names in leaves:
        area, topic = (unicodedata.normalize("NFC", " ".join(name.split())) for name in names)
        if len(topic) > MAX_TOPIC_LENGTH or len(area) > MAX_AREA_LENGTH:
            raise FormatError(
                f"Line {line} is too long: a topic has at most {MAX_TOPIC_LENGTH} characters, "
                f"and an area {MAX_AREA_LENGTH}."
            )
        topics = areas.setdefault(area.casefold(), {})
        first_spelling = next(iter(topics.values()), (area,))[0]
        topics.setdefault(topic.casefold(), (first_spelling, topic))
    if not areas:
        raise FormatError("There are no topics in it.")
    return [leaf for topics in areas.values() for leaf in topics.values()]


def write_outline(leaves: Iterable[Leaf]) -> str:
    return "".join(
        f"{area}\n" + "".join(f"  - {topic}\n" for _area, topic in topics)
        for area, topics in groupby(leaves, itemgetter(0))
    )


def _is_table(text: str) -> bool:
    """It has the header, or is in columns throughout, where an outline would be indented."""
    lines = [line for line in text[:_CHARACTERS_TO_JUDGE_BY].splitlines() if line.strip()]
    rows = [set(map(heading_key, re.split("[,;\t]", line))) - {""} for line in lines]
    if any(row.intersection(_AREA) and row.intersection(_TOPIC) for row in rows):
        return True
    if not lines or any(line[0] in " \t-*•#" for line in lines):
        return False
    if any(line[0] in ",;" for line in lines):  # Topics one column to the right of their area.
        return True
    has_a_heading = not rows[0].isdisjoint(_AREA + _TOPIC)
    return has_a_heading or sum(len(row) > 1 for row in rows) > 0.8 * len(rows)


def _table_leaves(data: bytes) -> Iterator[tuple[int, str, str]]:
    table = read_table(data, _AREA + _TOPIC)
    area_column, topic_column = table.column(*_AREA), table.column(*_TOPIC)
    if area_column is None or topic_column is None:
        raise FormatError(
            f"Line {table.header.line} should be a header that names two columns, area and topic. "
            "For an outline instead, indent each topic under its area."
        )
    area = ONLY_AREA
    for row in table.rows:
        if any(row.cells[len(table.header.cells) :]):
            raise FormatError(
                f"Line {row.line} has more columns than the header. "
                "Put quotation marks around a name that holds a comma."
            )
        if row.cells != table.header.cells:
            area = row.cell(area_column) or area  # A merged cell names its area only once.
            if topic := row.cell(topic_column):
                yield row.line, area, topic


def _outline_leaves(text: str) -> Iterator[tuple[int, str, str]]:
    entries = list(_entries(text))
    is_flat = len({depth for _line, depth, _name in entries}) == 1
    above: list[tuple[tuple[int, ...], str]] = []
    for index, (line, depth, name) in enumerate(entries):
        above = [parent for parent in above if parent[0] < depth]
        if len(above) >= MAX_DEPTH:
            raise FormatError(f"Line {line} is more than {MAX_DEPTH} levels deep.")
        if index + 1 < len(entries) and entries[index + 1][1] > depth:
            above.append((depth, name.removesuffix(":")))
        else:
            area = LEVEL_SEPARATOR.join(parent for _depth, parent in above)
            yield line, area or (ONLY_AREA if is_flat else name), name


def _entries(text: str) -> Iterator[tuple[int, tuple[int, ...], str]]:
    """Each line's number, depth and name. Depths are only ever compared with each other."""
    lines = text.splitlines()
    if len(lines) > MAX_ROWS:
        raise too_many_rows()
    for number, line in enumerate(lines, 1):
        parts = _LINE.match(line.expandtabs(4))
        if parts and parts["text"].strip(" -*+=_"):
            if parts["hashes"]:
                depth = (-1, len(parts["hashes"]))
            else:
                numbers = len(re.findall(r"\d+", parts["number"] or ""))
                depth = (len(parts["indent"]), MAX_DEPTH if parts["bullet"] else numbers)
            yield number, depth, parts["text"].strip()
