"""Reading leagues, their tables, and their players, boards and factions."""

from decimal import Decimal
from typing import Annotated, Literal, TypeAlias

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.utils.text import capfirst, get_text_list
from ninja import Query

from laurels.api import schemas
from laurels.api.clubs import belonging_shown  # This also puts tables/clubs ahead of the address for any table.
from laurels.api.reading import USUAL, After, Limit, Offset, Search, Text, by_slug, page, player_at, reads
from laurels.api.showing import Shown, games_shown, name_shown
from laurels.hosting.throttle import count_as_costly
from laurels.web.finding import league_at
from leagues.models import Game, League, Named, Visibility
from leagues.names import references
from leagues.names.search import likeliest, words_of
from leagues.text import name_key
from ratings.choosing import choose, current_season, past_day, season_named
from ratings.engine.reading import Ratings
from ratings.ranking import Line
from ratings.seasons.invitations import Field, Place
from ratings.stats.career import Career
from ratings.systems import SYSTEMS, shown_by
from ratings.systems.base import System
from ratings.tables import Choice

TableName: TypeAlias = Literal[tuple(SYSTEMS)]  # type: ignore[valid-type]
BY_BOARD = capfirst(get_text_list([name for name, system in SYSTEMS.items() if system.by_board], "and"))
ABOUT_TABLES = (
    f"In rank order. {BY_BOARD} can be for one board or, in a league with season ladders, one season; "
    "the season table, for one season and faction."
)


@reads("/leagues", schemas.Page[schemas.League], "Leagues")
def list_leagues(request: HttpRequest, after: After = "", limit: Limit = USUAL) -> Shown:
    """The public ones."""
    return by_slug(request, League.objects.filter(visibility=Visibility.PUBLIC), after, limit, league_shown)


@reads("/leagues/{slug:league}", schemas.LeagueDetail, "Leagues")
def get_league(request: HttpRequest, league: str) -> Shown:
    """With its tables and seasons."""
    found = league_at(league)
    seasons = [{**vars(season), "closed": season.is_closed} for season in found.seasons.all()]
    return {**league_shown(found), "seasons": seasons}


@reads("/leagues/{slug:league}/boards", schemas.Page[schemas.Name], "Leagues")
def list_boards(
    request: HttpRequest, league: str, search: Search = "", after: After = "", limit: Limit = USUAL
) -> Shown:
    found = league_at(league)
    return names(request, found, found.boards.public(), search, after, limit)


@reads("/leagues/{slug:league}/factions", schemas.Page[schemas.Name], "Leagues")
def list_factions(
    request: HttpRequest, league: str, search: Search = "", after: After = "", limit: Limit = USUAL
) -> Shown:
    found = league_at(league)
    return names(request, found, found.factions.public(), search, after, limit)


@reads("/leagues/{slug:league}/tables/{slug:table}", schemas.Table, "Leagues", ABOUT_TABLES)
def get_table(
    request: HttpRequest,
    league: str,
    table: TableName,
    board: Text = "",
    season: Text = "",
    faction: Text = "",
    region: Text = "",
    as_of: Annotated[str, Query(max_length=20, description="A date, as YYYY-MM-DD; that day is included.")] = "",
    offset: Offset = 0,
    limit: Limit = USUAL,
) -> Shown:
    found, system, day = league_at(league), SYSTEMS[table], past_day(as_of)
    if not system.is_used_by(found):
        raise Http404
    choice, ratings = choose(found, system, board, season, faction, day, region), Ratings(found, day)
    if day:
        count_as_costly(request)
    ranking, marks = system.rank(ratings, choice), system.marks(ratings, choice)
    items = [
        {"player": {"id": line.player, "name": line.name, "slug": line.slug}, **standing_shown(system, line)}
        | {name: each.get(line.player) or None for name, each in marks.items()}
        for line in ranking.lines(offset, offset + limit)
    ]
    chosen = {name: each and each.name for name, each in choice._asdict().items()}
    facts = {"count": len(ranking), "updating": ratings.is_updating, **chosen}
    return {**facts, **page(request, items, offset + limit < len(ranking), offset=offset + limit)}


