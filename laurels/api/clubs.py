"""Clubs and regions: their lists, the season's club table, and putting a player in one."""

from django.http import Http404, HttpRequest
from pydantic import BaseModel, Field

from laurels.api import schemas
from laurels.api.mentions import Names
from laurels.api.reading import USUAL, After, Limit, Offset, Text, by_slug, only, page, reads
from laurels.api.showing import Shown, name_shown
from laurels.api.tokens import editing_by_token
from laurels.api.writing import writes
from laurels.hosting.throttle import count_as_costly
from laurels.web.finding import league_at
from leagues.models import Action, Club, Player, Region
from leagues.names.belonging import GROUPS, move
from ratings.choosing import choose, past_day
from ratings.engine.reading import Ratings
from ratings.seasons.clubs import club_table
from ratings.systems.season import SEASON

OR_NONE = f"{schemas.BY_NAME} Null for none; left out, it stays as it is."


class ClubLine(BaseModel):
    rank: int
    club: schemas.Name
    value: float
    members: int = Field(description="Those in the season's table.")


class ClubTable(schemas.Page[ClubLine]):
    count: int
    season: str
    updating: bool


class BelongingIn(schemas.Input):
    club: schemas.Mention | None = Field(None, description=OR_NONE, examples=["Lantern Knights"])
    region: schemas.Mention | None = Field(None, description=OR_NONE, examples=["North"])


class Belonging(BaseModel):
    club: schemas.Name | None
    region: schemas.Name | None


def belonging_shown(player: Player) -> Shown:
    return {"club": player.club and name_shown(player.club), "region": player.region and name_shown(player.region)}


@reads("/leagues/{slug:league}/clubs", schemas.Page[schemas.Name], "Leagues")
def list_clubs(request: HttpRequest, league: str, after: After = "", limit: Limit = USUAL) -> Shown:
    return by_slug(request, Club.objects.public().filter(league=league_at(league)), after, limit, name_shown)


@reads("/leagues/{slug:league}/regions", schemas.Page[schemas.Name], "Leagues")
def list_regions(request: HttpRequest, league: str, after: After = "", limit: Limit = USUAL) -> Shown:
    return by_slug(request, Region.objects.public().filter(league=league_at(league)), after, limit, name_shown)


@reads("/leagues/{slug:league}/tables/clubs", ClubTable, "Leagues", "A season's clubs, in rank order.")
def get_club_table(
    request: HttpRequest, league: str, season: Text = "", as_of: Text = "", offset: Offset = 0, limit: Limit = USUAL
) -> Shown:
    found, day = league_at(league), past_day(as_of)
    if not found.uses_season:
        raise Http404
    count_as_costly(request)
    choice, ratings = choose(found, SEASON, season=season, as_of=day), Ratings(found, day)
    assert choice.season
    lines = club_table(choice.season, SEASON.rank(ratings, choice))
    items = [line._asdict() | {"club": name_shown(line.club)} for line in lines[offset : offset + limit]]
    facts = {"count": len(lines), "season": choice.season.name, "updating": ratings.is_updating}
    return {**facts, **page(request, items, offset + limit < len(lines), offset=offset + limit)}


@writes("PATCH", "players/{slug:player}", {200: Belonging}, "Players")
def move_player(request: HttpRequest, league: str, player: str, belonging: BelongingIn) -> Shown:
    """Sets their club, their region, or both. Closed seasons keep who belonged where."""
    with editing_by_token(request, league, Action.EDIT) as edit:
        players = edit.league.players
        who = only([*players.filter(slug=player)] or [*players.filter(aliases__slug=player)])
        for kind in sorted(belonging.model_fields_set):
            move(edit, kind, {who.pk: Names(edit).ids_of(GROUPS[kind], [getattr(belonging, kind)])[0]})
        who.refresh_from_db()
        return belonging_shown(who)
