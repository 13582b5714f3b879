"""A file's bytes, of text or a workbook, as numbered rows of text."""

import csv
import io
import re
import subprocess
import sys
import zipfile
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from chardet import detect
from django.utils.translation import gettext as _
from pydantic_core import from_json

from leagues import limits
from leagues.files.findings import Findings
from leagues.files.sheets.source import Source, chunks, opened, whole
from leagues.files.sheets.workbook_process import UNREADABLE

Row: TypeAlias = tuple[int, list[str]]  # With its line number.

SEPARATORS = ",;\t|"
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16")
LONGEST_LINE = 100_000
TOP_ROWS = 100
MOST_BROKEN_LINES = 50
# Pasted cells are not quoted, so a nickname such as "Big" Jim keeps its marks.
NICKNAME = re.compile(r'(^|\t)"[^"\t]+" +[^\s"]')
ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
BASE_MEMORY, MEMORY_PER_BYTE = 200 * limits.MB, 12
BASE_SECONDS, SECONDS_PER_MB = 5, 1


@dataclass
class Sheet:
    rows: Callable[[], Iterator[Row]]  # From the top at each call, so that a large file is never held as rows.
    lines: int
    name: str = ""
    separator: str = ""  # None in a workbook.
    left_out: Container[int] = ()

    def top(self, after: int = 0) -> list[Row]:
        filled = ((line, row) for line, row in self.rows() if line > after and "".join(row).strip())
        return list(islice(filled, TOP_ROWS))

    def without(self, lines: Container[int]) -> "Sheet":
        return replace(self, rows=lambda: (each for each in self.rows() if each[0] not in lines), left_out=lines)


@dataclass
class Text:
    source: Source
    encoding: str

    @classmethod
    def of(cls, source: Source, code_page: str, findings: Findings) -> "Text":
        if not (encoding := findings.options.encoding or encoding_of(source, code_page)):
            raise findings.fatal(_("This is not text, a spreadsheet (xlsx, xls, ods) or a BG Stats export."))
        if not is_written_in(source, encoding):
            message = _("The file cannot be read as “%(encoding)s”. Save it as UTF-8, or give its encoding.")
            raise findings.fatal(message % {"encoding": encoding})
        return cls(source, encoding)

    def open(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(opened(self.source), self.encoding, newline="")

    def read(self, most: int = -1) -> str:
        with self.open() as stream:
            return stream.read(most)

    def lines(self, findings: Findings) -> Iterator[str]:
        with self.open() as stream:
            for number, line in enumerate(iter(partial(stream.readline, LONGEST_LINE), ""), 1):
                if len(line) == LONGEST_LINE:
                    message = _("The line is too long: the limit is %(most)s characters.") % {"most": LONGEST_LINE}
                    raise findings.fatal(message, number)
                yield line.removeprefix("\ufeff")


def encoding_of(source: Source, code_page: str) -> str | None:
    """Telling takes thrice the file's size in memory, so its start will do where the rest bears that out."""

    def of(data: bytes) -> str | None:
        found = detect(data, max_bytes=len(data) + 1, include_encodings=candidates, no_match_encoding=code_page)
        return found["encoding"]

    candidates = [*UNICODE, code_page]
    guess = of(next(chunks(source), b""))
    return guess if guess and guess.lower() in UNICODE and is_written_in(source, guess) else of(whole(source))


def is_written_in(source: Source, encoding: str) -> bool:
    try:
        with opened(source) as data, io.TextIOWrapper(data, encoding, newline="") as stream:
            while stream.read(limits.MB):
                pass
    except (LookupError, ValueError):
        return False
    return True


def text_sheet(text: Text, findings: Findings, known_headers: Callable[[list[str]], int]) -> Sheet:
    """Split by whichever separator shows the most known headers, or else the most cells."""
    top = list(islice(filter(str.strip, text.lines(findings)), TOP_ROWS))

    def merit(separator: str) -> tuple[int, int]:
        rows = [line.split(separator) for line in top]
        return max((known_headers(row) for row in rows if len(row) > 1), default=0), sum(map(len, rows))

    separator = max(SEPARATORS, key=merit)
    is_quoted = separator != "\t" or not any(map(NICKNAME.search, top))
    lines = sum(chunk.count(b"\n") for chunk in chunks(text.source)) + 1
    return Sheet(lambda: split(text, separator, is_quoted, findings), lines, separator=separator)


def split(text: Text, separator: str, is_quoted: bool, findings: Findings) -> Iterator[Row]:
    line = 1
    for _attempt in range(MOST_BROKEN_LINES):
        start, lines = line, islice(text.lines(findings), line - 1, None)
        # Strict, because a stray quotation mark would otherwise swallow the rows after it without a word.
        reader = csv.reader(
            lines, delimiter=separator, quotechar='"' if is_quoted else None, skipinitialspace=True, strict=True
        )
        try:
            for row in reader:
                if row:
                    yield line, row
                line = start + reader.line_num
            return
        except csv.Error:
            if not any(first <= line <= last for first, last in findings.spans_left_out()):
                break
            yield line, ["…"]  # It is being left out, so reading goes on from the next.
            line += 1
    raise findings.fatal(_("A quotation mark is not closed, or has text after it in the same cell."), line)


def is_workbook(source: Source) -> bool:
    with opened(source) as stream:
        return stream.read(len(ZIP)) in (ZIP, OLE)


def unpacked_size(data: bytes) -> int:
    """What the file says that it holds. One that lies meets the limit on memory."""
    try:
        return sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OverflowError):
        return len(data)


def workbook_sheets(data: bytes, most_unpacked: int, findings: Findings) -> list[Sheet]:
    """Reads xlsx, xls and ods, in a process of limited memory.

    A few hundred bytes can describe a sheet of billions of cells, and the library would try to hold them all.
    """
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
        message = _("A sheet is too large to read. Delete any cells far from the results, or save them as CSV.")
        raise findings.fatal(message)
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
