"""One audit, from cells to findings."""

from collections.abc import Sequence
from operator import itemgetter

from privacy.audit.columns import Column, encode
from privacy.audit.findings import Audit, Progress
from privacy.audit.lattice import search
from privacy.audit.pairs import between_pairs
from privacy.audit.partitions import MOST_ROWS, whole
from privacy.audit.reconstruction import describe_columns
from seren.core.formats.files import FormatError

LONGEST_LEFT = {24: 3, 64: 2, 300: 1}
"""Up to this many columns, a left-hand side has up to that many: about 2,000 sets to search."""
MOST_COLUMNS = max(LONGEST_LEFT)


def audit(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    progress: Progress = lambda _done: None,
) -> Audit:
    """Audit a table whose rows are as long as its header. `progress` hears shares from 0 to 1.

    Raises FormatError if the table is empty or past the limits. The same table always gives the
    same audit.
    """
    if not (header and rows):
        raise FormatError("The table has no rows under its header.")
    if len(header) > MOST_COLUMNS or len(rows) > MOST_ROWS:
        raise FormatError(
            f"The table has {len(header):,} columns and {len(rows):,} rows. "
            f"An audit takes up to {MOST_COLUMNS} columns and {MOST_ROWS:,} rows."
        )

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


def _distinct_names(header: Sequence[str]) -> list[str]:
    names: list[str] = []
    for number, heading in enumerate(header, 1):
        name = heading or f"Column {number}"
        while name in names:
            name = f"{name} (column {number})"
        names.append(name)
    return names


def _unique_rows(columns: Sequence[Column]) -> int:
    partition = whole(len(columns[0].codes))
    for column in columns:
        partition = partition.split(column)
    return len(columns[0].codes) - len(partition.rows)
