import io
import zipfile

import pytest

from laurels.importer.pipeline import Import
from leagues import limits
from leagues.files.findings import Options
from leagues.services.editing import COMMAND_LINE
from tests.laurels.importer.files import event_sheet, ods, refusal, run, xls, xlsx, zipped

ROWS = [["date", "winner", "loser"], ["2025-03-15", "Ann", "Bob"]]
SHEET = "xl/worksheets/sheet1.xml"


def long_game(seats):
    return "game,date,player,place\n" + "".join(f"1,2025-03-15,P{n},{n}\n" for n in range(1, seats + 1))


def altered_xlsx(old, new):
    book = zipfile.ZipFile(io.BytesIO(xlsx(ROWS)))
    parts = {name: book.read(name) for name in book.namelist()}
    return zipped(parts | {SHEET: parts[SHEET].replace(old, new)})


def test_a_game_has_at_most_a_hundred_seats(league):
    assert "Line 102: A game can have at most 100 seats" in refusal(league, long_game(5_000))
    run(league, long_game(100))
    assert league.games.get().seats.count() == 100


def test_an_event_has_at_most_five_thousand_entrants(league):
    sheet = event_sheet(f"P{n}" for n in range(6_000))
    assert "Line 5002: An event can have at most 5000 entrants" in refusal(league, sheet)


def test_a_file_past_a_gigabyte_is_refused_unread(league, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.FILE + 1)
    assert "1 GB" in refusal(league, tmp_path / "huge.csv")


def test_an_upload_that_unpacks_past_the_limit_is_refused_unopened(league):
    bomb = zipped({SHEET: bytes(limits.UNPACKED + 1)})
    assert "200 MB" in Import(league, COMMAND_LINE, bomb, Options()).preview().problems[0].message


@pytest.mark.parametrize(
    "content",
    [
        altered_xlsx(b"</sheetData>", b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'),
        ods(
            ROWS,
            '<table:table-row table:number-rows-repeated="1000000"><table:table-cell office:value-type="float" '
            'office:value="1" table:number-columns-repeated="16000"/></table:table-row>',
        ),
        xls([*ROWS, *[[]] * 65_000, [""] * 255 + [1]]),
    ],
    ids=["a far cell in xlsx", "repeats in ods", "a far cell in xls"],
)
def test_a_small_file_that_describes_a_vast_sheet_is_refused(league, content):
    assert "sheet is" in refusal(league, content)


def test_blank_rows_repeated_to_the_end_of_an_ods_are_no_obstacle(league):
    blank = '<table:table-cell table:number-columns-repeated="1024"/>'
    run(league, ods(ROWS, f'<table:table-row table:number-rows-repeated="1048000">{blank}</table:table-row>'))
    assert league.games.count() == 1


@pytest.mark.parametrize("letter", ["x", ","])
@pytest.mark.parametrize("line", [2, 101, 250])
def test_a_giant_line_is_refused(league, letter, line):
    sheet = "date,winner,loser\n" + "2025-03-15,Ann,Bob\n" * (line - 2) + letter * 1_000_000
    assert f"Line {line}: The line is too long" in refusal(league, sheet)


def test_reading_stops_once_there_are_more_faults_than_anyone_would_read(league):
    message = refusal(league, "date,winner,loser\n" + "2025-13-13,Ann,Bob\n" * 5_000)
    assert "stopped after 1000 faults" in message and "Line 1002" not in message


def test_no_answer_stands_in_for_a_missing_column(league):
    sheet = b"date,home,away\n2025-03-15,Ann,Bob\n"
    assert Import(league, COMMAND_LINE, sheet, Options({"column:winner": "home"})).run().is_blocked
    assert not league.games.exists()
