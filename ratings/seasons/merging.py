"""Carrying a closed season's lines over to a merged player or faction, and back, without changing a figure."""

from collections import defaultdict

from django.utils.translation import gettext as _
from pydantic_core import from_json

from leagues.errors import SeasonClosed
from leagues.models import Season
from leagues.names.reassigning import Reassigned
from ratings.models import SeasonStanding


def carry_over(season: Season, events: Reassigned) -> None:
    """Refuses unless every player and faction in the tables becomes exactly one, and no two become the same."""
    # Where each event's placing of a player goes: to which player, with which faction.
    destinations = {
        (pk, old.player_id): (new.player_id, new.faction_id)
        for pk, (before, after) in events.items()
        for old, new in zip(before.placings, after.placings, strict=True)
    }
    players, factions = defaultdict(set), defaultdict(set)
    for line in season.standings.all():
        for event, _place, _points in from_json(line.scores_json):
            player, faction = destinations.get((event, line.player_id), (line.player_id, line.faction_id))
            players[line.player_id].add(player)
            if line.faction_id:
                factions[line.faction_id].add(faction)
    relabel(season, "player", players)
    relabel(season, "faction", factions)


def relabel(season: Season, field: str, becomes: dict[int, set[int]] | dict[int, set[int | None]]) -> None:
    targets = [target for each in becomes.values() for target in each]
    if not len(becomes) == len(targets) == len(set(targets)):
        message = _("That would change the totals of season %(name)s, which is closed. Reopen it under Seasons first.")
        raise SeasonClosed(message % {"name": season.name})
    for old, (new,) in becomes.items():
        if new != old:
            SeasonStanding.objects.filter(season=season, **{field: old}).update(**{field: new})
