"""What keeps an import's memory down: a file stays on disk, and its games are packed and saved a batch at a time."""

import datetime as dt
from contextlib import contextmanager

import pytest

from laurels.importer import pipeline, report
from laurels.importer.basis import Horizon, basis_of
from leagues.errors import Stale
from leagues.files.findings import Options
from leagues.files.packing import in_turn
from leagues.models import League, Seat
from leagues.progress import quietly
from leagues.services.editing import COMMAND_LINE
from tests.factories import make_league
from tests.laurels.importer.files import games, refusal, run, stored, treat_as_large


@pytest.fixture(autouse=True)
def large(monkeypatch):
    treat_as_large(monkeypatch)


def test_a_file_that_changes_while_it_is_read_is_refused(league, tmp_path):
    (file := tmp_path / "results.csv").write_text("date,winner,loser\n" + "2025-03-15,Ann,Bob\n" * 5000)

    def overwrite(done, total):
        with file.open("r+") as stream:
            stream.write("date,loser,winner")

    @contextmanager
    def stage(name, unit):
        yield overwrite if name == "Reading" else quietly

    with pytest.raises(Stale, match="file changed"):
        pipeline.Import(league, COMMAND_LINE, file, Options(), stage=stage).run()
    assert not league.games.exists()


@pytest.mark.parametrize(("name", "encoding"), [("Zoe", "ascii"), ("Zoë", "utf-8"), ("Zoë", "Windows-1252")])
def test_a_files_encoding_may_show_only_at_its_end(league, tmp_path, monkeypatch, name, encoding):
    monkeypatch.setattr("leagues.limits.MB", 40)  # How much is looked at first.
    file = tmp_path / "results.csv"
    file.write_text(f"date,winner,loser\n2025-03-01,Ann,Bob\n2025-03-02,Bob,Ann\n2025-03-03,{name},Ann\n", encoding)
    assert f"Read as {encoding}." in run(league, file)
    assert games(league)[-1] == {name: 1, "Ann": 2}


def test_new_and_corrected_games_are_saved_across_batches(league, monkeypatch):
    monkeypatch.setattr(pipeline, "GAMES_AT_A_TIME", 2)
    run(league, "game,date,winner,loser\n2,2025-03-02,Ann,Bob\n5,2025-03-05,Ann,Bob\n")
    run(league, "game,date,winner,loser\n" + "".join(f"{n},2025-03-0{n},Bob,Ann\n" for n in range(1, 6)), "--update")
    assert games(league) == [{"Bob": 1, "Ann": 2}] * 5


def test_a_fault_names_its_own_line_where_a_games_rows_are_apart(league):
    sheet = "game,date,player,place\n1,2025-03-01,Ann,1\n2,2025-03-01,Cy,1\n2,2025-03-01,Di,2\n1,2025-03-01,Ann,2\n"
    assert "Line 5" in refusal(league, sheet)


def test_a_games_rows_may_be_apart(league):
    rows = [f"{game},2025-03-01,{seat}" for seat in ("Ann,2", "Bob,1", "Cy,3") for game in (10, 9, 8)]
    run(league, "game,date,player,place\n" + "\n".join(rows))
    assert games(league) == [{"Ann": 2, "Bob": 1, "Cy": 3}] * 3
    assert [game.reference for game in league.games.in_order()] == ["8", "9", "10"]


def test_all_that_the_checks_give_a_game_is_saved(league):
    sheet = "game,date,event,board,player,faction,score,game_note\n" + "".join(
        f"1,2025-03-01 19:30+05:30,Open,Golf,{seat},Windy\n" for seat in ("Ann,Red,72", "Bob,Blue,68")
    )
    run(league, sheet, "--lowest-wins", "Golf")
    game = league.games.get()
    assert (game.event.name, game.board.name, game.note, game.places_from) == ("Open", "Golf", "Windy", "scores")
    assert game.played_at == dt.datetime(2025, 3, 1, 14, tzinfo=dt.UTC)
    seats = Seat.objects.order_by("id").values_list("player__name", "faction__name", "score", "place")
    assert list(seats) == [("Ann", "Red", 72, 2), ("Bob", "Blue", 68, 1)]


@pytest.mark.parametrize("time", ["2025-03-30 01:30", "2025-03-30 23:30-08:00"])
def test_a_row_is_known_again_in_another_time_zone(db, time):
    league, sheet = make_league(time_zone="Europe/London"), f"date,winner,loser\n{time},Ann,Bob\n"
    run(league, sheet)
    before = stored()
    League.objects.update(time_zone="Pacific/Kiritimati")
    assert "0 new" in run(league, sheet)
    assert stored() == before


def test_new_games_stay_packed_until_they_are_saved(db, monkeypatch):
    """Only those that the preview shows are left unpacked. A loop that is not `in_turn` would leave them all."""
    league, packed = make_league(uses_league_table=True), []
    run(league, "date,winner,loser\n2025-03-01,Di,Ed\n")
    monkeypatch.setattr(report, "MOST_GAMES_SHOWN", report.MOST_READ_OUT)
    sheet = "game,date,event,board,player,club,team,place,score\n" + "".join(
        f"{game},2025-04-01,Open,Go,{seat}\n" for game in range(20) for seat in ("Ann,North,a,1,5", "Bob,South,b,2,3")
    )

    def save(edit, plan, progress):
        basis_of(plan, Horizon.now())
        packed.extend(game for game in plan.contents.games if game.is_packed)

    pipeline.Import(league, COMMAND_LINE, sheet.encode(), Options()).run(save=save)
    assert len(packed) >= 20 - report.MOST_READ_OUT - 1  # And the latest, which speaks for its players' clubs.


def test_games_that_the_league_has_stay_packed_too(league):
    sheet = "game,date,winner,loser\n" + "".join(f"{game},2025-04-01,Ann,Bob\n" for game in range(20))
    run(league, sheet)
    file = pipeline.Import(league, COMMAND_LINE, sheet.encode(), Options())
    plan = file.plan(league, file.contents())
    assert all(each.pk for each in plan.games)
    assert sum(each.is_packed for each in plan.games) >= 19  # The first is looked at, in case each game comes twice.


def test_an_entry_that_is_kept_past_its_turn_cannot_be_used(league):
    file = pipeline.Import(league, COMMAND_LINE, b"date,winner,loser\n" + b"2025-03-01,Ann,Bob\n" * 2, Options())
    *_, kept = [game.entry for game in in_turn(file.contents().games)]
    with pytest.raises(AttributeError):
        kept.normalise_places()
