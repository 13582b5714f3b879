"""Every worked value in the rules of the game systems."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pytest

from ratings.formulas import championship, elo, pgp, score
from ratings.formulas.numbers import half_up, scaled
from ratings.systems.elo import elo_title
from ratings.systems.pgp import pgp_title
from tests.factories import entrants, lines, make_league, play, values


@pytest.mark.parametrize(
    ("before", "winners", "after"),
    [
        ([1000, 1000, 900, 1100], 1, [1060, 980, 882, 1078]),
        ([1000, 1025], 1, [1021, 1004]),
        ([1000, 1200, 1100], 2, [1011, 1209, 1080]),
        ([10, 1000], 1, [1009, 1]),
        ([1200, 900], 2, [1200, 900]),
    ],
)
def test_each_loser_pays_the_winners(before, winners, after):
    assert score.play(before, winners) == after


def test_h_rating_allows_for_the_size_of_the_table(league):
    for won in (True, True, False, False, False, False):
        play(league, *(["Ann", "B", "C"] if won else ["B", "Ann", "C"]))
    for won in (True, False, False, False, False):
        play(league, *(["Ann", "B"] if won else ["B", "Ann"]), "C", "D", "E")
    assert values(league, "h-rating")["Ann"] == 50


def test_a_shared_win_is_part_of_a_win_and_the_rest_of_a_loss(league):
    play(league, ("A", 1), ("B", 1), ("C", 3))
    assert values(league, "h-rating") == {"A": Decimal("66.67"), "B": Decimal("66.67"), "C": 0}


def test_championship_points_are_the_lower_of_rank_and_score():
    scores = np.array([1600, 1550, 1320, 1310, 1049])
    assert championship.points(np.arange(1, 6), scores).tolist() == [20, 15, 8, 8, 0]
    assert championship.points(np.arange(1, 12), np.full(11, 1500)).tolist() == [20, 15, 12, 10, 8, 6, 4, 3, 2, 1, 0]


@pytest.mark.parametrize(
    ("before", "places", "after"),
    [
        ([1500, 1500], [1, 2], [1528.2, 1471.8]),
        ([1500, 1600, 1400, 1700], [1, 2, 3, 4], [1531.2, 1606.4, 1399.6, 1662.8]),
        ([1500, 1500, 1500], [1, 1, 3], [1514.1, 1514.1, 1471.8]),
        ([1600, 1400], [1, 1], [1594, 1406]),
        ([2100, 1100], [1, 2], [2098.2, 1101.8]),
    ],
)
def test_elo_moves_towards_the_table_level_plus_success(before, places, after):
    successes = [elo.success(place, places.count(place), len(places)) for place in places]
    assert elo.play(0.06, before, iter(successes)) == pytest.approx(after, abs=1e-9)


@pytest.mark.parametrize(
    ("rating", "title"),
    [(1600.49, ""), (1600.5, "Good player"), (1800.4, "Good player"), (1801, "Expert"), (2000.5, "Master")],
)
def test_elo_titles_go_by_the_number_shown(rating, title):
    assert elo_title(scaled(np.float64(rating))) == title


@pytest.mark.parametrize(
    ("size", "place", "game", "seat", "points", "title"),
    [
        (11, 1, {"turns": 100}, {}, 2000, "Ensign"),
        (11, 2, {}, {}, 1388, "Spaceman"),
        (4, 1, {}, {}, 727, "Spaceman"),
        (11, 1, {"turns": 40, "difficulty": 120}, {"turns_submitted": 36}, 1555, "Spaceman Apprentice"),
    ],
)
def test_what_a_new_recruit_earns_among_recruits(league, size, place, game, seat, points, title):
    players = entrants(size - 1)
    players.insert(place - 1, ("Ann", place, seat))
    play(league, *players, **game)
    (ann,) = [line for line in lines(league, "pgp") if line["name"] == "Ann"]
    assert (ann["value"], pgp_title(ann["level"])) == (points, title)


def test_a_recruit_who_beats_three_commanders_and_seven_spacemen():
    stake = pgp.stake(pgp.factors(1, 11, 100, 100, 100), True, 0, False)
    total = pgp.earned(stake, pgp.player_rate(3 * 11 + 7 * 3, 1, 11))
    level = pgp.level_reached(total, pgp.level_allowed(100, 10_000))
    assert (total, pgp_title(level)) == (2733, "Ensign")


def test_the_largest_game_allowed_overflows_nothing(db):
    league = make_league(points_per_turn=100)
    play(league, *entrants(100), turns=10_000, difficulty=1000)
    # 100 × (20 × 100 / 11) × 10 = 181,818.18, and 100 for each of 10,000 turns.
    assert values(league, "pgp")["Player 01"] == 1_181_818


def test_old_games_earn_half(db):
    league = make_league(old_games_date=dt.date(2020, 1, 1))
    play(league, "Ann", "B", "C", "D", on="2019-12-31 23:59")
    play(league, "Eve", "F", "G", "H", on="2020-01-01")
    assert [values(league, "pgp")[name] for name in ("Ann", "Eve")] == [364, 727]


@pytest.mark.parametrize(
    ("amnesty", "title"), [(None, "Spaceman Recruit"), (dt.date(2020, 1, 1), "Chief Petty Officer")]
)
def test_the_amnesty_forgives_missed_turns(db, amnesty, title):
    league = make_league(amnesty_date=amnesty)
    play(league, ("B", 1), ("Ann", 2, {"turns_submitted": 0}), on="2019-01-01", turns=200)
    play(league, "Ann", *entrants(4), on="2021-01-01", turns=100)  # 100 × 20 × 5 / 11 = 909
    assert {line["name"]: pgp_title(line["level"]) for line in lines(league, "pgp")}["Ann"] == title


def test_nobody_is_demoted(league):
    play(league, "Ann", *entrants(10), turns=100)
    play(league, ("B", 1), ("Ann", 2, {"turns_submitted": 0}), turns=900)
    assert pgp_title(lines(league, "pgp")[0]["level"]) == "Ensign"


def test_halves_round_up():
    assert [half_up(halves, 2) for halves in (1, 3, 5)] == [1, 2, 3]
    assert scaled(np.array([1.005, 2.675, 1500.125]), 100).tolist() == [101, 268, 150013]
