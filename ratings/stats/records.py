"""A board's records. Each is read from an index or from the board's standings, however many games it has.

A game that is stored with a date in the future sets none.
"""

from typing import NamedTuple

import numpy as np
from django.db.models import Count

from leagues.models import Board, Cooperative, Seat, Status
from leagues.results.checks import DateCheck
from ratings.engine.arrays import pick
from ratings.engine.reading import Ratings
from ratings.engine.scopes import BY_BOARD
from ratings.moments import moment_of

MOST_HOLDERS = 3
SHORTEST_STREAK = 2


class Holder(NamedTuple):
    name: str
    slug: str
    game: int


class Record(NamedTuple):
    value: float
    holders: list[Holder]
    others: int = 0  # Who share it, and are not named.


class Together(NamedTuple):
    """Co-operative and solo games."""

    won: int
    lost: int


def best_score(board: Board, is_cooperative: bool) -> Record | None:
    """In the first game to reach it. Of co-operative and solo games, only those that were won."""
    column = "low_score" if board.lowest_wins else "high_score"
    # Not `counts=True`, which SQLite is given as a bare column and cannot look up in an index.
    games = board.games.filter(counts__in=[not is_cooperative], **{f"{column}__isnull": False})
    # As a plain range, it could send the planner to the index by time.
    games = games.exclude(played_at__gte=DateCheck(board.league).end)
    best = games.order_by(column if board.lowest_wins else f"-{column}", "played_at", "round", "id")
    for pk, score in best.values_list("id", column)[:1]:
        seats = Seat.objects.filter(game=pk, score=score, status=Status.FINISHED, player__isnull=False)
        names = seats.order_by("id").values_list("player__name", "player__slug")
        return Record(score, [Holder(*each, pk) for each in names[:MOST_HOLDERS]], max(len(names) - MOST_HOLDERS, 0))
    return None


def most(ratings: Ratings, board: Board, field: str, game_field: str, least: int) -> Record | None:
    standings, dates = ratings.standings(BY_BOARD, board.pk), DateCheck(ratings.league)
    if (standings["last_played"] >= moment_of(dates.end)).any():
        standings = Ratings(ratings.league, dates.last_day).standings(BY_BOARD, board.pk)
    if (value := int(standings[field].max(initial=0))) < least:
        return None
    level = pick(standings, standings[field] == value)
    games = dict(level[np.argsort(level[game_field], kind="stable")[:MOST_HOLDERS]][["player", game_field]].tolist())
    # Until a recompute catches up, the standings can name a game that was just hidden or deleted.
    ids = set(games.values())
    if ratings.is_updating and board.games.counted().filter(id__among=ids).count() < len(ids):
        return None
    holders = [Holder(name, slug, games[pk]) for pk, _plain, name, slug in sorted(ratings.names(list(games)))]
    return Record(value, holders, len(level) - len(games)) if holders else None


def most_wins(ratings: Ratings, board: Board) -> Record | None:
    return most(ratings, board, "victories", "last_win", 1)


def longest_streak(ratings: Ratings, board: Board) -> Record | None:
    return most(ratings, board, "best_streak", "best_streak_game", SHORTEST_STREAK)


def played_together(board: Board) -> Together | None:
    games = dict(board.games.public().cooperative().values_list("cooperative").annotate(Count("id")))
    return Together(games.get(Cooperative.WON, 0), games.get(Cooperative.LOST, 0)) if games else None
