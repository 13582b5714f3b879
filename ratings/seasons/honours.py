"""Champions, faction winners and qualifiers. They follow from a season's lines, so a closed season's never change."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from django.db.models import QuerySet

from leagues.db import raw_rows
from leagues.models import Faction, Season, SeasonRules
from ratings.formulas import invitations
from ratings.formulas import season as formula
from ratings.models import SeasonStanding


class Position(NamedTuple):
    """A player's line without its scores. No faction means the overall table."""

    faction_id: int | None
    player_id: int
    rank: int
    total: int

    @property
    def leads(self) -> bool:
        """Nobody wins a table on no points."""
        return self.rank == 1 and self.total > 0

    def wins_a_place(self, rules: SeasonRules) -> bool:
        """As a faction's leader, given enough events."""
        return formula.qualifies_by_faction(self.rank, self.total, rules.faction_threshold)


# A Position's fields, and then the number of events.
Standing: TypeAlias = tuple[int | None, int, int, int, int]
STANDING = (*Position._fields, "events")


@dataclass
class Outcome:
    """The overall table in rank order, each faction's leaders, and the ids of those who qualify by either."""

    table: list[Position]
    faction_leaders: list[Position]
    qualified: list[int]
    routes: dict[int, str] = field(default_factory=dict)  # The way in which each of those qualifies.
    contenders: invitations.Contenders = ()

    @classmethod
    def of(cls, standings: Iterable[Standing], rules: SeasonRules) -> "Outcome":
        lines = sorted((line for line in standings if line[0] is None or line[2] == 1), key=itemgetter(2))
        ranked = [Position(*line[:4]) for line in lines]
        table = [position for position in ranked if position.faction_id is None]
        leaders = [position for position in ranked if position.faction_id and position.leads]
        short = {line[1] for line in lines if line[0] is None and line[4] < rules.minimum_events}
        contenders = [(each.rank, each.player_id) for each in table if each.total and each.player_id not in short]
        by_faction = [each.player_id for each in leaders if each.wins_a_place(rules) and each.player_id not in short]
        routes = invitations.qualifiers(contenders, by_faction, rules.qualifiers)
        return cls(table, leaders, list(routes), routes, contenders)

    @classmethod
    def stored(cls, season: Season) -> "Outcome":
        parts = season.standings.filter(faction=None), faction_winners(season.league_id).filter(season=season)
        return cls.of((row for part in parts for row in raw_rows(part.values_list(*STANDING))), season)

    @property
    def champions(self) -> list[Position]:
        return [position for position in self.table if position.leads]


def qualifies_by_rank(season: Season, line: Position) -> bool:
    """For one player with enough events, without reading the table. Those ahead who have too few take no place."""
    rank = line.rank
    if season.minimum_events and rank > season.qualifiers:
        ahead = season.standings.filter(faction=None, rank__lt=rank, events__gte=season.minimum_events)
        rank = 1 + ahead[: season.qualifiers].count()
    return formula.qualifies_overall(rank, line.total, season.qualifiers)


def faction_winners(league_id: int) -> QuerySet[SeasonStanding]:
    """Naming the factions lets the index go straight to the top of each table."""
    return SeasonStanding.objects.filter(faction__in=Faction.objects.filter(league=league_id), rank=1, total__gt=0)
