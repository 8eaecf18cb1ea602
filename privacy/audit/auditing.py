"""One audit, from cells to findings."""

import re
from collections.abc import Sequence
from operator import itemgetter

from privacy.audit.columns import Column, encode
from privacy.audit.findings import Audit, Progress
from privacy.audit.lattice import search
from privacy.audit.pairs import between_pairs
from privacy.audit.partitions import MOST_ROWS, whole
from privacy.audit.reconstruction import describe_columns
from seren.core.formats.files import FormatError
from seren.core.formats.tables import read_table

LONGEST_LEFT = {24: 3, 64: 2, 300: 1}
"""Up to this many columns, a left-hand side has up to that many: about 2,000 sets to search."""
MOST_COLUMNS = max(LONGEST_LEFT)
LONGEST_NAME = 200
"""Longer headings are cut, since every dependency repeats them."""

_ADDRESS = re.compile(r"[^@\s]+@[^@\s.]+\.[^@\s]+")


def audit(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    progress: Progress = lambda _done: None,
) -> Audit:
    """Audit a table whose rows are as long as its header. `progress` hears shares from 0 to 1.

    Raises FormatError if the table is empty or past the limits. The same table always gives the
    same audit.
    """
    _check_extent(len(header), len(rows))

    def stage(start: float, end: float) -> Progress:
        return lambda done: progress(start + done * (end - start))

    names, columns = _distinct_names(header), []
    for at in range(len(names)):
        stage(0, 0.2)(at / len(names))
        columns.append(encode(list(map(itemgetter(at), rows))))
    longest = next(left for width, left in LONGEST_LEFT.items() if len(names) <= width)
    found = search(columns, longest, stage(0.2, 0.75))
    dependencies = [*found.dependencies, *between_pairs(columns, stage(0.75, 0.9))]
    return Audit(
        names=names,
        rows=len(rows),
        unique_rows=_unique_rows(columns),
        longest_left=longest,
        columns=list(describe_columns(names, columns, dependencies, stage(0.9, 1))),
        dependencies=dependencies,
        keys=found.keys,
        identifiers=found.identifiers,
    )


def audit_file(content: bytes, progress: Progress = lambda _done: None) -> Audit:
    """Audit CSV, TSV or XLSX. A column with neither a heading nor a value is not one."""
    table = read_table(content)
    width = len(table.header.cells)
    if any(map(_ADDRESS.fullmatch, table.header.cells)):  # It would be kept, as a column's name.
        raise FormatError(f"Line {table.header.line} is a person. Put the column names above it.")
    for line, cells in table.rows:
        if any(cells[width:]):
            raise FormatError(
                f"Line {line} has more cells than the header on line {table.header.line}. "
                "Name every column, and put quotes around text that contains the separator."
            )
    lines = [table.header, *table.rows]
    used = {at for at, name in enumerate(table.header.cells) if name}
    if len(used) < width:
        used.update(at for row in table.rows for at, cell in enumerate(row.cells) if cell)
    _check_extent(len(used), len(table.rows))
    kept = sorted(used)
    header, *rows = (
        row.cells if len(row.cells) == len(kept) == width else [row.cell(at) for at in kept]
        for row in lines
    )
    return audit(header, rows, progress)


def _check_extent(columns: int, rows: int) -> None:
    if not (columns and rows):
        raise FormatError("The table has no rows under its header.")
    if columns > MOST_COLUMNS or rows > MOST_ROWS:
        raise FormatError(
            f"The table has {columns:,} columns and {rows:,} rows. "
            f"An audit takes up to {MOST_COLUMNS} columns and {MOST_ROWS:,} rows."
        )


def _distinct_names(header: Sequence[str]) -> list[str]:
    names: list[str] = []
    for number, heading in enumerate(header, 1):
        name = heading[:LONGEST_NAME] or f"Column {number}"
        while name in names:
            name = f"{name} (column {number})"
        names.append(name)
    return names


def _unique_rows(columns: Sequence[Column]) -> int:
    partition = whole(len(columns[0].codes))
    for column in columns:
        partition = partition.split(column)
    return len(columns[0].codes) - len(partition.rows)
