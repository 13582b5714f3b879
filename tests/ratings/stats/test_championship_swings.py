"""The Championship Points that each game moved are those that the rules give, wherever the pages break."""

import datetime as dt
import random
from collections import defaultdict

import pytest

from leagues.models import Board, Player
from leagues.names import matching
from leagues.results.entries import GameEntry, SeatEntry, game_entries
from leagues.services import games
from leagues.services.editing import COMMAND_LINE, editing
from ratings.engine import seats
from ratings.engine.check import differences
from ratings.engine.reading import Ratings
from ratings.engine.recompute import catch_up
from ratings.models import PackedPage
from ratings.moments import Point, moment_of
from ratings.stats.championship import Contest
from ratings.stats.explain import explain
from ratings.systems import contenders
from ratings.systems.contenders import CONTENDERS
from tests.factories import entrants
from tests.leagues.history.helpers import do
from tests.ratings import by_the_rules

LARGEST_GAME = 6


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(CONTENDERS, "per_page", 3)
    monkeypatch.setattr(contenders, "CARRIED_OVER", 10 + 3 + LARGEST_GAME)
    monkeypatch.setattr(seats, "BATCH", 37)


def random_games(edit, chance, count):
    """Many share a day, so that players tie. Some have a guest, joint winners or teams."""
    players = list(matching.find_or_add(edit, Player, entrants(90)).values())
    boards = list(matching.find_or_add(edit, Board, ["Delta", "Fjord"]).values())
    for _ in range(count):
        table = [SeatEntry(pk, place) for place, pk in enumerate(chance.sample(players, chance.randint(4, 6)), 1)]
        oddity = chance.randrange(12)
        if oddity == 0:
            table[0].player_id = None
        elif oddity == 1:
            table[1].place = 1
        elif oddity == 2:
            table[0].team, table[1].team, table[1].place = "A", "A", 1
        day = dt.datetime(2025, 1, chance.randint(1, 25), tzinfo=dt.UTC)
        yield GameEntry(day, table, board_id=boards[chance.random() < 0.15])


def add(league, chance, count):
    with editing(league, COMMAND_LINE) as edit:
        games.add_games(edit, list(random_games(edit, chance, count)))
    catch_up(league)


def test_every_games_swings_follow_the_rules_after_additions_and_deletions(league, django_assert_num_queries):
    chance = random.Random(4)
    add(league, chance, 130)
    for _ in range(4):
        add(league, chance, 1)
        do(league, games.delete_games, [chance.choice(league.games.order_by("id")).pk])
        catch_up(league)
        assert list(differences(league)) == []
    sizes = [len(page.data) // CONTENDERS.record.itemsize for page in PackedPage.objects.filter(kind=CONTENDERS.number)]
    assert len(sizes) > 30
    assert max(sizes) > contenders.CARRIED_OVER

    ratings, entries = Ratings(league), game_entries(league.games.all())
    boards = {pk: defaultdict(by_the_rules.Standing) for pk in league.boards.values_list("id", flat=True)}
    bystanders = 0
    for game in league.games.filter(has_teams=False).in_order():
        scope, table = boards[game.board_id], entries[game.pk].seats
        before = by_the_rules.championship({game.board_id: scope})
        standings = [scope[seat.player_id] if seat.player_id else by_the_rules.Standing() for seat in table]
        by_the_rules.wargear(standings, [seat.place for seat in table], (game.played_at, game.round))
        after = by_the_rules.championship({game.board_id: scope})
        every = {pk: (before.get(pk, 0), after.get(pk, 0)) for pk in before | after}
        expected = {pk: points for pk, points in every.items() if points[0] != points[1]}
        with django_assert_num_queries(1):
            contest = Contest(ratings, game.board_id, Point(moment_of(game.played_at), game.pk))
        (swings,) = contest.swings(explain(ratings, game).board.after[None])
        assert {each.player: (each.before.points, each.after.points) for each in swings} == expected
        bystanders += len(expected.keys() - {seat.player_id for seat in table})
    assert bystanders > 20
