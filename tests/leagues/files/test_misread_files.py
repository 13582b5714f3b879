"""Small files, each in the shape of a real one that is easy to misread."""

import datetime as dt
import io
import json
import zipfile

import openpyxl
import pytest

from tests.laurels.importer.files import ods, places, refusal, run, saved, xlsx, zipped
from tests.leagues.files.test_club_sheets import advice, results, told

ADA, BO, CY, DI = "Ada Voss", "Bo Kerr", "Cy Lunt", "Di Marsh"


@pytest.fixture
def misread(data):
    return data / "misread"


@pytest.mark.parametrize(
    ("name", "expected", "skipped"),
    [
        ("seconds-column-replaces-opponent.csv", f"{ADA} > {BO}, {BO} > {CY}", "Ignored columns: Minute, Second"),
        ("disqualified-wins-on-score.csv", f"{BO} > {ADA}, {BO} > {ADA}", ""),
        ("postponed-nil-nil.csv", f"{ADA} > {BO}", "Skipped 2 (unplayed"),
        ("double-forfeit-nil-nil.csv", f"{ADA} > {BO}", "Skipped 1 (unplayed"),
        ("chess-forfeit-notation.csv", f"{ADA} > {BO}", "Skipped 4 (unplayed"),
        ("coop-win-without-flag.json", f"{ADA} > {BO}, {ADA} {BO} won, {ADA} {BO} lost", ""),
        ("play-overrides-scoring.json", "Ann > Bob > Cy, Ann Bob won", ""),
        ("column-per-player.csv", f"{ADA[:3]} > Bo, Cy > {ADA[:3]}", ""),
        ("doubles-one-score-per-side.csv", f"{ADA} {BO} > {CY} {DI}, {BO} {DI} > {ADA} {CY}", ""),
        ("chess-result-one-half-zero.csv", f"{ADA} > {BO}, {CY} > {BO}, {ADA} {CY}", ""),
        ("letter-first-score-headers.csv", f"{ADA} > {BO}", ""),
        ("pairings-with-running-rank.csv", f"{ADA} > {BO}, {BO} > {ADA}", "Skipped 2 (the same game"),
    ],
)
def test_a_file_that_is_plain_to_a_person_is_read_as_they_would(league, misread, name, expected, skipped):
    assert skipped in run(league, misread / name)
    assert results(league) == expected


@pytest.mark.parametrize(
    ("name", "answer", "expected"),
    [
        ("rank-contradicts-winner.csv", 0, f"{ADA} > {BO} > {CY}, {BO} > {ADA}"),
        ("rank-contradicts-winner.csv", 1, f"{CY} > {BO} > {ADA}, {ADA} > {BO}"),
        ("named-bye.csv", 0, f"{ADA} > {BO}"),
        ("doubles-pair-in-one-cell.csv", 0, f"{ADA} {BO} > {CY} {DI}, {ADA} {BO} > {CY} {DI}"),
    ],
)
def test_a_doubtful_file_asks(league, misread, name, answer, expected):
    run(league, misread / name, *advice(refusal(league, misread / name))[answer])
    assert results(league) == expected


@pytest.mark.parametrize(
    ("name", "options", "first"),
    [
        ("disqualified-keeps-place.csv", "--order-by=Status,Place", f"{BO} > {CY}"),
        ("standings-points-only.csv", "--order-by=Points", f"{ADA} > {BO}"),
        ("facts-above-header.csv", "--set=event=War --set=date=2025-12-05", f"{ADA} > {BO} > {CY}"),
        (
            "unusual-header-under-facts.csv",
            "--set=event=War --set=date=2025-12-05 --column=place=Came --column=player=Commander",
            f"{ADA} > {BO} > {CY}",
        ),
    ],
)
def test_standings_wait_for_what_they_lack(league, misread, name, options, first):
    assert "Answer with" in refusal(league, misread / name)
    run(league, misread / name, *options.split())
    assert told(places(league.events.get().placings.all())).startswith(first)


def test_an_unusual_header_is_found_with_the_facts_above_it(league, misread):
    file = misread / "unusual-header-under-facts.csv"
    assert "Came, Commander, Warband, Notes" in refusal(league, file)
    message = refusal(league, file, "--column", "place=Came", "--column", "player=Commander")
    assert '--set event="Winter War"' in message and '--set date="2025-12-05"' in message


def test_a_header_may_have_a_cell_that_starts_with_a_digit(league, misread):
    file = misread / "header-with-digit-cell-lost.csv"
    assert "Parti, Gün, Oyuncu, Skor, 2x bonus" in refusal(league, file)
    run(league, file, *(f"--column={each}" for each in ("game=Parti", "date=Gün", "player=Oyuncu", "score=Skor")))
    assert results(league) == f"{ADA} > {BO}"


def test_a_game_against_oneself_can_be_left_out(league, misread):
    file = misread / "one-self-game-blocks-file.csv"
    assert "--skip-line 3" in refusal(league, file)
    assert "Skipped 1 (left out" in run(league, file, "--skip-line", "3")
    assert results(league) == "Ada > Bo, Bo > Cy"


