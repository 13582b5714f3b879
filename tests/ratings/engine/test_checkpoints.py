"""Looking back through checkpoints gives what a replay of only the earlier games gives."""

import datetime as dt
import random

import pytest

from leagues.models import Board, Player
from leagues.names import matching
from leagues.results.entries import GameEntry, SeatEntry
from leagues.services import games
from leagues.services.editing import COMMAND_LINE, editing
from ratings.engine.check import differences
from ratings.engine.layout import layout_with
from ratings.engine.reading import Ratings, Trial
from ratings.engine.recompute import catch_up
from ratings.engine.scopes import BY_BOARD, BY_SEASON, OVERALL, SCOPES
from ratings.models import PackedPage
from ratings.systems import SYSTEMS
from ratings.systems.contenders import HOLDERS
from ratings.tables import Choice
from tests.factories import make_league

FIRST, DAYS, GAMES_A_DAY = dt.datetime(2025, 10, 20, 12, tzinfo=dt.UTC), 24, 5


def day(number):
    return FIRST.date() + dt.timedelta(number)


@pytest.fixture
def busy(db, monkeypatch):
    """Entered a few days at a time, some of them late, with pages so small that it has many checkpoints."""
    monkeypatch.setattr("ratings.engine.layout.SEATS_IN_A_LOG_PAGE", 7)
    monkeypatch.setattr("ratings.engine.layout.PAGES_TO_A_CHECKPOINT", 2)
    monkeypatch.setattr("ratings.engine.scopes.PLAYERS_IN_A_BLOCK", 2)
    monkeypatch.setattr("ratings.engine.seats.SEATS_IN_A_SHARE", 300)
    monkeypatch.setattr("ratings.engine.seats.BATCH", 9)
    layout_with.cache_clear()
    league, chance = make_league(season_ladders=True, carry_over=50), random.Random(1)
    with editing(league, COMMAND_LINE) as edit:
        players = [each.pk for each in matching.add_all(edit, [Player(name=f"P{n}") for n in range(30)])]
        boards = [each.pk for each in matching.add_all(edit, [Board(name="A"), Board(name="B")])]
    for number in sorted(range(DAYS), key=lambda number: number + 6 * chance.random()):
        tables = [chance.sample(players[: 8 + number], chance.randint(2, 6)) for _ in range(GAMES_A_DAY)]
        seats = [[SeatEntry(player, place) for place, player in enumerate(table, 1)] for table in tables]
        with editing(league, COMMAND_LINE) as edit:
            when = FIRST + dt.timedelta(number)
            games.add_games(edit, [GameEntry(when, each, board_id=chance.choice(boards)) for each in seats])
        if number % 3:
            catch_up(league)
    catch_up(league)
    league.refresh_from_db()
    yield league
    layout_with.cache_clear()


def replayed(league, number):
    return Trial(league, Ratings(league).replayed, day(number))


def test_every_earlier_table_is_that_of_a_replay(busy):
    assert list(differences(busy)) == []
    assert all(PackedPage.objects.filter(kind=scope.checkpoint_kind).count() > 3 for scope in SCOPES)
    groups = [(OVERALL, 0), *((BY_BOARD, each.pk) for each in busy.boards.all())]
    groups += [(BY_SEASON, each.pk) for each in busy.seasons.all()]
    for number in range(-1, DAYS + 1, 2):
        stored, fresh = Ratings(busy, day(number)), replayed(busy, number)
        for scope, group in groups:
            assert stored.standings(scope, group).tolist() == fresh.standings(scope, group).tolist()
        assert stored.summary(HOLDERS).tolist() == fresh.summary(HOLDERS).tolist()


def test_movement_covers_the_whole_week_however_busy(busy, monkeypatch):
    for choice in (Choice(), Choice(board=busy.boards.earliest("id"))):
        for last, as_of in ((DAYS - 1, None), (10, day(10))):
            was = {line.player: line.rank for line in SYSTEMS["elo"].rank(replayed(busy, last - 7), choice).lines()}
            for most_pages in (2, 64):
                monkeypatch.setattr("ratings.engine.reading.MOST_RECENT_PAGES", most_pages)
                lines = SYSTEMS["elo"].rank(Ratings(busy, as_of), choice).lines(with_movement=True)
                moved = [was[line.player] - line.rank if line.player in was else None for line in lines]
                assert [line.movement for line in lines] == moved
                assert any(moved)
