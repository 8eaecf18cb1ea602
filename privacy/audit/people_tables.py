"""A file with one person a row, read column by column."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from privacy.audit.findings import Progress
from privacy.audit.headings import check_header
from seren.core.formats.files import FormatError, Limits, too_many_cells
from seren.core.formats.tables import Row, stream_table

_CELLS_AT_ONCE = 20_000


@dataclass(frozen=True)
class PackedColumn:
    """Its cells are joined by NUL, which no file holds, to take a fraction of the memory."""

    heading: str
    batches: list[str] = field(default_factory=list)

    def cells(self) -> list[str]:
        return "\0".join(self.batches).split("\0") if self.batches else []


def read_columns(
    content: bytes, limits: Limits, progress: Progress = lambda _done: None
) -> list[PackedColumn]:
    """Less repeats of the header, and columns with neither a heading nor a value."""
    rows = stream_table(content, (), limits)
    header = next(rows)
    columns = [PackedColumn(heading) for heading in header.cells]
    people, lines, cells = _people(header, rows), content.count(b"\n") + 1, 0
    while batch := list(islice(people, 1 + _CELLS_AT_ONCE // len(columns))):
        # Short rows were padded, so the file's separators did not count all of these.
        if (cells := cells + len(batch) * len(columns)) > limits.cells:
            raise too_many_cells(limits)
        if not columns[0].batches:
            check_header(header, batch)
        for column, values in zip(columns, zip(*batch, strict=True), strict=True):
            column.batches.append("\0".join(values))
        progress(min(cells / len(columns) / lines, 1))
    return [column for column in columns if column.heading or any(column.cells())]


def _people(header: Row, rows: Iterator[Row]) -> Iterator[list[str]]:
    width = len(header.cells)
    for line, cells in rows:
        if any(cells[width:]):
            raise FormatError(
                f"Line {line} has more cells than the header on line {header.line}. "
                "Name every column, and put quotes around text that contains the separator."
            )
        if width == 1 or cells != header.cells:
            yield cells if len(cells) == width else cells[:width] + [""] * (width - len(cells))
