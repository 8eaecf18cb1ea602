"""Whether a table's first row names its columns, or is its first person.

Headings are kept and shared, so a person's answers must not be taken for them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from privacy.audit.columns import DATE, MISSING
from seren.core.formats.files import FormatError
from seren.core.formats.tables import Row

_ADDRESS = re.compile(r"[^@\s]+@[^@\s.]+\.[^@\s]+")
_YEAR = re.compile(r"(19|20)\d\d")
_NUMBER = re.compile(r"[-+$€£ ]*[.,]?\d[\d.,]*[$€£% ]*")
_DIGITS = re.compile(r"\d+")
_COUNTER = re.compile(r"(?P<stem>\D*)(?P<number>\d{1,9})|[a-z]")
_ENOUGH_TO_KNOW_THE_ANSWERS = 20


def check_header(header: Row, rows: Sequence[Sequence[str]]) -> None:
    """The columns vote, since one person may well have typed "company" as their company."""
    if any(map(_ADDRESS.fullmatch, header.cells)):
        raise FormatError(f"Line {header.line} is a person. Put the column names above it.")
    if header.line > 1 and all(map(_NUMBER.fullmatch, filter(None, header.cells))):
        raise FormatError(
            f"Line {header.line} is the first full row, but holds only numbers. "
            "Start the file with a name for every column."
        )
    counting = _counting(header.cells)
    like_values, like_names = [], 0
    for number, (heading, *cells) in enumerate(zip(header.cells, *rows, strict=True), 1):
        heading = heading.casefold()
        values = Counter(cell for cell in map(str.casefold, cells) if cell not in MISSING)
        if not values or heading in MISSING or heading in counting:
            continue
        if _is_like(heading, values):
            like_values.append(number)
        else:
            like_names += _stands_out(heading, values)
    if len(like_values) > like_names:
        # The message is stored, so it does not quote the cell.
        raise FormatError(
            f"Line {header.line} seems to be a person, not the column names: its cell in column "
            f"{like_values[0]} is like the values under it. Put a row of names above it or, if "
            "it does hold the names, reword that one."
        )


def _counting(headings: list[str]) -> list[str]:
    """Headings that count up in even steps, such as 1, 2, 3 or Q1, Q2, Q3 or A, B, C."""
    series: dict[str | None, list[tuple[int, str]]] = defaultdict(list)
    for heading in map(str.casefold, headings):
        if match := _COUNTER.fullmatch(heading):
            place = int(match["number"]) if match["number"] else ord(heading)
            series[match["stem"]].append((place, heading))
    counting = []
    for members in series.values():
        steps = {after - before for (before, _), (after, _) in pairwise(members)}
        if len(members) > 2 and len(steps) == 1 and min(steps) > 0:
            counting += [heading for _, heading in members]
    return counting


def _is_like(heading: str, values: Counter[str]) -> bool:
    if not (shape := _shape(heading)):
        # A tick box's column holds nothing but its own heading.
        return heading in values and len(values) > 1
    alike = sum(count for value, count in values.items() if _shape(value) == shape)
    return 2 * alike > values.total()


def _stands_out(heading: str, values: Counter[str]) -> bool:
    """Words above numbers or dates, or above answers that were each given more than once."""
    is_closed = values.total() >= _ENOUGH_TO_KNOW_THE_ANSWERS and min(values.values()) > 1
    is_new = heading not in values and any(map(str.isalpha, heading))
    return is_new and (is_closed or all(map(_shape, values)))


def _shape(text: str) -> str:
    """Equal for two years, numbers, dates, or codes such as T-17. Empty for words."""
    for name, pattern in (("year", _YEAR), ("date", DATE), ("number", _NUMBER)):
        if pattern.fullmatch(text):
            return name
    return _DIGITS.sub("0", text) if _DIGITS.search(text) else ""
