"""A table of people who do not exist, shaped like a real one. It is not differentially private."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from threadpoolctl import threadpool_limits

from seren.core.errors import Refusal
from seren.insights.synthesis.copula import fit_copula
from seren.insights.synthesis.ctgan import fit_ctgan
from seren.insights.synthesis.drawing import draw_rows, rare_rows
from seren.insights.synthesis.frequencies import Frequencies
from seren.insights.synthesis.inference import LeftOut, infer_column
from seren.insights.synthesis.limits import check_size, check_width
from seren.insights.synthesis.metrics import Codes, table_codes
from seren.insights.synthesis.schema import Schema

Method = Literal["ctgan", "copula"]

# Each method, and into how many modes it splits a number.
_METHODS = {"ctgan": (fit_ctgan, 10), "copula": (fit_copula, 1)}


@dataclass(frozen=True)
class Synthetic:
    header: list[str]
    """The columns that were kept, in their order."""
    rows: list[list[str]]
    copies_dropped: int
    """How many rows were drawn again, because they equalled a rare real row."""
    left_out: list[LeftOut]
    codes: tuple[Codes, Codes]
    """The real and the synthetic rows, for `metrics.compare`. The first are personal data."""


@threadpool_limits.wrap(limits=1)
def synthesize(
    header: list[str],
    rows: list[list[str]],
    method: Method,
    count: int,
    seed: int,
    progress: Callable[[float], None] | None = None,
) -> Synthetic:
    """Each row is one person. `progress` hears the share done. A `Refusal` says what is wrong."""
    check_size(header, rows, count)
    fit, most_modes = _METHODS[method]
    tell = progress or (lambda _done: None)
    schema, real, left_out = _read(header, rows, most_modes, lambda done: tell(0.1 * done))
    check_width(schema.width)
    encoded = schema.encode(real)
    model = fit(schema, encoded, seed, lambda done: tell(0.1 + 0.8 * done))
    shares = Frequencies.count(schema, encoded).shares
    drawn, dropped = draw_rows(schema, model, shares, rare_rows(schema, real), count)
    codes = table_codes(schema, real, drawn)
    tell(1)
    return Synthetic(schema.header, list(map(list, drawn)), dropped, left_out, codes)


def _read(
    header: list[str], rows: list[list[str]], most_modes: int, progress: Callable[[float], None]
) -> tuple[Schema, list[tuple[str, ...]], list[LeftOut]]:
    """The schema of the columns that may be imitated, their cells, and the other columns."""
    columns, kept, left_out = [], [], []
    for position, name in enumerate(header):
        progress(position / len(header))
        cells = [row[position].strip() if position < len(row) else "" for row in rows]
        column = infer_column(name, cells, most_modes)
        if isinstance(column, LeftOut):
            left_out.append(column)
        else:
            columns.append(column)
            kept.append(cells)
    if not columns:
        reasons = " ".join(f"{column.name}: {column.reason}" for column in left_out[:5])
        raise Refusal("no_columns", f"No column can be imitated safely. {reasons}")
    return Schema(columns), list(zip(*kept, strict=True)), left_out
