"""The cells of an XLSX file. A small one can unpack to gigabytes, so it is measured first."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from seren.core.formats.files import FormatError, check_size

MAX_UNPACKED_BYTES = 200 * 1024 * 1024
MAX_CELLS = 10_000_000
MAX_PARTS = 1000

_FILLED_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]*(?<!/)>""")
_UNREADABLE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def read_sheets(data: bytes) -> Iterator[list[list[str]]]:
    """The rows of each visible sheet, from its row 1."""
    check_size(data)
    try:
        workbook = CalamineWorkbook.from_filelike(_repacked(data))
        for sheet in workbook.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
                rows = cells.to_python(skip_empty_area=False)
                yield [[_text(cell) for cell in row] for row in rows]
    except _UNREADABLE as error:
        raise FormatError("The file is damaged, or not a spreadsheet. Save it as XLSX.") from error


def _repacked(data: bytes) -> io.BytesIO:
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
    copy.seek(0)
    return copy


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


def _text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
