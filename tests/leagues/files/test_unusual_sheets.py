"""Sheets that say who won, or what was not played, under headers and in words of their own."""

import pytest

from tests.laurels.importer.files import places, refusal, run
from tests.leagues.files.test_club_sheets import DAY, EVENT, advice, results, sheet

DUEL = "Player 1,Player 2,Score 1,Score 2"
CLEAN = [
    f"{DUEL},Tiebreak winner ~ Bob,Ann,5,5,Ann",
    f"{DUEL},Toss winner,First player ~ Bob,Ann,3,5,Bob,Bob",
    "Player 1,Player 2,Loser ~ Bob,Ann,Bob",
    "Spieler 1,Spieler 2,Outcome,Sieger ~ Bob,Ann,Matt,Ann",
    "Player 1,Rank 1,Player 2,Rank 2,Result ~ Ann,5k,Bob,2d,1-0",
    "Player 1,Player 2,Set 1,Set 2,Set 3,Set 4 ~ Bob,Ann,11-5,3-11,9-11,",
    "Player 1,Player 2,Score 1,Score 2,Score 3 ~ Bob,Ann,11 - 5,3 - 11,9 - 11",
    "Player 1,Player 2,Result ~ Bob,Ann,1-2 (11-5 3-11 4-11)",
    "Player 1,Player 2,Result ~ Bob,Ann,1-2-0",
    "Player 1,Player 2,Result ~ Bob,Ann,Ann won 2-1-0",
    "Winner,Loser ~ ------,----- ~ Ann,Bob ~ Cy,---",
    "Hand,Ann,Bob ~ 1,7,6",
    # Bob did not finish.
    "Game,Player,Score,Disqualified? ~ 1,Bob,50,TRUE ~ 1,Ann,20,FALSE",
    "Game,Player,Score,Penalty ~ 1,Bob,50,DQ ~ 1,Ann,20,",
    "Game,Player,Score ~ 1,Bob (DQ),50 ~ 1,Ann,20",
    f"{DUEL},Disqualified ~ Bob,Ann,50,20,Bob",
    f"{DUEL},Conceded by ~ Bob,Ann,50,20,Bob",
    f"{DUEL},P1 DQ,P2 DQ ~ Ann,Bob,20,50,no,yes",
    "Ann,Bob ~ 20,DNF",
    # Cy and Di did not play.
    *(
        f"Home,Away,HG,AG,{header} ~ Cy,Di,0,0,{unplayed} ~ Ann,Bob,2,1,{played}"
        for header, unplayed, played in [
            ("Stage", "Scheduled", "Played"),
            ("Info", "PPD", ""),
            ("Status", "Open", "Final"),
            ("Status", "NOT_STARTED", "FINISHED"),
            ("is_played", "0", "1"),
            ("is_forfeit", "true", "false"),
        ]
    ),
    "Home,Away,HG,AG,Referee,Away conceded ~ Ann,Bob,1,0,TBC,1",
]


@pytest.mark.parametrize("rows", CLEAN)
def test_it_is_read_with_no_question(league, rows):
    run(league, sheet(rows), *DAY)
    assert results(league) == "Ann > Bob"


