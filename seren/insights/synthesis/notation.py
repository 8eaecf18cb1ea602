"""How a column spells its numbers or dates. Dates count as days."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from itertools import product

_UNITS = "$€£% "
_MOST_DECIMALS = 6
# A leading zero or plus sign marks a code or a telephone number, which is no quantity.
_NUMBER = re.compile(r"-?((0|[1-9]\d{0,14}|[1-9]\d{0,2}(,\d{3}){1,4})(\.\d{1,30})?|\.\d{1,30})")
_SWAP_MARKS = str.maketrans(".,", ",.")
_TIME_OF_DAY = re.compile(r"[T ]\d\d?:\d\d.*")
_DATE_PATTERNS = [
    "%Y %m %d",
    *map(" ".join, product(("%d %m", "%m %d", "%d %b", "%d %B", "%b %d", "%B %d"), ("%Y", "%y"))),
]
_CELLS_TO_JUDGE_BY = 200


@dataclass(frozen=True)
class Decimals:
    places: int = 0
    decimal_comma: bool = False
    template: str = "{}"
    """Where the number stands beside its unit."""

    def read(self, cell: str) -> float | None:
        digits = cell.strip(_UNITS)
        digits = digits.translate(_SWAP_MARKS) if self.decimal_comma else digits
        return float(digits.replace(",", "")) if _NUMBER.fullmatch(digits) else None

    def write(self, value: float) -> str:
        return self.template.format(f"{value:z.{self.places}f}")


@dataclass(frozen=True)
class Dates:
    pattern: str = _DATE_PATTERNS[0]

    def read(self, cell: str) -> float | None:
        """The time of day is dropped: that of a response would point at its author."""
        with suppress(ValueError):
            parts = re.findall(r"\w+", _TIME_OF_DAY.sub("", cell))
            return datetime.strptime(" ".join(parts), self.pattern).toordinal()
        return None

    def write(self, value: float) -> str:
        return date.fromordinal(round(value)).isoformat()


Notation = Decimals | Dates


def as_written(notation: Notation) -> Notation:
    """What reads this notation's output, which always has decimal points and ISO dates."""
    return replace(notation, decimal_comma=False) if isinstance(notation, Decimals) else Dates()


def likely_notations(cells: list[str]) -> list[Notation]:
    """Those that read the most cells, if that is over half. Several mean ambiguous dates."""
    if number := _best([Decimals(), Decimals(decimal_comma=True)], Counter(cells)):
        return [_with_precision(number[0], cells)]
    # Reading dates is slow, so a sample rules out most patterns, and most columns.
    sample = Counter(cells[:: 1 + len(cells) // _CELLS_TO_JUDGE_BY])
    dates = _best(_best(list(map(Dates, _DATE_PATTERNS)), sample), Counter(cells))
    return list({tuple(map(notation.read, set(cells))): notation for notation in dates}.values())


def _best(notations: list[Notation], cells: Counter[str]) -> list[Notation]:
    read = {
        notation: sum(count for cell, count in cells.items() if notation.read(cell) is not None)
        for notation in notations
    }
    return [n for n in notations if read[n] == max(read.values()) > cells.total() / 2]


def _with_precision(notation: Notation, cells: list[str]) -> Decimals:
    values = {cell: value for cell in cells if (value := notation.read(cell)) is not None}
    places = next(
        (n for n in range(_MOST_DECIMALS) if all(round(v, n) == v for v in values.values())),
        _MOST_DECIMALS,
    )
    templates = Counter(cell.replace(cell.strip(_UNITS), "{}") for cell in values)
    return Decimals(places, notation != Decimals(), templates.most_common(1)[0][0])
