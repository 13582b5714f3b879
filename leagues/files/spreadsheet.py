"""Writing CSV that a spreadsheet shows as text and never runs."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

SPREADSHEET_ERROR = re.compile(r"#(N/A|REF!|NAME\?|VALUE!|DIV/0!|NUM!|NULL!|ERROR!|SPILL!)")
# A name that already starts with an apostrophe before one of these gets another, so that unguarding is exact.
RISKY = re.compile(rf"'*(?:[=+\-@\t\r\n]|{SPREADSHEET_ERROR.pattern}$)")


def guarded(row: Sequence[object]) -> list[object]:
    return [f"'{cell}" if isinstance(cell, str) and RISKY.match(cell) else cell for cell in row]


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and RISKY.match(cell) else cell


class Lines(list[str]):
    """The csv module quotes a carriage return only if its own lines end in one, so they do until they get here."""

    def write(self, line: str) -> None:
        self.append(line.removesuffix("\r\n") + "\n")


def csv_chunks(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    stream = iter(rows)
    while chunk := list(islice(stream, 1000)):
        lines = Lines()
        csv.writer(lines).writerows(map(guarded, chunk))
        yield "".join(lines)


def csv_file(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """For a file or a download. Without the byte-order mark, Excel garbles accents."""
    yield "\ufeff"
    yield from csv_chunks(rows)