FOURS = " ~ ".join(f"Ann,Bob,Cy,Di,{side}" for side in "11112")
DOUBTFUL = [
    ("Game,Name,Position,Champion ~ 1,Bob,1,Ann ~ 1,Ann,2,Ann", 1, "Ann > Bob"),
    ("Game,Name,Rank,How it went ~ 1,Bob,1,Loss ~ 1,Ann,2,Win", 1, "Ann > Bob"),
    ("Game,Name,Score,Wins ~ 1,Bob,10,0 ~ 1,Ann,2,1", 0, "Ann > Bob"),
    (f"{DUEL},Match won by ~ Bob,Ann,5,3,Ann", 0, "Ann > Bob"),
    (f"{DUEL},Loser ~ Bob,Ann,5,3,Bob", 0, "Ann > Bob"),
    (f"{DUEL},DQ ~ Cy,Di,5,3,yes ~ Ann,Bob,5,3,", 0, "Ann > Bob"),
    (f"{DUEL},Comment ~ Cy,Di,2,1,Cy retired ~ Ann,Bob,5,3,", 0, "Ann > Bob"),
    ("Winner,Loser,How ~ Ann,Bob,stalemate by Ann", 0, "Ann Bob"),
    ("Winner,Loser,Notes ~ Ann,Bob,turned down a draw", 1, "Ann > Bob"),
    *((f"Winner,Loser ~ Ann,Bob ~ Cy,{name}", 0, "Ann > Bob") for name in ["NaN", "ByePlayer", "Free win"]),
    ("Winner,Loser ~ Ann|Bob,Cy|Di", 0, "Ann Bob > Cy Di"),
    ("Winner,Loser ~ Ann-Bob,Cy-Di ~ Ann-Cy,Bob-Di", 0, "Ann Bob > Cy Di, Ann Cy > Bob Di"),
    (f"P1,P2,P3,P4,Winner ~ {FOURS}", 0, "Ann Bob > Cy Di, " * 4 + "Cy Di > Ann Bob"),
]


@pytest.mark.parametrize(("rows", "answer", "expected"), DOUBTFUL)
def test_it_asks_and_the_answer_works(league, rows, answer, expected):
    run(league, sheet(rows), *DAY, *advice(refusal(league, sheet(rows), *DAY))[answer])
    assert results(league) == expected


def test_double_barrelled_names_are_no_pairs(league):
    run(league, sheet("Winner,Loser ~ Jean-Luc,Jean-Paul ~ Anne-Marie,Jean-Luc"), *DAY)
    assert league.players.count() == 3


@pytest.mark.parametrize(
    "rows",
    [
        "Rank,Player,Flags ~ 1,Bob,DQ ~ 2,Ann,",
        "Rank,Player ~ 1,Bob (DQ) ~ 2,Ann",
        "Rank,Player,Status ~ 1,Bob,Disqualified - list error ~ 2,Ann,",
    ],
)
def test_a_disqualified_entrant_is_a_question_however_it_is_written(league, rows):
    run(league, sheet(rows), *EVENT, *advice(refusal(league, sheet(rows), *EVENT))[0])
    assert places(league.events.get().placings.all()) == {"Ann": 1, "Bob": None}


def test_scores_written_winner_first_go_to_the_winner(league):
    rows = sheet("Player 1,Player 2,Winner,Score ~ Bob,Ann,Ann,21-15 ~ Cy,Ann,Cy,21-3 ~ Bob,Cy,Cy,21-9")
    run(league, rows, *DAY, *advice(refusal(league, rows, *DAY))[0])
    assert [game.seats.get(place=1).score for game in league.games.all()] == [21] * 3


@pytest.mark.parametrize(
    ("cell", "options", "moment"),
    [
        ("'2025-03-15 19:30:00.000000'", (), "2025-03-15 19:30"),
        ("2025-03-15_19-30-00", (), "2025-03-15 19:30"),
        ("Sat Mar 15 2025 19:30:00 GMT+0100 (Central European Standard Time)", (), "2025-03-15 18:30"),
        ("250315", ("--dates", "ymd"), "2025-03-15 00:00"),
    ],
)
def test_dates_as_programs_write_them(league, cell, options, moment):
    run(league, sheet(f"Date,Winner,Loser ~ {cell},Ann,Bob"), *options)
    assert f"{league.games.get().played_at:%Y-%m-%d %H:%M}" == moment


def test_six_digits_are_not_guessed_as_a_date(league):
    assert "--dates ymd" in refusal(league, sheet("Date,Winner,Loser ~ 250315,Ann,Bob"))


def test_a_column_that_is_wrong_throughout_can_be_ignored(league):
    rows = "Rank,Player,Weight\n" + "".join(f"{place},Angler {place},{40 - place}-08\n" for place in range(1, 13))
    assert '--column ="Weight"' in refusal(league, rows, *EVENT)
    run(league, rows, *EVENT, "--column", "=Weight")
    assert league.events.get().placings.count() == 12
