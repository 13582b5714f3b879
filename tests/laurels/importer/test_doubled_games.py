"""Corrections that are hard to tell from further games between the same players."""

import pytest

from tests.laurels.importer.files import games, refusal, run

QUESTION = "corrected cop"


def numbered(*scores):
    rows = (f"{number},2025-03-15,Ann,Bob,{score}\n" for number, score in enumerate(scores, 1))
    return "Game,Date,Player 1,Player 2,Result\n" + "".join(rows)


def scores(league):
    seats = (game.seats.order_by("player__name") for game in league.games.order_by("reference"))
    return ["-".join(f"{seat.score:g}" for seat in own) for own in seats]


@pytest.mark.parametrize("first", [("5-3",), ("5-3", "7-1", "2-4"), ("1-0", "1-0")])
def test_rows_renumbered_between_the_same_players_are_a_question(league, first):
    run(league, numbered(*first))
    for rows in ("2-9", *first), ("0-6", "2-9", *first):
        assert QUESTION in refusal(league, numbered(*rows))
        run(league, numbered(*rows), "--update")
        assert scores(league) == list(rows)
        assert "0 new, 0 changed" in run(league, numbered(*rows))


def test_a_further_game_like_a_corrected_one_can_be_added(league):
    run(league, numbered("5-3"))
    assert "1 new, 1 changed" in run(league, numbered("3-5", "5-3"), "--add")
    run(league, numbered("3-5", "5-3"), "--update")
    assert scores(league) == ["3-5", "5-3"]


@pytest.mark.parametrize("day", ["2024-03-04", "2025-05-04", "2025-04-03"])
def test_one_game_under_a_date_that_could_be_a_slip_is_a_question(league, day):
    run(league, "Date,Winner,Loser\n2025-03-04,Ann,Bob\n")
    again = f"Date,Winner,Loser\n{day},Ann,Bob\n"
    assert QUESTION in refusal(league, again)
    run(league, again, "--update")
    assert str(league.day_of(league.games.get().played_at)) == day


def test_one_game_a_week_later_is_a_rematch(league):
    for day in "2025-03-04", "2025-03-11":
        run(league, f"Date,Winner,Loser\n{day},Ann,Bob\n")
    assert games(league) == [{"Ann": 1, "Bob": 2}] * 2


def test_a_corrected_scoreline_changes_the_scores(league):
    run(league, numbered("5-3", "2-1"))
    assert "2 changed" in run(league, numbered("3-5", "4-1"), "--update")
    assert scores(league) == ["3-5", "4-1"]


def test_a_forgotten_seat_put_in_is_a_question(league):
    first, again = (f"Date,Ann,Bob,Cy\n2025-03-01,30,20,{score}\n" for score in ("", 25))
    run(league, first)
    assert QUESTION in refusal(league, again)
    run(league, again, "--update")
    assert games(league) == [{"Ann": 1, "Cy": 2, "Bob": 3}]
