import datetime as dt
import unicodedata

import openpyxl
import pytest

from tests.factories import make_league
from tests.laurels.importer.files import games, ods, refusal, run, saved, xls, xlsx

SHEET = "date,player 1,score 1,player 2,score 2\n2025-03-15,Jérôme,1.5,Bob,12\n2025-03-16,Jérôme,3,Bob,2\n"
RESULT = [{"Bob": 1, "Jérôme": 2}, {"Jérôme": 1, "Bob": 2}]
HEADER, *ROWS = SHEET.splitlines(keepends=True)
CELLS = [
    ["Club night"],
    [],
    HEADER.strip().split(","),
    [dt.date(2025, 3, 15), "Jérôme", 1.234, "Bob", 12],
    [dt.date(2025, 3, 16), "Jérôme", 3, "Bob", 2],
]
SPELLINGS = {
    "semicolons and decimal commas": SHEET.replace(",", ";").replace(".", ","),
    "tabs": SHEET.replace(",", "\t"),
    "spaces after commas": SHEET.replace(",", ", "),
    "a table from a chat": "```\n"
    + "".join(f"| {row.strip().replace(',', ' | ')} |\n" for row in [HEADER, "-,-", *ROWS])
    + "```",
    "old Mac line ends": SHEET.replace("\n", "\r"),
    "a separator line": "sep=;\n" + SHEET.replace(",", ";"),
    "titles": "Club night, spring\nExported by Ann\n\n" + SHEET,
    "blank rows": SHEET.replace("\n", "\n,,,,\n  \n"),
    "a total": SHEET + "Total,,4.5,,14\n\nPrinted on Monday\n",
    "a repeated header": HEADER + ROWS[0] + HEADER + ROWS[1],
    "headers in another style": "DATE (ISO),Player_A,Points A,PlayerB,P2 Score\n" + "".join(ROWS),
    "headers without numbers": "Date,Player,Score,Player,Score\n" + "".join(ROWS),
    "UTF-16": SHEET.replace(",", "\t").encode("utf-16"),
    "xlsx": xlsx(CELLS),
    "xls": xls(CELLS),
    "ods": ods(CELLS),
    "a workbook with notes first": xlsx([["Fill in the next sheet"]], Results=CELLS),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_same_results_saved_another_way_give_the_same_games(league, spelling):
    run(league, SPELLINGS[spelling])
    assert games(league) == RESULT
    assert [league.day_of(game.played_at).day for game in league.games.in_order()] == [15, 16]


def test_a_name_in_any_encoding_or_unicode_form_is_one_player(league):
    decomposed = unicodedata.normalize("NFD", SHEET)
    for content in SHEET, SHEET.encode("utf-8-sig"), decomposed, SHEET.encode("cp1252"):
        run(league, content)
    assert games(league) == RESULT
    assert league.players.count() == 2


def test_an_accent_far_down_a_long_file_still_settles_its_encoding(league):
    run(league, (HEADER + "\n" * 250_000 + ROWS[0]).encode("cp1252"))
    assert games(league) == RESULT[:1]


def test_the_code_page_is_the_leagues_unless_one_is_given(league):
    content = SHEET.replace("Jérôme", "Привет").encode("cp1251")
    for each, options in (make_league("east", code_page="cp1251"), []), (league, ["--encoding", "cp1251"]):
        run(each, content, *options)
        assert each.players.filter(name="Привет").exists()


@pytest.mark.parametrize("encoding", ["ascii", "nonsense", "rot13"])
def test_an_encoding_that_does_not_fit_is_named(league, encoding):
    assert encoding in refusal(league, SHEET, "--encoding", encoding)


def test_two_sheets_of_results_are_a_question(league):
    book = xlsx(CELLS[:4], Later=[CELLS[2], CELLS[4]])
    assert '--sheet "Later"' in refusal(league, book)
    run(league, book, "--sheet", "Later")
    assert games(league) == RESULT[1:]


def test_a_cell_merged_down_belongs_to_each_of_its_rows(league):
    book = openpyxl.Workbook()
    for row in CELLS[2:]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    run(league, saved(book))
    assert games(league) == RESULT


def test_a_pasted_nickname_keeps_its_quotation_marks(league):
    run(league, 'date\twinner\tloser\n2025-03-15\t"Big" Jim\tBob\n')
    assert games(league) == [{'"Big" Jim': 1, "Bob": 2}]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (HEADER, "no results"),
        (SHEET.replace("Bob,12", '"Bob,12'), "Line 2: A quotation mark"),
        (SHEET.replace("1.5", "1,5"), "Line 2: The row has more cells"),
        (SHEET.replace("Bob,2", "#REF!,2"), "Line 3, column “player 2”"),
        (bytes(range(256)) * 9, "not text"),
        (xlsx(CELLS)[:900], "damaged"),
        ('{"plays": [{}]}', "BG Stats"),
    ],
    ids=range(8),
)
def test_a_broken_file_gets_a_message_that_names_the_cause(league, content, cause):
    assert cause in refusal(league, content)


def test_a_missing_file_is_named(league, tmp_path):
    assert "nothing.csv" in refusal(league, tmp_path / "nothing.csv")
