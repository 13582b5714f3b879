"""The list of boards, and each one's page."""

import datetime as dt
from collections import defaultdict
from typing import NamedTuple

from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse

from laurels.hosting.throttle import costly
from laurels.public.games.figures import activity, top
from laurels.public.paging import page_of
from laurels.public.rendering import at_address, league_page, show
from laurels.public.results import latest_games
from leagues.db import whole_numbers
from leagues.models import Board, Faction, Game, League, Player
from ratings.engine.reading import Ratings
from ratings.formulas import championship
from ratings.moments import ROUNDS_IN_A_SECOND, Seconds
from ratings.stats import win_rates
from ratings.systems import SYSTEMS
from ratings.systems.base import System
from ratings.systems.contenders import HOLDERS
from ratings.tables import Choice

MOST_FACTIONS = 40


class BoardLine(NamedTuple):
    name: str
    slug: str
    games: int
    last_played: dt.date
    leaders: list[Player]


@league_page
@costly
def boards(request: HttpRequest, league: League) -> HttpResponse:
    played = Game.objects.public().filter(board__league=league).values_list("board")
    totals = {pk: (games, last) for pk, games, last in played.annotate(Count("id"), Max("played_at"))}
    listed = league.boards.filter(id__among=totals).order_by("plain_name").values_list("id", "name", "slug")
    rows = page_of(request, sorted(listed, key=lambda row: -totals[row[0]][0]), 50)
    leading = leaders(Ratings(league), [row[0] for row in rows if league.uses_championship])
    lines = [BoardLine(name, slug, totals[pk][0], league.day_of(totals[pk][1]), leading[pk]) for pk, name, slug in rows]
    return show(request, "games/boards.html", boards=lines, pager=rows)


def leaders(ratings: Ratings, board_ids: list[int]) -> dict[int, list[Player]]:
    held = ratings.summary(HOLDERS, board_ids)
    first = held[held["rank"] == 1]
    players, found = ratings.players.filter(id__among=first["player"]).in_bulk(), defaultdict(list)
    for board_id, player_id in first[["board", "player"]].tolist():
        if player_id in players:
            found[board_id].append(players[player_id])
    return found


@league_page
@costly
def board(request: HttpRequest, league: League, slug: str) -> HttpResponse:
    found, ratings = at_address(league, Board, slug), Ratings(league)
    rankings = [(table, table.rank(ratings, Choice(found))) for table in top_tens(league)]
    tops = [(table, ranking.lines(0, len(championship.POINTS))) for table, ranking in rankings]
    (seconds,) = whole_numbers(found.games.public(), Seconds("played_at"))
    sample = win_rates.latest_of(found.games.all())
    rates = win_rates.win_rates(sample.seats, sample.seats["faction"])
    return show(
        request,
        "games/board.html",
        board=found,
        tops=[(table, lines) for table, lines in tops if lines],
        points=dict(ratings.summary(HOLDERS, [found.pk])[["player", "points"]].tolist()),
        game_count=len(seconds),
        player_count=max((len(ranking) for _, ranking in rankings), default=0),
        activity=activity(league, seconds * ROUNDS_IN_A_SECOND),
        factions=top(Faction, rates, MOST_FACTIONS),
        faction_count=len(rates),
        window=sample.is_partial and win_rates.MOST_GAMES,
        games=latest_games(league, found.games.all(), 5),
    )


def top_tens(league: League) -> list[System]:
    """Championship Points follow from the score, whether or not that is shown elsewhere. Two tables fill a row."""
    wanted = {
        "score": league.uses_score or league.uses_championship,
        "elo": league.uses_elo,
        "h-rating": league.uses_h_rating,
    }
    return [SYSTEMS[name] for name in wanted if wanted[name]][:2]
