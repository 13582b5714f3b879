"""The first three in closed seasons' game tables."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from leagues.db import raw_rows
from leagues.db.prepared import prepared
from leagues.models import League, Player, Season
from ratings.models import Medal
from ratings.systems import season_tables
from ratings.systems.base import System


class Medallist(NamedTuple):
    rank: int
    value: str
    name: str
    slug: str
    faction: None = None  # So that it counts among a player's honours as a place in a season's points does.


def podiums(league: League, seasons: Sequence[Season]) -> dict[int, dict[System, list[Medallist]]]:
    """By season, then for each table that the league shows: in rank order, and empty if there are none."""
    systems, found = season_tables(league), defaultdict(list)
    if systems:
        medals = Medal.objects.filter(season__id__among=[season.pk for season in seasons])
        columns = ("season_id", "system", "rank", "value", "player__name", "player__slug")
        for season_id, system, *medal in raw_rows(medals.order_by("rank", "player__plain_name").values_list(*columns)):
            found[season_id, system].append(Medallist(*medal))
    return {season.pk: {system: found[season.pk, system.name] for system in systems} for season in seasons}


@prepared
def firsts_of(player_id: int) -> QuerySet[Medal, tuple[str, str]]:
    return (
        Medal.objects.filter(player=player_id, rank=1)
        .order_by("-season__first_day", "id")
        .values_list("system", "season__name")
    )


def titles_of(league: League, player: Player) -> list[tuple[System, str]]:
    """Each with its season's name, latest first."""
    shown = {system.name: system for system in season_tables(league)}
    return [(shown[name], season) for name, season in firsts_of(player.pk) if name in shown] if shown else []