def test_a_date_in_the_future_is_refused(league, misread):
    assert "Line 3" in refusal(league, misread / "future-date.csv")


def test_a_forms_timestamp_keeps_its_offset(league, misread):
    run(league, misread / "form-timestamp.csv")
    assert league.games.get().played_at == dt.datetime(2025, 3, 15, 18, 30, tzinfo=dt.UTC)


def test_percentages_in_xlsx_are_read_as_shown(league, misread):
    run(league, misread / "percent-cells.xlsx")
    assert [game.difficulty for game in league.games.in_order()] == [100, 200]


def test_percentages_in_ods_are_read_as_shown(league):
    parts = unzipped(ods([["Date", "Winner", "Loser", "Difficulty"], ["2025-03-15", "Ann", "Bob", 1.5]]))
    run(league, zipped(parts | {"content.xml": parts["content.xml"].replace(b'"float"', b'"percentage"')}))
    assert league.games.get().difficulty == 150


def test_a_weight_shown_as_a_percentage_keeps_its_worth(league):
    book = openpyxl.Workbook()
    for row in ["Event", "Date", "Place", "Player", "Weight"], ["Open", "2025-03-15", 1, "Ann", 1.5]:
        book.active.append(row)
    book.active["E2"].number_format = "0.0%"
    run(league, saved(book))
    assert league.events.get().weight == 1.5


def test_an_error_in_an_ods_is_no_bye(league, misread):
    assert "Line 3, column “Player”: “#N/A” is a spreadsheet's error" in refusal(league, misread / "error-cell.ods")


def unzipped(content):
    book = zipfile.ZipFile(io.BytesIO(content))
    return {name: book.read(name) for name in book.namelist()}


def test_a_formula_with_no_saved_value_is_refused_and_one_with_a_value_is_read(league):
    book = xlsx([["Date", "Player 1", "Player 2", "Score 1", "Score 2"], ["2025-03-15", "Bob", "Ann", 5, "=4+5"]])
    assert "Line 2, column “Score 2”: This formula has no saved value" in refusal(league, book)
    parts, sheet = unzipped(book), "xl/worksheets/sheet1.xml"
    run(league, zipped(parts | {sheet: parts[sheet].replace(b"<v />", b"<v>9</v>").replace(b"<v></v>", b"<v>9</v>")}))
    assert results(league) == "Ann > Bob"


def export(play, title=()):
    people = [{"id": 1, "name": "Ann"}, {"id": 2, "name": "Bob"}, {"id": 3, "name": "Cy"}]
    people += [{"id": 4, "name": "Automa", "metaData": '{"isNpc":1}'}, {"id": 5, "name": "?", "isAnonymous": True}]
    plays = [{"uuid": "p", "playDate": "2025-03-01 19:00:00", "gameRefId": 1, **play}]
    return json.dumps({"players": people, "games": [{"id": 1, "name": "Delta", **dict(title)}], "plays": plays})


def scored(**scores):
    ids = {"ann": 1, "bob": 2, "cy": 3, "automa": 4}
    return [{"playerRefId": ids[name], "score": str(score), "winner": name == "ann"} for name, score in scores.items()]


@pytest.mark.parametrize(
    ("play", "title", "expected"),
    [
        ({"scoringSetting": 1, "playerScores": scored(ann=9, bob=5, cy=1)}, {"highestWins": False}, "Ann > Bob > Cy"),
        ({"scoringSetting": 1, "playerScores": scored(ann=9, bob=5)}, {"cooperative": True}, "Ann > Bob"),
        ({"scoringSetting": 3, "playerScores": scored(ann=9, bob=5, cy=1)}, {}, "Ann > Bob Cy"),
        ({"scoringSetting": 4, "playerScores": scored(ann=9, bob=5)}, {}, ""),
        ({"playerScores": scored(ann=9, automa=5)}, {}, "Ann won"),
        ({"playerScores": scored(ann=9, automa=5, bob=1)}, {}, "Ann > guest Automa > Bob"),
        (
            {"playerScores": [*scored(ann=9), {"playerRefId": 5, "metaData": '{"anonymousName":"Zed"}'}]},
            {},
            "Ann > guest Zed",
        ),
    ],
)
def test_a_play_is_scored_its_own_way_and_an_automaton_is_no_player(league, play, title, expected):
    run(league, export(play, title))
    assert results(league) == expected


def test_a_plays_own_scoring_does_not_change_its_board(league):
    run(league, export({"scoringSetting": 2, "playerScores": scored(ann=1, bob=5)}))
    assert not league.boards.get().lowest_wins


def test_a_teams_role_is_its_members_faction(league):
    run(league, export({"playerScores": [each | {"teamRole": "Owls"} for each in scored(ann=9, bob=5)]}))
    assert league.factions.get().name == "Owls"


def test_a_play_can_be_left_out_but_has_no_columns_to_map(league):
    content = export({"playerScores": scored(ann=9, bob=5)})
    assert "no use for --column" in refusal(league, content, "--column", "place=rank")
    assert "left out" in run(league, content, "--skip-line", "1")
    assert not league.games.exists()
