import datetime as dt
import random
from decimal import Decimal

import numpy as np
import pytest

from leagues.errors import Refused
from leagues.models import Player
from leagues.names import matching
from leagues.results.entries import GameEntry, SeatEntry
from leagues.services import games
from leagues.services.editing import COMMAND_LINE, editing
from ratings.engine.reading import Ratings
from ratings.engine.recompute import catch_up
from ratings.ranking import Ranking
from ratings.systems import SYSTEMS
from ratings.tables import Choice
from tests.factories import entrants, hold_event, lines, make_league, play, values


def ranks(league, table):
    return [(line["rank"], line["name"]) for line in lines(league, table)]


def test_totals_are_exact_so_tenths_add_up(db):
    league = make_league(scheme="published")
    for name, points in (("Ann", "0.1"), ("Ann", "0.2"), ("Bob", "0.3")):
        hold_event(league, (name, 1, {"season_points": Decimal(points)}))
    # Level on the total, and then split by the best single score.
    assert list(values(league, "season").items()) == [("Bob", Decimal("0.3")), ("Ann", Decimal("0.3"))]


def test_an_entrant_with_no_place_is_listed_last(league):
    hold_event(league, ("Aaron", None), *((name, place) for place, name in enumerate(entrants(9), 1)))
    assert list(values(league, "season").items())[-2:] == [("Player 09", 14), ("Aaron", 0)]


def test_place_20_in_an_event_of_18_is_refused(league):
    with pytest.raises(Refused, match="Place 20 is beyond the 18 entrants"):
        hold_event(league, *entrants(17), ("Last", 20))
    assert not league.events.exists()


@pytest.mark.parametrize("name", ["BYE", "bye", "  "])
def test_a_bye_never_becomes_a_player(league, name):
    with pytest.raises(Refused):
        play(league, "Ann", name)
    assert not league.players.exists()


def test_the_winner_of_a_64_player_game_gains(league):
    play(league, *entrants(64))
    assert values(league, "score")["Player 01"] == 1000 + 63 * 20
    assert values(league, "elo")["Player 01"] == Decimal("1528.20")


def test_1000_games_between_two_players_conserve_their_scores(league):
    chance, start = random.Random(1), dt.datetime(2020, 1, 1, tzinfo=dt.UTC)
    with editing(league, COMMAND_LINE) as edit:
        pair = list(matching.find_or_add(edit, Player, ["Ann", "Bob"]).values())
        tables = [[SeatEntry(pk, place) for place, pk in enumerate(chance.sample(pair, 2), 1)] for _ in range(1000)]
        games.add_games(edit, [GameEntry(start, seats) for seats in tables])
    assert sum(values(league, "score").values()) == 2000


def test_the_more_recent_game_splits_a_tie_but_the_order_of_entry_does_not(league):
    play(league, "Zoe", "Yan")
    play(league, "Ann", "Bob")
    play(league, "Cleo", "Dov", round=2)
    assert ranks(league, "score") == [(1, "Cleo"), (2, "Ann"), (2, "Zoe"), (4, "Dov"), (5, "Bob"), (5, "Yan")]


def test_a_guest_counts_at_starting_values_every_time_and_is_never_ranked(league):
    play(league, None, "Ann", None)
    play(league, None, "Bob")
    assert values(league, "score") == {"Bob": 980, "Ann": 980}


def test_team_games_count_for_elo_and_pgp_only(league):
    play(league, ("A", 1, {"team": "x"}), ("B", 1, {"team": "x"}), ("C", 2), board="Delta")
    assert values(league, "score") == values(league, "h-rating") == {}
    assert values(league, "elo") == {"A": Decimal("1514.10"), "B": Decimal("1514.10"), "C": Decimal("1471.80")}
    assert len(values(league, "pgp")) == 3


def test_a_game_that_someone_left_is_not_rated_for_elo(league):
    play(league, "Ann", ("Bob", 2, {"status": "left"}))
    assert values(league, "elo") == {}
    assert values(league, "score") == {"Ann": 1020, "Bob": 980}
    assert values(league, "pgp") == {"Ann": 364, "Bob": 0}


def test_movement_is_places_gained_in_the_latest_week_of_play(league):
    play(league, "Ann", "Bob", on="2025-01-01")
    play(league, "Bob", "Ann", "Cleo", on="2025-01-08")
    assert [(line["name"], line["movement"]) for line in lines(league, "score")] == [
        ("Bob", 1),
        ("Ann", -1),
        ("Cleo", None),
    ]


@pytest.mark.parametrize("sort", ["rank", "-rank", "name", "-name", "games", "-games"])
@pytest.mark.parametrize("table", ["score", "h-rating"])
def test_sorting_filtering_and_paging_never_change_a_rank(league, table, sort):
    chance = random.Random(3)
    for _ in range(14):
        play(league, *chance.sample(entrants(25), 3))
    catch_up(league)
    ranking = SYSTEMS[table].rank(Ratings(league), Choice())
    ranking.columns["remainder"] = ranking.columns["player"] % 4
    whole, kept = ranking.lines(), ranking.at_least("remainder", 1)
    assert len({line["rank"] for line in whole}) < len(whole)
    assert [ranking.position_of(line["player"]) for line in whole] == list(range(len(whole)))

    column, direction = sort.removeprefix("-"), -1 if sort.startswith("-") else 1
    wanted = [line for line in whole if line["player"] % 4]
    if column == "name":
        wanted = sorted(wanted, key=lambda line: line.name)[::direction]
    else:
        wanted.sort(key=lambda line: direction * line[column])
    assert [line for start in range(0, 30, 4) for line in kept.lines(start, start + 4, sort)] == wanted
    rows, names = kept.whole(sort)
    assert (names, kept.ranks(rows).tolist()) == ([line.name for line in wanted], [line.rank for line in wanted])


class Numbered:
    def names(self, player_ids):
        return [(pk, f"{pk:03}", f"{pk:03}", "") for pk in player_ids]


@pytest.mark.parametrize("seed", range(40))
def test_any_page_is_in_order_when_most_players_are_level(seed):
    chance = random.Random(seed)
    count, order = chance.randint(1, 80), ("value", "second", "third", "fourth")[: chance.randint(1, 4)]
    choices = [[1] * chance.randint(1, 30) + [-(2**50), -3, 0, 2, 2**50] for _ in order]
    merits = [tuple(map(chance.choice, choices)) for _ in range(count)]
    ranking = Ranking(
        Numbered(), {"player": np.arange(count), **dict(zip(order, np.array(merits).T, strict=True))}, order
    )
    rank = [1 + sum(other > own for other in merits) for own in merits]

    for sort, sign in (("rank", 1), ("-rank", -1)):
        wanted = [(pk, rank[pk]) for _, pk in sorted((sign * rank[pk], pk) for pk in range(count))]
        for start in range(count):
            stop = start + chance.choice([1, 5, 80])
            assert [(line.player, line.rank) for line in ranking.lines(start, stop, sort)] == wanted[start:stop]
