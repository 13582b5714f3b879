"""Champions, faction winners and qualifiers. They follow from a season's lines, so a closed season's never change."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import QuerySet

from leagues.db import raw_rows
from leagues.models import Faction, Season, SeasonRules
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

    def qualifies(self, rules: SeasonRules) -> bool:
        if self.faction_id:
            return formula.qualifies_by_faction(self.rank, self.total, rules.faction_threshold)
        return formula.qualifies_overall(self.rank, self.total, rules.qualifiers)


@dataclass
class Outcome:
    """The overall table in rank order, each faction's leaders, and the ids of those who qualify by either."""

    table: list[Position]
    faction_leaders: list[Position]
    qualified: list[int]

    @classmethod
    def of(cls, positions: Iterable[Position], rules: SeasonRules) -> "Outcome":
        ranked = sorted(positions, key=lambda position: position.rank)
        table = [position for position in ranked if position.faction_id is None]
        leaders = [position for position in ranked if position.faction_id and position.leads]
        qualified = dict.fromkeys(each.player_id for each in (*table, *leaders) if each.qualifies(rules))
        return cls(table, leaders, list(qualified))

    @classmethod
    def stored(cls, season: Season) -> "Outcome":
        parts = season.standings.filter(faction=None), faction_winners(season.league_id).filter(season=season)
        return cls.of((Position(*row) for it in parts for row in raw_rows(it.values_list(*Position._fields))), season)

    @property
    def champions(self) -> list[Position]:
        return [position for position in self.table if position.leads]


def faction_winners(league_id: int) -> QuerySet[SeasonStanding]:
    """Naming the factions lets the index go straight to the top of each table."""
    return SeasonStanding.objects.filter(faction__in=Faction.objects.filter(league=league_id), rank=1, total__gt=0)
