"""Reading players and their history."""

from django.http import HttpRequest

from laurels.api import schemas
from laurels.api.leagues import name_shown, standing_shown
from laurels.api.paging import USUAL, After, Limit, Offset, Text, by_slug, page
from laurels.api.reading import Json, league_at, player_at, reads
from laurels.api.showing import games_shown
from leagues.models import Game, Player
from leagues.text import name_key
from ratings.choosing import current_season
from ratings.engine.reading import Ratings
from ratings.stats.career import Career
from ratings.systems import shown_by
from ratings.tables import Choice


@reads("/leagues/{slug:league}/players", schemas.Page[schemas.Name], "Players")
def list_players(request: HttpRequest, league: str, name: Text = "", after: After = "", limit: Limit = USUAL) -> Json:
    """Those with a public result. `name` finds everyone of that name, whatever its case and spacing."""
    players = Player.objects.public().filter(league=league_at(league))
    return by_slug(request, players.filter(key=name_key(name)) if name else players, after, limit, name_shown)


@reads("/leagues/{slug:league}/players/{slug:player}", schemas.Player, "Players")
def get_player(request: HttpRequest, league: str, player: str) -> Json:
    """With their line in each table."""
    found = league_at(league)
    who, ratings, standings = player_at(found, player), Ratings(found), {}
    for system in shown_by(found):
        season = current_season(found) if system.by_season else None
        if system.by_season and not season:
            continue
        ranking = system.rank(ratings, Choice(season=season))
        if line := ranking.line_of(who):
            standings[system.name] = standing_shown(system, line)
    return {**name_shown(who), "standings": standings}


@reads("/leagues/{slug:league}/players/{slug:player}/history", schemas.Page[schemas.Played], "Players")
def get_history(request: HttpRequest, league: str, player: str, offset: Offset = 0, limit: Limit = USUAL) -> Json:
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
