"""Reading players and their history."""

from typing import Any

from django.http import HttpRequest

from laurels.api import schemas
from laurels.api.leagues import name_shown, standing_shown, tables_of
from laurels.api.paging import USUAL, After, Limit, Offset, Text, by_slug, page
from laurels.api.reading import league_at, player_at, reads
from laurels.api.showing import games_shown
from leagues.models import Game, Player
from leagues.text import name_key
from ratings.choosing import current_season
from ratings.engine.reading import Ratings
from ratings.engine.records import Array
from ratings.formulas.numbers import scaled
from ratings.tables import Choice


@reads("/leagues/{slug:league}/players", schemas.Page[schemas.Name], "Players")
def list_players(request: HttpRequest, league: str, name: Text = "", after: After = "", limit: Limit = USUAL) -> Any:
    """Those with a public result. `name` finds everyone of that name, whatever its case and spacing."""
    players = Player.objects.public().filter(league=league_at(league))
    return by_slug(request, players.filter(key=name_key(name)) if name else players, after, limit, name_shown)


@reads("/leagues/{slug:league}/players/{slug:player}", schemas.Player, "Players")
def get_player(request: HttpRequest, league: str, player: str) -> Any:
    """With their line in each table."""
    found = league_at(league)
    who, ratings, standings = player_at(found, player), Ratings(found), {}
    for table in tables_of(found):
        season = current_season(found) if table.by_season else None
        if table.by_season and not season:
            continue
        ranking = table.rank(ratings, Choice(season=season))
        if line := ranking.line_of(who):
            standings[table.name] = standing_shown(table, line)
    return {**name_shown(who), "standings": standings}


@reads("/leagues/{slug:league}/players/{slug:player}/history", schemas.Page[schemas.Played], "Players")
def get_history(request: HttpRequest, league: str, player: str, offset: Offset = 0, limit: Limit = USUAL) -> Any:
    """The player's games that count, newest first, with what each changed. For their events, filter the events."""
    found = league_at(league)
    career = Ratings(found).career(player_at(found, player).pk)[::-1]
    records = career[offset : offset + limit]
    # Until a recompute catches up, a career can hold a game that was just hidden.
    games = {game["id"]: game for game in games_shown(found, Game.objects.public().filter(id__among=records["game"]))}
    steps = {name: steps_in(records, name) for name in ("score", "elo", "pgp") if getattr(found, f"uses_{name}")}
    items = [
        {"game": games[pk], "changes": {name: column[row] for name, column in steps.items()}}
        for row, pk in enumerate(records["game"].tolist())
        if pk in games
    ]
    return page(request, items, offset + limit < len(career), offset=offset + limit)


def steps_in(records: Array, name: str) -> list[schemas.Step]:
    """Elo is given to two places, as in its table."""
    columns = (records[f"{name}_before"], records[name])
    before, after = ((scaled(each, 100) / 100 if name == "elo" else each).tolist() for each in columns)
    return [{"before": old, "after": new} for old, new in zip(before, after, strict=True)]
