"""A program that copies the sheets of the workbook on standard input to JSON Lines, a file each.

The parser builds a sheet whole, and panics or aborts where it cannot. So it runs apart, with bounded memory and time.
"""

import io
import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

DAMAGED, TOO_LARGE = 3, 4


def _plain(cell: Any) -> Any:
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53 else cell


def _copy_sheets(content: bytes, folder: Path, room: int) -> None:
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for position, about in enumerate(book.sheets_metadata):
        sheet = book.get_sheet_by_name(about.name)
        with (folder / f"{position:06}").open("w") as copy:
            print(json.dumps([about.name, "Hidden" in str(about.visible)]), file=copy)
            for number, cells in enumerate(sheet.iter_rows() if sheet.start else (), start=1):
                if any(str(cell).strip() for cell in cells):
                    row = [None if cell == "" else _plain(cell) for cell in cells]
                    if (room := room - copy.write(json.dumps([number, row], default=str) + "\n")) < 0:
                        raise MemoryError


if __name__ == "__main__":
    workbook = sys.stdin.buffer.read()
    with suppress(ImportError, ValueError):  # Windows has no such limits
        from resource import RLIMIT_AS, RLIMIT_CORE, RLIMIT_CPU, setrlimit

        seconds, memory = 20 + len(workbook) // 200_000, 700 * 10**6 + 40 * len(workbook)
        for kind, limit in ((RLIMIT_CORE, 0), (RLIMIT_CPU, seconds), (RLIMIT_AS, memory)):
            setrlimit(kind, (limit, limit))
    try:
        _copy_sheets(workbook, Path(sys.argv[1]), int(sys.argv[2]))
    except BaseException as error:  # a panic in Rust is no Exception
        print(ascii(str(error)[:200]))
        is_too_large = isinstance(error, MemoryError) or "limit exceeded" in str(error)
        sys.exit(TOO_LARGE if is_too_large else DAMAGED)
