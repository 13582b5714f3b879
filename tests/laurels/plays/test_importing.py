"""Co-operative and solo plays in files, with their lengths and locations."""

import json

import pytest
from django.core.management import call_command

from leagues.models import Board, Game
from leagues.names import changing
from tests.factories import make_league
from tests.laurels.importer.files import refusal, run
from tests.leagues.history.helpers import correct, do, latest, undo


def results(league):
    """The result that each game's players shared, or else their places."""
    return [game.cooperative or [seat.place for seat in game.seats.order_by("id")] for game in league.games.in_order()]


def scores(*winners, **more):
    return [{"playerRefId": number, "winner": won, **more} for number, won in enumerate(winners, 1)]


def bg_stats(*plays):
    dated = ({"uuid": f"p{day}", "playDate": f"2025-03-{day:02} 19:00:00", **play} for day, play in enumerate(plays, 1))
    robot = {"id": 3, "name": "Automa", "metaData": '{"isNpc": 1}'}
    return json.dumps(
        {
            "players": [{"id": 1, "name": "Ann"}, {"id": 2, "name": "Bob"}, robot],
            "games": [{"id": 1, "name": "Delta"}, {"id": 2, "name": "Vault", "cooperative": True}],
            "locations": [{"id": 4, "name": "The Crown"}],
            "plays": list(dated),
        }
    )


CONTESTED = {"gameRefId": 1, "playerScores": scores(True, False)}
DETAILS = {"durationMin": 45, "locationRefId": 4}
SHARED = [
    {"gameRefId": 2, "playerScores": scores(True, True), **DETAILS},
    {"gameRefId": 2, "playerScores": scores(False, False), "durationMin": 0},
    {"gameRefId": 1, "playerScores": scores(True)},
    {"gameRefId": 1, "playerScores": [{"playerRefId": 1, "score": "40"}, {"playerRefId": 3, "score": "55"}]},
    {"gameRefId": 1, "playerScores": scores(False, False, team="0"), "usesTeams": True},
]


def test_bg_stats_plays_are_won_or_lost(league):
    assert "Skipped" not in run(league, bg_stats(CONTESTED, *SHARED))
    assert results(league) == [[1, 2], "won", "lost", "won", "lost", "lost"]
    assert dict(league.boards.values_list("name", "is_cooperative")) == {"Delta": False, "Vault": True}
    assert list(league.games.in_order().values_list("minutes", "location"))[1:3] == [(45, "The Crown"), (None, "")]
    assert not league.games.filter(seats__player=None).exists()


def test_a_play_that_only_some_won_is_rated_only_when_asked(league):
    file = bg_stats(CONTESTED, {"gameRefId": 2, "playerScores": scores(False, True)})
    assert "won by only some" in run(league, file)
    assert results(league) == [[1, 2]]
    run(league, file, "--answer", "divided=keep")
    assert results(league) == [[1, 2], [2, 1]]


def test_a_file_that_an_earlier_release_read_gives_up_the_rest_unasked(league):
    run(league, bg_stats(CONTESTED, CONTESTED))  # All that it kept.
    file = bg_stats(CONTESTED | DETAILS, CONTESTED | DETAILS, *SHARED)
    report = run(league, file)
    assert "5 new, 0 changed, 2 unchanged" in report and "gain a length or a location: 2" in report
    assert league.games.filter(minutes=45, location="The Crown").count() == 3
    undo(league, latest(league))
    assert list(league.games.values_list("minutes", "location")) == [(None, "")] * 2
    run(league, file)
    assert "0 new, 0 changed, 7 unchanged" in run(league, file)


def test_a_location_that_was_taken_out_does_not_creep_back(league):
    run(league, file := bg_stats(CONTESTED | DETAILS))
    correct(league, Game.objects.get(), location="")
    assert "1 changed" in run(league, file)
    assert Game.objects.get().location == ""


