import csv
from decimal import Decimal

import pytest

from tests.factories import make_league
from tests.laurels.importer.files import games, refusal, run, standings

pytestmark = pytest.mark.django_db


def test_a_results_form_asks_for_its_event_and_date_and_then_scores(league, data):
    form = data / "awkward/results-form.csv"
    message = refusal(league, form)
    assert "--set event=" in message and "--set date=" in message
    report = run(league, form, "--set", "event=Winter Clash", "--set", "date=2025-01-18")
    assert "Wins (wins), Draws (draws), Losses (losses)" in report
    assert [Decimal(line["value"]) for line in standings(league, "season")] == [70, 63, 56, 56, 42, 35, 28, 21, 14, 0]


def test_a_clubs_wide_sheet_gives_two_games_on_one_board(league, data):
    assert "Windows-1252" in run(league, data / "awkward/club-wide.csv")
    assert games(league) == [{"Søren Holm": 1, "Ada Frost": 2, "Bram Oakes": 2}, {"Ada Frost": 1, "Søren Holm": 2}]
    assert (league.boards.count(), league.players.count()) == (1, 3)


def test_game_nine_is_played_before_game_ten(league, data):
    run(league, data / "awkward/newest-first.csv")
    assert [game.reference for game in league.games.in_order()] == ["9", "10"]
    assert sorted(games(league)[1].values()) == [1, 1, 3]


def test_pairings_go_by_round_and_byes_are_kept(league, data):
    assert "Bram Oakes had a bye" in run(league, data / "awkward/pairings.tsv")
    assert [game.round for game in league.games.public().in_order()] == [1, 2]
    assert league.games.filter(bye="bye", counts=False).count() == 2
    assert league.players.count() == 3


def test_ambiguous_dates_are_a_question(league, data):
    assert "--dates dmy" in refusal(league, data / "awkward/ambiguous-dates.csv")


def test_all_three_faults_are_reported_with_their_lines(league, data):
    message = refusal(league, data / "awkward/three-errors.csv")
    for fault in "Line 3, column “player”", "Line 4, column “date”", "Line 7, column “place”":
        assert fault in message


def test_a_bg_stats_export_gives_three_games_and_a_cooperative_one(league, data):
    report = run(league, data / "awkward/bgstats.json")
    assert "Skipped 1 (ignored)" in report and league.games.cooperative().get().cooperative == "won"
    first, second, third = league.games.counted().in_order()
    assert games(league)[0] == {"Ada Frost": 1, "Cleo Marsh": 2, "Bram Oakes": 3}
    assert [str(seat.player) for seat in second.seats.order_by("place")] == ["Bram Oakes", "Ada Frost", "None", "None"]
    assert [game.has_teams for game in (first, second, third)] == [False, False, True]


def test_the_football_file_imports_unchanged(league, data):
    run(league, data / "football-results.csv")
    assert league.games.counted().count() == 49_520
    assert league.games.exclude(seats__place=2).count() == 11_258


def test_formula_one_games_give_the_known_leaders(league, data):
    run(league, data / "f1-games.csv")
    scores = standings(league, "score")
    assert (len(scores), sum(int(line["value"]) for line in scores)) == (262, 262_000)
    for table, leaders in {
        "score": "Max Verstappen 6172, Nico Rosberg 5100",
        "score --board Monaco": "Ayrton Senna 2712, Alain Prost 2013",
        "h-rating": "Alain Prost 90.03, Michael Schumacher 89.76",
        "championship": "Lewis Hamilton 372, Michael Schumacher 340",
        "elo": "Max Verstappen 2034.83, Nico Rosberg 2025.19",
        "elo --board Monaco": "Lewis Hamilton 1708.77, Sebastian Vettel 1665.63",
        "pgp": "Lewis Hamilton 617064, Michael Schumacher 475321",
    }.items():
        top = standings(league, *table.split())[:2]
        assert ", ".join(f"{line['player']} {line['value']}" for line in top) == leaders


def test_formula_one_events_give_all_the_published_totals(data):
    league = make_league(season_start="01-01", best_overall=11, scheme="table", points_table="9,6,4,3,2,1")
    run(league, data / "f1-events.csv")
    published = list(csv.DictReader((data / "f1-published-totals.csv").read_text("utf-8").splitlines()))
    totals = {
        (season, line["player"]): Decimal(line["value"])
        for season in {row["season"] for row in published}
        for line in standings(league, "season", "--season", season)
    }
    assert len(published) == 170
    assert [totals[row["season"], row["player"]] for row in published] == [Decimal(row["points"]) for row in published]
