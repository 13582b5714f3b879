"""Reading leagues, their names and their tables."""

from decimal import Decimal
from typing import Annotated, Any, Literal, TypeAlias

from django.http import Http404, HttpRequest
from ninja import Query

from laurels.api import schemas
from laurels.api.paging import USUAL, After, Limit, Offset, Text, by_slug, page
from laurels.api.reading import league_at, reads
from laurels.hosting.throttle import count_as_costly
from leagues.models import Board, Faction, League, Named
from ratings.choosing import choose, past_day
from ratings.engine.reading import Ratings
from ratings.ranking import Line
from ratings.systems import SYSTEMS
from ratings.systems.base import System

TableName: TypeAlias = Literal[tuple(SYSTEMS)]  # type: ignore[valid-type]


@reads("/leagues", schemas.Page[schemas.League], "Leagues")
def list_leagues(request: HttpRequest, after: After = "", limit: Limit = USUAL) -> Any:
    return by_slug(request, League.objects.all(), after, limit, league_shown)


@reads("/leagues/{slug:league}", schemas.LeagueDetail, "Leagues")
def get_league(request: HttpRequest, league: str) -> Any:
    """With its tables and seasons."""
    found = league_at(league)
    seasons = [{**vars(season), "closed": season.is_closed} for season in found.seasons.all()]
    return {**league_shown(found), "seasons": seasons}


@reads("/leagues/{slug:league}/boards", schemas.Page[schemas.Name], "Leagues")
def list_boards(request: HttpRequest, league: str, after: After = "", limit: Limit = USUAL) -> Any:
    return by_slug(request, Board.objects.public().filter(league=league_at(league)), after, limit, name_shown)


@reads("/leagues/{slug:league}/factions", schemas.Page[schemas.Name], "Leagues")
def list_factions(request: HttpRequest, league: str, after: After = "", limit: Limit = USUAL) -> Any:
    return by_slug(request, Faction.objects.public().filter(league=league_at(league)), after, limit, name_shown)


@reads("/leagues/{slug:league}/tables/{slug:table}", schemas.Table, "Leagues")
def get_table(
    request: HttpRequest,
    league: str,
    table: TableName,
    board: Text = "",
    season: Text = "",
    faction: Text = "",
    as_of: Annotated[str, Query(max_length=20, description="A date, as YYYY-MM-DD; that day is included.")] = "",
    offset: Offset = 0,
    limit: Limit = USUAL,
) -> Any:
    """In rank order. Score, h-rating and elo can be for one board; the season table, for one season and faction."""
    found, kind, day = league_at(league), SYSTEMS[table], past_day(as_of)
    if not kind.is_used_by(found):
        raise Http404
    choice, ratings = choose(found, kind, board, season, faction, day), Ratings(found, day)
    if day:
        count_as_costly(request)
    ranking = kind.rank(ratings, choice)
    lines = ranking.lines(offset, offset + limit)
    items = [
        {"player": {"id": line.player, "name": line.name, "slug": line.slug}, **standing_shown(kind, line)}
        for line in lines
    ]
    chosen = {name: each and each.name for name, each in choice._asdict().items()}
    facts = {"count": len(ranking), "updating": ratings.is_updating, **chosen}
    return facts | page(request, items, offset + limit < len(ranking), offset=offset + limit)


def tables_of(league: League) -> list[System]:
    return [table for table in SYSTEMS.values() if table.is_used_by(league)]


def league_shown(league: League) -> dict[str, Any]:
    shown = {name: getattr(league, name) for name in ("slug", "name", "description", "time_zone")}
    return {**shown, "made_up": league.is_demo, "tables": [table.name for table in tables_of(league)]}


def name_shown(named: Named) -> dict[str, Any]:
    return {"id": named.pk, "name": named.name, "slug": named.slug}


def standing_shown(table: System, line: Line) -> dict[str, Any]:
    values = {"rank": line.rank, **{column.name: column.value(line) for column in table.columns}}
    return {name: float(value) if isinstance(value, Decimal) else value for name, value in values.items()}
