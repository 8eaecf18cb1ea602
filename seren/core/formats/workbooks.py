"""The cells of an XLSX file. A small one can unpack to gigabytes, so it is measured first."""

import io
import json
import re
import subprocess
import sys
import zipfile
import zlib

from seren.core.formats import workbook_cells
from seren.core.formats.files import FormatError, check_size

MAX_UNPACKED_BYTES = 200 * 1024 * 1024
MAX_CELLS = 10_000_000
MAX_PARTS = 1000

_FILLED_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]*(?<!/)>""")
_UNREADABLE = (
    subprocess.CalledProcessError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
)


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def read_sheets(data: bytes) -> list[list[list[str]]]:
    """The rows of each visible sheet, from its row 1."""
    check_size(data)
    try:
        # -P keeps the program's own folder off its import path.
        command = [sys.executable, "-P", workbook_cells.__file__]
        read = subprocess.run(command, input=_repacked(data), capture_output=True, check=True)
    except _UNREADABLE as error:
        raise FormatError(
            "The file is damaged, too large once unpacked, or not a spreadsheet. Save it as CSV."
        ) from error
    return json.loads(read.stdout)


def _repacked(data: bytes) -> bytes:
    """zipfile stops at the size that a part declares, so a copy cannot hold more than it says."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(copy, "w") as target:
        parts = source.infolist()
        if len(parts) > MAX_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise FormatError("The spreadsheet is too large once unpacked. Save it as CSV.")
        if not any(part.filename.startswith("xl/workbook.xml") for part in parts):
            raise zipfile.BadZipFile
        for part in parts:
            with source.open(part) as stream:
                content = stream.read(part.file_size)
            _check_extent(content)
            target.writestr(part.filename, content)
    return copy.getvalue()


def _check_extent(xml: bytes) -> None:
    """calamine allocates the whole rectangle out to the farthest cell, however empty it is."""
    columns, height = set(), 0
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell[1].upper())
        height = max(height, int(cell[2]))
    if height * max(map(_column_number, columns), default=0) > MAX_CELLS:
        raise FormatError(f"A sheet spans more than {MAX_CELLS:,} cells. Delete the stray ones.")


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
