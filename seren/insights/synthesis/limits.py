"""How large a table may be. A web process may import this, to refuse an upload at once."""

from seren.core.errors import Refusal

MIN_ROWS = 30
MAX_ROWS = 20_000
"""Of the real table, and of the synthetic one."""
MAX_COLUMNS = 100
MAX_WIDTH = 1000
"""Categories, options and modes of numbers, over all columns."""


def check_size(header: list[str], rows: list[list[str]], count: int) -> None:
    if not MIN_ROWS <= len(rows) <= MAX_ROWS:
        raise Refusal(
            "table_rows",
            f"The table has {len(rows):,} rows. It needs {MIN_ROWS} to {MAX_ROWS:,}, one a person.",
        )
    if len(header) > MAX_COLUMNS:
        raise Refusal(
            "table_columns", f"The table has {len(header):,} columns. Keep at most {MAX_COLUMNS}."
        )
    if not 1 <= count <= MAX_ROWS:
        raise Refusal("synthetic_rows", f"Ask for 1 to {MAX_ROWS:,} synthetic rows.")


def check_width(width: int) -> None:
    if width > MAX_WIDTH:
        raise Refusal(
            "table_width",
            f"The columns hold {width:,} different answers between them, and the limit is "
            f"{MAX_WIDTH:,}. Delete the columns with the most.",
        )