@reads("/leagues/{slug:league}/field", schemas.SeasonField, "Leagues")
def get_field(request: HttpRequest, league: str, season: Text = "") -> Shown:
    """Who is offered a place in a season's final, with their answers, and who is next in line."""
    found = league_at(league)
    if not found.uses_season:
        raise Http404
    field = Field.of(season_named(found, season))
    places, waiting = ([place_shown(each) for each in part] for part in (field.offered(), field.next_in_line()))
    return {"season": field.season.name, "places": places, "next_in_line": waiting}


def place_shown(place: Place) -> Shown:
    player = {"id": place.player, "name": place.name, "slug": place.slug}
    return {"player": player, "rank": place.rank, "qualified": place.route or None, "invitation": place.answer or None}


def league_shown(league: League) -> Shown:
    shown = {name: getattr(league, name) for name in ("slug", "name", "description", "time_zone")}
    return {**shown, "made_up": league.is_demo, "tables": [system.name for system in shown_by(league)]}


def names(request: HttpRequest, league: League, rows: QuerySet[Named], search: str, after: str, limit: int) -> Shown:
    """A search gives one page, with the likeliest first."""
    if not search:
        return by_slug(request, rows, after, limit, name_shown)
    count_as_costly(request)
    found = likeliest(league, rows, search, limit) if words_of(search) else []
    return page(request, [match._asdict() for match in found], more=False)


def standing_shown(system: System, line: Line) -> Shown:
    values = {"rank": line.rank, **{column.name: column.value(line) for column in system.columns}}
    return {name: float(value) if isinstance(value, Decimal) else value for name, value in values.items()}


@reads("/leagues/{slug:league}/players", schemas.Page[schemas.Name], "Players", guarded="reference")
def list_players(
    request: HttpRequest,
    league: str,
    name: Text = "",
    search: Search = "",
    reference: Text = "",
    after: After = "",
    limit: Limit = USUAL,
) -> Shown:
    """Those with a public result. `name` finds everyone of that name, whatever its case and spacing.

    `reference` is your own id for a player, and needs the league's token.
    """
    found = league_at(league)
    players = found.players.public().filter(**{"key": name_key(name)} if name else {})
    if reference:
        players = players.filter(id__among=list(references.find(found, [reference]).values()))
    return names(request, found, players, search, after, limit)


@reads("/leagues/{slug:league}/players/{slug:player}", schemas.Player, "Players")
def get_player(request: HttpRequest, league: str, player: str, season: Text = "") -> Shown:
    """With their line in each table or, given a `season`, in each of that season's."""
    found = league_at(league)
    who, ratings, standings = player_at(found, player), Ratings(found), {}
    asked = season_named(found, season) if season else None
    for system in shown_by(found):
        chosen = asked or (current_season(found, table=system) if system.by_season else None)
        has_table = system.has_seasons_in(found) if chosen else not system.by_season
        if has_table and (own := system.line_of(ratings, Choice(season=chosen), who)):
            standings[system.name] = standing_shown(system, own.line)
    return {**name_shown(who), "standings": standings, **belonging_shown(who)}


@reads("/leagues/{slug:league}/players/{slug:player}/history", schemas.Page[schemas.Played], "Players")
def get_history(request: HttpRequest, league: str, player: str, offset: Offset = 0, limit: Limit = USUAL) -> Shown:
    """The player's games that count, newest first, with what each changed. For their events, filter the events."""
    found = league_at(league)
    who, ratings = player_at(found, player), Ratings(found)
    career = Career.of(ratings, who)[::-1]
    listed = career[offset : offset + limit]
    games = {game["id"]: game for game in games_shown(found, Game.objects.public().filter(id__among=listed.game_ids))}
    steps = {system.name: listed.steps(system) for system in ratings.systems if system.figure}
    items = [
        {
            "game": games[pk],
            "changes": {name: {"before": each[row][0], "after": each[row][1]} for name, each in steps.items()},
        }
        for row, pk in enumerate(listed.game_ids)
        if pk in games
    ]
    return page(request, items, offset + limit < len(career), offset=offset + limit)
