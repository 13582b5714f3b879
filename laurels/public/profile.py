"""A player's page."""

import datetime as dt
from typing import NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from laurels.public.charts import rating_chart
from laurels.public.history import History
from laurels.public.rendering import at_address, contents, league_page, show
from laurels.public.seasons.profile import profile_seasons
from leagues.db.prepared import prepared
from leagues.models import League, Placing, Player
from ratings.engine.reading import Ratings
from ratings.formulas import pgp
from ratings.moments import day_at
from ratings.ranking import Line
from ratings.stats.career import Career, Mark
from ratings.stats.holdings import prospects
from ratings.systems.base import System
from ratings.systems.championship import CHAMPIONSHIP
from ratings.systems.h_rating import H_RATING
from ratings.systems.pgp import PGP, pgp_title
from ratings.tables import Choice

SHORT_LIST, LONG_LIST = 8, 2000


class Tile(NamedTuple):
    """Where the player stands in one system."""

    line: Line
    out_of: int
    peak: Mark | None


class NextRank(NamedTuple):
    held: str
    title: str  # Blank at the top.
    minimums: list[tuple[str, float, int, str]]  # Label, the player's figure, the minimum and their unit.
    promotions: list[tuple[str, dt.date, int]]  # Each rank reached, with its day and game.


@league_page
def profile(request: HttpRequest, league: League, slug: str) -> HttpResponse:
    player, ratings = at_address(league, Player, slug), Ratings(league)
    career, most = Career.of(ratings, player), LONG_LIST if request.GET.get("all") else SHORT_LIST
    tiles = tiles_of(request, ratings, player, career) if career else {}
    systems = [system for system in tiles if system.figure]
    charted = max(systems, key=lambda system: system.name == request.GET.get("chart"), default=None)
    return show(
        request,
        "profile.html",
        player=player,
        most=most,
        career=career,
        tiles=tiles,
        systems=systems,
        charted=charted,
        chart=charted and rating_chart(league, career, charted),
        history=career and History(request, ratings, player, career, systems),
        seasons=profile_seasons(ratings, player) if contents(request).shows("season") else None,
        events=placings_of(player.pk, most=most + 1),
        table_sizes=H_RATING in tiles and career.table_sizes(),
        next_rank=PGP in tiles and next_rank(league, career, tiles[PGP].line),
        points=CHAMPIONSHIP in ratings.systems and prospects(ratings, career, player.pk),
    )


def tiles_of(request: HttpRequest, ratings: Ratings, player: Player, career: Career) -> dict[System, Tile]:
    tiles = {}
    for system in (system for system in contents(request).tables if not system.by_season):
        ranking = system.rank(ratings, Choice())
        if line := ranking.line_of(player):
            tiles[system] = Tile(line, len(ranking), career.peak(system) if system.figure and system.has_peak else None)
    return tiles


@prepared
def placings_of(player_id: int, *, most: int) -> QuerySet[Placing, tuple[str, str, dt.date, int | None]]:
    placings = Placing.objects.filter(player=player_id, event__is_draft=False).order_by("-event__date", "-event_id")
    return placings.values_list("event__name", "event__slug", "event__date", "place")[:most]


def next_rank(league: League, career: Career, line: Line) -> NextRank:
    """From the player's line in the PGP table."""
    promotions = [(pgp_title(level), day_at(league, moment), game) for level, moment, game in career.promotions()]
    if line["level"] == len(pgp.RANKS):
        return NextRank(pgp_title(line["level"]), "", [], promotions)
    rank = pgp.RANKS[line["level"]]
    minimums = [
        (_("PGP"), line["value"], rank.pgp, ""),
        (_("Turn rate"), line["turn_rate"] / 100, rank.turn_rate, "%"),
        (_("Played turns"), line["played_turns"], rank.turns, ""),
    ]
    return NextRank(pgp_title(line["level"]), pgp_title(rank.level), minimums, promotions)
