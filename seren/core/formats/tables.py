"""The one reader of tables: CSV, TSV and XLSX, as people and ticketing systems save them."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from seren.core.formats.files import (
    UPLOAD,
    FormatError,
    Limits,
    check_size,
    decode,
    too_many_cells,
    too_many_rows,
)
from seren.core.formats.workbooks import is_workbook, read_sheets

_SEPARATORS = ",;\t"
_ROWS_TO_JUDGE_BY = 50
_MOST_BLANK_ROWS = 1_000_000


class Row(NamedTuple):
    line: int
    """Where the row starts in the file, from 1."""
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    header: Row
    rows: list[Row]
    """Those under the header, less the blank ones. Cells are stripped of outer spaces."""

    def column(self, *headings: str) -> int | None:
        """The column under the first of these headings that the table has."""
        present = [heading_key(cell) for cell in self.header.cells]
        return next((present.index(k) for k in map(heading_key, headings) if k in present), None)


def heading_key(heading: str) -> str:
    """Equal for "E-mail", " EMAIL " and "e_mail"."""
    return re.sub(r"[\W_]", "", heading.casefold())


def read_table(data: bytes, headings: Collection[str] = ()) -> Table:
    """Read a table. `headings` are those that the caller knows; they help to find the header."""
    header, *rows = stream_table(data, headings, UPLOAD)
    return Table(header, rows)


def stream_table(data: bytes, headings: Collection[str], limits: Limits) -> Iterator[Row]:
    """The header and then each row, for a table that may be too large to hold as cells.

    Of the separators, or of a workbook's sheets, the one that looks most like a table is used.
    """
    known = set(map(heading_key, headings))
    candidates = []
    errors = []
    for rows in _readings(data, limits):
        try:
            if top := list(islice(rows, _ROWS_TO_JUDGE_BY)):
                start = _header_index(top, known)
                candidates.append((_likeness(top, top[start], known), chain(top[start:], rows)))
        except FormatError as error:
            errors.append(error)
    if errors and not any(likeness[0] for likeness, _rows in candidates):
        raise errors[0]
    if not candidates:
        raise FormatError("The file is empty.")
    best = max(candidates, key=lambda pair: pair[0])[1]
    yield from islice(best, limits.rows + 1)
    if next(best, None):
        raise too_many_rows(limits)


def _readings(data: bytes, limits: Limits) -> Iterator[Iterator[Row]]:
    check_size(data, limits)
    if is_workbook(data):
        if len(data) > UPLOAD.size:
            raise FormatError(f"The workbook is over {UPLOAD.size // 2**20} MB. Save it as CSV.")
        return (_filled(enumerate(sheet, 1)) for sheet in read_sheets(data))
    text = decode(data, limits)
    # Blank rows count here, generously, so that millions of them are not parsed one by one.
    if max(text.count("\n"), text.count("\r")) > limits.rows + _MOST_BLANK_ROWS:
        raise too_many_rows(limits)
    if max(map(text.count, _SEPARATORS)) > limits.cells:
        raise too_many_cells(limits)
    # Every reading shares these bytes, where a StringIO would take four for each character.
    utf8 = text.encode()
    return (_filled(_split(utf8, separator)) for separator in _SEPARATORS)


def _split(utf8: bytes, separator: str) -> Iterator[tuple[int, list[str]]]:
    # A quote that is never closed swallows the rest of the file, and so this last line too.
    lines = chain(io.TextIOWrapper(io.BytesIO(utf8), "utf-8"), ["\0"])
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells == ["\0"] and reader.line_num == line:
                return
            if cells and cells[-1].endswith("\0"):
                break
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        pass
    raise FormatError(f"Line {line} opens a quotation mark that is never closed, or is too long.")


def _filled(rows: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    for line, cells in rows:
        stripped = list(map(str.strip, cells))
        if any(stripped):
            yield Row(line, stripped)


def _known_headings(row: Row, known: set[str]) -> int:
    return len(known.intersection(map(heading_key, row.cells)))


def _header_index(top: list[Row], known: set[str]) -> int:
    """The first row with the most known headings, or else the first that is not a title."""
    counts = [_known_headings(row, known) for row in top]
    if any(counts):
        return counts.index(max(counts))
    widths = [sum(map(bool, row.cells)) for row in top]
    return next(index for index, width in enumerate(widths) if 2 * width > max(widths))


def _likeness(top: list[Row], header: Row, known: set[str]) -> tuple[int, float, int]:
    """Titles count too: split at its decimal commas, a table's true header looks like one."""
    headings, width = _known_headings(header, known), len(header.cells)
    even = sum(len(row.cells) == width for row in top) / len(top)
    return headings, even if headings or width > 1 else 0, width
