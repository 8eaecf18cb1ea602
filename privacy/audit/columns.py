"""A table's cells as ranks. Everything after this module works on integers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

MISSING = frozenset({"", "?", "na", "n/a", "nan", "null", "#n/a", "#div/0!", "#ref!", "#value!"})
_GUESSED_NUMBERS = range(10)
_GUESSED_WORDS = ("yes", "no", "true", "false", "m", "f", "male", "female", "other")
BLIND_GUESSES = len(_GUESSED_NUMBERS) + len(_GUESSED_WORDS) + 1
"""What a party that knows no domain can try: those, and a missing value."""

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAY_OR_MONTH = rf"(\d\d?|{'|'.join(_MONTHS)})[a-z]*[-./, ]+"
DATE = re.compile(rf"{_DAY_OR_MONTH}{_DAY_OR_MONTH}(\d{{4}}|\d\d)\b(.*)")
_LETTER_BUT_E = re.compile(r"[^\W\de]")
_UNITS = str.maketrans("", "", "$€£% ")


def _spelling(point: str, thousands: str) -> re.Pattern[str]:
    # Longer runs of digits are identifiers, which a float would confuse with their neighbours.
    whole = rf"(?:\d{{0,15}}|[1-9]\d{{0,2}}(?:[{thousands}]\d{{3}}){{1,4}})"
    return re.compile(rf"[-+]?(?=[{point}]?\d){whole}(?:[{point}]\d*)?(?:e[-+]?\d\d?)?")


_SPELLINGS = (
    (_spelling(".", ","), str.maketrans("", "", ",")),
    (_spelling(",", "."), str.maketrans(",", ".", ".")),
)


@dataclass(frozen=True, eq=False)
class Column:
    codes: Ints
    """Each row's rank in the domain. A missing value is a value, and ranks first."""
    size: int
    numbers: Floats | None
    """The value of each rank, NaN if missing. None for a column of text."""
    guessable: Ints
    """The ranks that are among the blind guesses."""

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=self.size)

    @cached_property
    def commonest(self) -> int:
        return int(self.counts.argmax())

    @cached_property
    def uncommon(self) -> tuple[Ints, Ints]:
        """The rows without the commonest value, and their ranks."""
        rows = np.flatnonzero(self.codes != self.commonest)
        return rows, self.codes[rows]

    @cached_property
    def span(self) -> float:
        """From the least number to the greatest; 0 for text."""
        return 0 if self.numbers is None else float(self.numbers[-1] - np.nanmin(self.numbers))


def encode(cells: Sequence[str]) -> Column:
    first_rows: dict[str, int] = {}
    firsts = np.fromiter(map(first_rows.setdefault, cells, range(len(cells))), np.int64, len(cells))
    texts = [normalize("NFKC", text).casefold().strip() for text in first_rows]
    present = np.array([text not in MISSING for text in texts])
    values = [text for text, is_present in zip(texts, present.tolist(), strict=True) if is_present]
    gap = int(not present.all())
    if (parsed := _as_numbers(values)) is None:
        domain = _in_order(set(values))
        rank_of = {text: rank for rank, text in enumerate(domain)}
        ranks, numbers = np.array([rank_of[text] for text in values], np.int64), None
        guessable = np.array([text in _GUESSED_WORDS for text in domain], bool)
    else:
        distinct, ranks = np.unique(parsed, return_inverse=True)
        numbers = np.concatenate([[np.nan] * gap, distinct])
        guessable = np.isin(distinct, _GUESSED_NUMBERS)
    codes = np.zeros(len(cells), np.int64)
    codes[np.fromiter(first_rows.values(), np.int64)[present]] = ranks + gap
    guessable = np.concatenate([np.ones(gap, bool), guessable])
    return Column(codes[firsts], len(guessable), numbers, np.flatnonzero(guessable))


def _as_numbers(values: list[str]) -> Floats | None:
    """The numbers, if all the values are numbers in one spelling: 1,234.5 or else 1.234,5."""
    if not values or _LETTER_BUT_E.search(values[0]):
        return None
    # Translated as one string, which is many times quicker than cell by cell.
    bare = "\0".join(values).translate(_UNITS)
    cells = bare.split("\0")
    for spelling, to_plain in _SPELLINGS:
        if len(cells) == len(values) and all(map(spelling.fullmatch, cells)):
            return np.array(bare.translate(to_plain).split("\0"), np.float64)
    return None


def _in_order(values: set[str]) -> list[str]:
    """By the alphabet, which suits ISO dates too. Other dates are day first, if they can be."""
    if not all(map(DATE.fullmatch, values)):
        return sorted(values)
    parts = {text: DATE.split(text)[1:5] for text in values}
    month_first = any(one in _MONTHS or _day_or_month(two) > 12 for one, two, *_ in parts.values())

    def when(text: str) -> tuple[int, int, int, str, str]:
        one, two, year, time = parts[text]
        month, day = (one, two) if month_first else (two, one)
        return int(year), _day_or_month(month), _day_or_month(day), time, text

    return sorted(values, key=when)


def _day_or_month(part: str) -> int:
    return _MONTHS.index(part) + 1 if part in _MONTHS else int(part)
