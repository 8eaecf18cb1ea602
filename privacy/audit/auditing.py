"""One audit, from cells to findings."""

from collections.abc import Iterable, Sequence

from privacy.audit.columns import Column, encode
from privacy.audit.findings import Audit, Progress
from privacy.audit.lattice import search
from privacy.audit.pairs import between_pairs
from privacy.audit.partitions import whole
from privacy.audit.people_tables import PackedColumn, read_columns
from privacy.audit.reconstruction import describe_columns
from seren.core.formats.files import FormatError, Limits, too_many_rows

LONGEST_LEFT = {24: 3, 64: 2, 300: 1}
"""Up to this many columns, a left-hand side has up to that many: about 2,000 sets to search."""
MOST_COLUMNS = max(LONGEST_LEFT)
LONGEST_NAME = 200
"""Longer headings are cut, since every dependency repeats them."""
LIMITS = Limits(size=500 * 2**20, rows=2_000_000, cells=50_000_000)
"""A partition has room for 2 ** 21 - 1 rows."""


def audit(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    progress: Progress = lambda _done: None,
) -> Audit:
    """Audit a table whose rows are as long as its header. `progress` hears shares from 0 to 1.

    Raises FormatError if the table is empty or past the limits. The same table always gives the
    same audit.
    """
    return _audit(header, ([row[at] for row in rows] for at in range(len(header))), progress)


def audit_file(content: bytes, progress: Progress = lambda _done: None) -> Audit:
    """Audit CSV, TSV or XLSX."""
    packed = read_columns(content, LIMITS, _stage(progress, 0, 0.15))
    header = [column.heading for column in packed]
    return _audit(header, map(PackedColumn.cells, packed), _stage(progress, 0.15, 1))


def _audit(header: Sequence[str], by_column: Iterable[list[str]], progress: Progress) -> Audit:
    if len(header) > MOST_COLUMNS:
        raise FormatError(f"The table has {len(header):,} columns. Keep at most {MOST_COLUMNS}.")
    names, columns = _distinct_names(header), list[Column]()
    for cells in by_column:
        if not cells:
            raise FormatError("The table has no rows under its header.")
        if len(cells) > LIMITS.rows:
            raise too_many_rows(LIMITS)
        progress(0.3 * len(columns) / len(names))
        columns.append(encode(cells))
    longest = next(left for width, left in LONGEST_LEFT.items() if len(names) <= width)
    found = search(columns, longest, _stage(progress, 0.3, 0.75))
    dependencies = [*found.dependencies, *between_pairs(columns, _stage(progress, 0.75, 0.9))]
    return Audit(
        names=names,
        rows=len(columns[0].codes),
        unique_rows=_unique_rows(columns),
        longest_left=longest,
        columns=list(describe_columns(names, columns, dependencies, _stage(progress, 0.9, 1))),
        dependencies=dependencies,
        keys=found.keys,
        identifiers=found.identifiers,
    )


def _stage(progress: Progress, start: float, end: float) -> Progress:
    return lambda done: progress(start + done * (end - start))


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
