"""What every uploaded file goes through: the limits, and turning its bytes into text."""

from math import inf
from typing import NamedTuple

from charset_normalizer import from_bytes

MAX_BYTES = 20 * 1024 * 1024
MAX_ROWS = 100_000

# Left to choose among every code page, the detector misreads a short list of accented names.
_ENCODINGS = ["utf_8", "cp1252", "utf_16"]


class Limits(NamedTuple):
    size: int
    """In bytes."""
    rows: int
    cells: int


UPLOAD = Limits(MAX_BYTES, MAX_ROWS, cells=4_000_000)


class FormatError(ValueError):
    """A file cannot be read. The message is for the person who brought it."""


def check_size(data: bytes, limits: Limits = UPLOAD) -> None:
    if len(data) > limits.size:
        raise FormatError(f"The file is larger than {limits.size // 2**20} MB.")


def too_many_rows(limits: Limits = UPLOAD) -> FormatError:
    return FormatError(f"The file has more than {limits.rows:,} rows.")


def too_many_cells(limits: Limits) -> FormatError:
    return FormatError(f"The file has more than {limits.cells:,} cells. Delete some columns.")


def decode(data: bytes, limits: Limits = UPLOAD) -> str:
    check_size(data, limits)
    # The first encoding that fits wins: the detector's own score turns down some valid UTF-8.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False, threshold=inf)
    match = min(matches, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if match is None or "\0" in str(match):
        raise FormatError("The file is not text that Seren can read. Save it as CSV UTF-8 or XLSX.")
    return str(match)
