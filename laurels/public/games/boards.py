"""The list of boards, and each one's page."""

import datetime as dt
from collections import defaultdict
from itertools import islice
from typing import NamedTuple

from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from laurels.hosting.throttle import costly
from laurels.public.charts import activity_chart
from laurels.public.games.factions import with_names
from laurels.public.paging import page_of
from laurels.public.rendering import at_address, contents, league_page, show
from laurels.public.results import latest_games
from leagues.models import Board, Faction, Game, League, Player
from ratings.engine.reading import Ratings
from ratings.formulas import championship
from ratings.stats import records, win_rates
from ratings.stats.championship import holdings_on
from ratings.systems import shown_by, with_sources
from ratings.systems.score import SCORE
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
    ratings = contents(request).ratings()
    games, known = win_rates.games_by_board(ratings), league.boards.public() if ratings.is_updating else league.boards
    listed = [pk for pk in known.order_by("plain_name").values_list("id", flat=True) if games[pk]]
    rows = page_of(request, sorted(listed, key=lambda pk: -games[pk]), 50)
    leading = leaders(ratings, list(rows) if league.uses_championship else [])
    latest = Game.objects.not_hidden().filter(board=OuterRef("pk")).newest_first().values("played_at")[:1]
    found = Board.objects.filter(id__among=list(rows)).values_list("id", "name", "slug", Subquery(latest))
    shown = {
        pk: BoardLine(name, slug, games[pk], league.day_of(last), leading[pk]) for pk, name, slug, last in found if last
    }
    lines = [shown[pk] for pk in rows if pk in shown]
    return show(request, "games/boards.html", boards=lines, pager=rows)


def leaders(ratings: Ratings, board_ids: list[int]) -> dict[int, list[Player]]:
    first = [held for held in holdings_on(ratings, board_ids) if held.rank == 1]
    players, found = ratings.players.filter(id__among=[held.player for held in first]).in_bulk(), defaultdict(list)
    for held in first:
        if held.player in players:
            found[held.board].append(players[held.player])
    return found


@league_page
@costly
def board(request: HttpRequest, league: League, slug: str) -> HttpResponse:
    found, ratings = at_address(league, Board, slug), contents(request).ratings()
    systems = [system for system in with_sources(shown_by(league)) if system.by_board]
    systems.sort(key=lambda system: not system.figure)
    room = max(2, sum(bool(system.figure) for system in systems))  # Every running figure; another only to fill a row.
    rankings = {system: system.rank(ratings, Choice(found)) for system in systems[:room]}
    tops = [(system, ranking.lines(0, len(championship.POINTS))) for system, ranking in rankings.items()]
    periods, rates = win_rates.activity_on(ratings, found), win_rates.of_factions(ratings, found)
    together = records.played_together(found) if contents(request).has_cooperative else None
    return show(
        request,
        "games/board.html",
        board=found,
        records=records_of(ratings, found, together),
        together=together,
        tops=[(system, lines) for system, lines in tops if lines],
        points={held.player: held.points for held in holdings_on(ratings, [found.pk])},
        points_beside=league.uses_championship and SCORE,
        game_count=sum(periods.games.values()),
        player_count=max(map(len, rankings.values()), default=0),
        activity=activity_chart(periods),
        factions=with_names(ratings, Faction, dict(islice(rates.items(), MOST_FACTIONS))),
        faction_count=len(rates),
        games=latest_games(league, found.games.all(), 5),
    )


def records_of(ratings: Ratings, board: Board, together: records.Together | None) -> list[tuple[str, records.Record]]:
    found = {
        _("Best score"): records.best_score(board, is_cooperative=False),
        _("Most wins"): records.most_wins(ratings, board),
        _("Longest winning streak"): records.longest_streak(ratings, board),
        _("Best co-operative or solo win"): records.best_score(board, is_cooperative=True) if together else None,
    }
    return [(label, record) for label, record in found.items() if record]
