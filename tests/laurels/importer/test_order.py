import random

from tests.factories import make_league
from tests.laurels.importer.files import games, run, standings


def tables(league):
    return [standings(league, table) for table in ("score", "elo", "pgp")]


def test_shuffling_the_rows_of_a_three_round_event_gives_the_same_tables(league):
    pairings = ["AB", "CD", "AC", "DB", "DA", "BC"]
    rows = [
        f"Open,2025-03-15,{index // 2 + 1},{index % 2 + 1},{name},{place}\n"
        for index, pair in enumerate(pairings)
        for place, name in enumerate(pair, 1)
    ]
    header, other = "event,date,round,table,player,place\n", make_league("other")
    run(league, header + "".join(rows))
    run(other, header + "".join(random.Random(1).sample(rows, len(rows))))
    assert ["".join(sorted(game, key=game.get)) for game in games(other)] == pairings
    assert tables(other) == tables(league)


def test_a_july_file_and_then_a_june_one_give_the_tables_of_date_order(league):
    header, june, july = "date,winner,loser\n", "2025-06-01,Ann,Bob\n", "2025-07-01,Bob,Ann\n"
    run(league, header + july)
    run(league, header + june)
    run(other := make_league("other"), header + june + july)
    assert tables(league) == tables(other)


def test_a_file_whose_dates_run_backwards_is_entered_bottom_up(league):
    run(league, "date,winner,loser\n2025-03-16,C,X\n2025-03-15,B,X\n2025-03-15,A,X\n")
    assert [min(game) for game in games(league)] == ["A", "B", "C"]


def test_a_weekly_club_night_is_an_event_a_week(league):
    sheet = "event,date,winner,loser\nClub night,2025-03-01,A,B\nclub night,2025-03-07,A,C\nClub night,2025-03-08,A,D\n"
    assert "Club night (2025-03-01): 2 games" in run(league, sheet)
    run(league, "event,date,winner,loser\nClub night,2025-03-09,A,E\n")
    assert [(event.date.day, event.games.count()) for event in league.events.order_by("date")] == [(1, 2), (8, 2)]


def test_an_event_of_only_private_games_is_not_made_public(league):
    run(league, "event,date,winner,loser,private\nSecret,2025-03-01,A,B,yes\n")
    assert league.events.get().is_draft