def test_an_export_comes_back_unchanged(league, tmp_path):
    run(
        league,
        bg_stats(CONTESTED, *SHARED, {"gameRefId": 2, "playerScores": scores(True, False)}),
        "--answer=divided=keep",
    )
    other = make_league("other")
    call_command("export_results", "club", tmp_path / "first")
    assert "0 new, 0 changed, 7 unchanged" in run(league, tmp_path / "first/games.csv")
    run(other, tmp_path / "first/games.csv")
    call_command("export_results", "other", tmp_path / "second")
    assert (tmp_path / "first/games.csv").read_text() == (tmp_path / "second/games.csv").read_text()
    assert results(other) == results(league) and other.boards.get(is_cooperative=True).name == "Vault"


def long(columns, *cells):
    """Two games of Ann and Bob, with these further cells in its four rows."""
    rows = (f"{1 + row // 2},2025-03-01,{('Ann', 'Bob')[row % 2]},{more}\n" for row, more in enumerate(cells))
    return f"game,date,player,{columns}\n" + "".join(rows)


def wide(columns, *cells):
    return f"Date,Player 1,Player 2,{columns}\n" + "".join(f"2025-03-01,Ann,{more}\n" for more in cells)


@pytest.mark.parametrize(
    ("sheet", "options", "expected"),
    [
        (long("Co-op", "won", "won", "lost", ""), [], ["won", "lost"]),
        (long("Co-op,Winner", "yes,yes", "yes,yes", "no,yes", "no,no"), [], ["won", [1, 2]]),
        (long("Result", "W", "W", "L", "L"), ["--set", "cooperative=yes"], ["won", "lost"]),
        (long("Result", "W", "W", "L", "L"), ["--answer", "all-won=together"], ["won", "lost"]),
        (long("Board,Result", *["Vault,Lost"] * 3, "Vault,Won"), [], ["lost", [2, 1]]),
        (long("Board,Place,Score", "Vault,1,5", "Vault,1,5", "Delta,1,5", "Delta,1,5"), [], ["won", [1, 1]]),
        (long("Winner", "yes", "no", "no"), [], [[1, 2], "lost"]),
        (wide("Board,Result", "Bob,Vault,Won", "Bob,Vault,Lost", ",Vault,Won"), [], ["won", "lost", "won"]),
        (wide("Board,Result", "Bob,Delta,Won", ",Delta,Won"), [], [[1, 2]]),
        (wide("Co-operative", "Bob,Won", ",Lost"), [], ["won", "lost"]),
        ("Date,Board,Ann,Bob,Co-op\n2025-03-01,Vault,5,7,lost\n2025-03-02,Delta,5,7,\n", [], ["lost", [2, 1]]),
    ],
)
def test_sheets(league, sheet, options, expected):
    do(league, changing.add, Board(name="Vault", is_cooperative=True))
    run(league, sheet, *options)
    assert results(league) == expected
    assert "0 new, 0 changed" in run(league, sheet, *options)


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (long("Co-op,Score", "yes,3", "yes,3"), "won or lost"),
        (long("Co-op,Winner", "yes,yes", "yes,no"), "won by everyone or lost by everyone"),
        (long("Co-op,Place", "won,1", "won,2"), "places cannot differ"),
        (long("Co-op", "maybe", "maybe"), "should be won, lost"),
    ],
)
def test_a_sheet_that_does_not_say_how_it_ended_is_refused(league, sheet, cause):
    assert cause in refusal(league, sheet)


def test_a_second_attempt_on_the_same_day_is_another_game(league):
    run(league, wide("Co-op", "Bob,lost"))
    run(league, wide("Co-op", "Bob,won"), "--add")
    assert results(league) == ["lost", "won"]


@pytest.mark.parametrize(
    ("columns", "first", "second", "expected"),
    [
        ("Duration,Location", "1h 30,The Crown", "1h 30,", (90, "The Crown")),
        ("Duration,Location", "1:30,Leeds", "1:30,York", (None, "")),
        ("Duration (s),Venue", "600,Hut", "600,hut", (None, "Hut")),
        ("Play time,Where", "1 200 min,", ",Hut", (1200, "Hut")),
        ("Minutes,Where", "90,", "45,", (None, "")),
    ],
)
def test_a_length_or_location_is_read_only_where_it_is_plainly_the_games(league, columns, first, second, expected):
    run(league, long(f"place,{columns}", f"1,{first}", f"2,{second}"))
    assert league.games.values_list("minutes", "location").get() == expected
