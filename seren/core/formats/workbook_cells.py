"""A program: a workbook comes in, and the text of its visible sheets goes out as JSON.

calamine aborts its process when memory runs out, and a workbook has many ways to ask for too much,
such as one long text shown in every cell. So it gets a process of its own, with a cap.
"""

import io
import json
import resource
import sys

from python_calamine import CalamineWorkbook, SheetVisibleEnum

MAX_MEMORY_BYTES = 512 * 1024 * 1024


def _sheets(data: bytes) -> list[list[list[str]]]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    visible = (
        workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
        for sheet in workbook.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible
    )
    return [
        [list(map(_text, row)) for row in cells.to_python(skip_empty_area=False)]
        for cells in visible
    ]


def _text(cell: object) -> str:
    text = str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
    return text.replace("\0", "")  # PostgreSQL cannot store it.


if __name__ == "__main__":
    if sys.platform == "linux":  # macOS refuses so low a cap.
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sys.stdout.write(json.dumps(_sheets(sys.stdin.buffer.read())))
