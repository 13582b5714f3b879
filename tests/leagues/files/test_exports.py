import csv
import datetime as dt
import io
from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from leagues.models import Board, Player
from leagues.names import matching
from leagues.results.entries import EventEntry, GameEntry, PlacingEntry, SeatEntry, event_entries, game_entries
from leagues.services import events, games
from leagues.services.editing import COMMAND_LINE, editing
from tests.factories import entrants, hold_event, make_league, make_user, play
from tests.laurels.importer.files import run, standings, stored

ZONE = "Europe/London"
FORMULAS = ["=1+1", "+Ann", "-Bob", "@Cy", "'=Di"]


@pytest.fixture
def rich(db):
    """Everything that is easily lost on the way."""
    league = make_league(time_zone=ZONE)
    run(league, "event,date,player,place,season_points\nOld,2018-03-15,Ann,1,61.5\n")
    with editing(league, COMMAND_LINE) as edit:
        one, other = matching.add_all(edit, [Player(name="Jo Smith"), Player(name="Jo Smith")])
        matching.add_all(edit, [Board(name="Golf", lowest_wins=True, difficulty=150)])
        league.seasons.create(name="2024-25", first_day="2024-11-01", last_day="2025-10-31")
        events.add_event(edit, EventEntry("Solo", dt.date(2025, 2, 1), [PlacingEntry(one.pk, 1)], attendance=20))
        # The second 01:30 of the night on which the clocks go back.
        repeated_hour = dt.datetime(2025, 10, 26, 1, 30, tzinfo=dt.UTC)
        games.add_game(edit, GameEntry(repeated_hour, [SeatEntry(other.pk, 1), SeatEntry(None, 2)], has_time=True))
    cup = hold_event(
        league, *FORMULAS, *entrants(6), ("Ann", None), name="=Cup", rounds=5, days=2, weight=Decimal("1.125")
    )
    hold_event(
        league, ("Ann", 1, {"faction": "-Elves", "award": 'Best, "painted"', "score": -1.5}), name="=Cup", is_draft=True
    )
    hold_event(league, name="Next", on="2025-09-01", venue="The Crown", link="https://example.org/", note="One\nTwo")
    for winner, loser, reference in ("Ann", "Bob", "10"), ("Bob", "Ann", "9"), ("Ann", "Bob", ""), ("Ann", "Bob", "9"):
        play(league, winner, loser, reference=reference, event_id=cup.pk, on="2025-01-20")
    play(league, *FORMULAS, on="2025-06-01 00:00", turns=80, difficulty=120, note="=SUM(A1)")
    play(league, ("Ann", 1, {"score": 1.234}), ("Bob", 2, {"score": 80}), board="Golf", places_from="scores")
    play(league, ("Ann", 1, {"team": "A"}), ("Bob", 1, {"team": "A"}), (None, 3, {"guest_name": "bye"}), round=2)
    play(league, ("Guest", 1, {"turns_submitted": 9}), ("Bob", None, {"status": "left"}), ("-", 2))
    play(league, "Hidden", "Bob", is_private=True)
    play(league, "Drafted", "Bob", is_draft=True)
    return league


def export(league, folder):
    call_command("export_results", league.slug, str(folder), stderr=io.StringIO())
    return {name: (folder / name).read_text("utf-8-sig") for name in ("games.csv", "events.csv")}


def tables(league):
    asked = [
        "score",
        "h-rating",
        "elo",
        "pgp",
        "championship",
        "elo --board Golf",
        "season --season 2017-18",
        "season --season 2024-25",
    ]
    return [standings(league, *table.split()) for table in asked]


@pytest.mark.parametrize("order", [1, -1], ids=["games first", "events first"])
def test_an_export_imports_into_a_new_league_as_it_was(rich, tmp_path, order):
    files, fresh = export(rich, tmp_path), make_league("fresh", time_zone=ZONE)
    for name in list(files)[::order]:
        run(fresh, tmp_path / name)
    assert tables(fresh) == tables(rich)
    again = export(fresh, tmp_path)
    assert again["games.csv"] == files["games.csv"]
    assert sorted(again["events.csv"].splitlines()) == sorted(files["events.csv"].splitlines())
    assert fresh.players.filter(name="Jo Smith").count() == 2
    assert fresh.players.filter(name__in=FORMULAS).count() == len(FORMULAS)


def test_an_export_is_unchanged_in_its_own_league(rich, tmp_path):
    before = stored(), game_entries(rich.games.all()), event_entries(rich.events.all())
    for name in export(rich, tmp_path):
        assert "0 new, 0 changed" in run(rich, tmp_path / name, "--update")
    assert (stored(), game_entries(rich.games.all()), event_entries(rich.events.all())) == before


def test_no_cell_of_an_export_is_a_formula(rich, tmp_path):
    cells = {cell for text in export(rich, tmp_path).values() for row in csv.reader(io.StringIO(text)) for cell in row}
    assert {cell for cell in cells if cell.startswith(("=", "+", "-", "@"))} == {"-1.5"}


def test_an_export_can_be_corrected_and_brought_back(league, tmp_path):
    play(league, "Ann", "Bob", on="2025-01-05")
    run(league, export(league, tmp_path)["games.csv"].replace("2025-01-05", "2025-02-06"), "--update")
    assert league.games.get().played_at.date() == dt.date(2025, 2, 6)


def test_an_empty_leagues_export_imports_too(league, tmp_path):
    for name in export(league, tmp_path):
        assert "0 new" in run(league, tmp_path / name)


def test_the_download_is_the_same_file_streamed(rich, client, tmp_path):
    client.force_login(make_user("sam", rich, "staff"))
    for name, text in export(rich, tmp_path).items():
        response = client.get(reverse("desk:export_file", args=[rich.slug, name.removesuffix(".csv")]))
        assert b"".join(response.streaming_content).decode("utf-8-sig") == text


def test_a_folder_that_cannot_be_written_is_named(league, tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(CommandError, match="taken"):
        export(league, tmp_path / "taken")


def test_an_export_adds_nothing_to_a_league_that_imported_the_same_sheet(league, tmp_path):
    other = make_league("other")
    for each in league, other:
        run(each, "event,game,date,winner,loser\nCup,1,2025-03-15,Ann,Bob\n")
    for name in export(league, tmp_path):
        assert "0 new, 0 changed" in run(other, tmp_path / name)


def test_a_game_with_scores_but_no_places_comes_back_uncounted(league, tmp_path):
    play(league, ("Ann", None, {"score": 9}), ("Bob", None, {"score": 4}))
    copy = make_league("copy")
    run(copy, export(league, tmp_path)["games.csv"])
    assert copy.games.count() == 1 and standings(copy, "score") == []


def test_a_name_that_looks_like_a_spreadsheets_error_comes_back(league, tmp_path):
    play(league, "#N/A", "'#REF!")
    copy = make_league("copy")
    run(copy, export(league, tmp_path)["games.csv"])
    assert set(copy.players.values_list("name", flat=True)) == {"#N/A", "'#REF!"}
