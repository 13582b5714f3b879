"""Reading xlsx, xls and ods, in a process of limited memory.

A few hundred bytes can describe a sheet of billions of cells, and the library would try to hold them all.
"""

import io
import subprocess
import sys
import zipfile
from functools import partial
from pathlib import Path

from django.utils.translation import gettext as _
from pydantic_core import from_json

from leagues import limits
from leagues.files.findings import Findings
from leagues.files.sheets.rows import Row, Sheet
from leagues.files.sheets.workbook_process import UNREADABLE

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
BASE_MEMORY, MEMORY_PER_BYTE = 200 * limits.MB, 12
BASE_SECONDS, SECONDS_PER_MB = 5, 1


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLE))


def unpacked_size(data: bytes) -> int:
    """What the file says that it holds. One that lies meets the limit on memory."""
    try:
        return sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OverflowError):
        return len(data)


def workbook_sheets(data: bytes, most_unpacked: int, findings: Findings) -> list[Sheet]:
    size = unpacked_size(data)
    if size > most_unpacked:
        message = _("Unpacked, the file is larger than the limit of %(most)s MB. Split it, or save it as CSV.")
        raise findings.fatal(message % {"most": most_unpacked // limits.MB})
    allowance = BASE_MEMORY + MEMORY_PER_BYTE * size, BASE_SECONDS + SECONDS_PER_MB * size // limits.MB
    command = [sys.executable, "-m", "leagues.files.sheets.workbook_process", *map(str, allowance)]
    done = subprocess.run(command, input=data, capture_output=True, check=False, cwd=Path(__file__).parents[3])
    if done.returncode == UNREADABLE:
        raise findings.fatal(_("The spreadsheet is damaged, has a password, or is not xlsx, xls or ods."))
    if done.returncode:
        raise findings.fatal(
            _("A sheet is too large to read. Delete any cells far from the results, or save them as CSV.")
        )
    sheets: dict[str, list[bytes]] = {}
    for line in done.stdout.splitlines():
        if line.startswith(b'"'):
            rows = sheets[from_json(line)] = []
        else:
            rows.append(line)
    return [Sheet(partial(map, numbered, rows), len(rows), name) for name, rows in sheets.items() if rows]


def numbered(line: bytes) -> Row:
    number, cells = from_json(line)
    return number, cells
