"""What a league has to show, which shapes its menu and its pages."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

from django.db.models import Exists, QuerySet
from django.http import Http404

from leagues.db.prepared import prepared
from leagues.models import Board, Event, Faction, Game, League, PendingWork
from ratings.models import SeasonStanding
from ratings.systems import SYSTEMS
from ratings.tables import TABLES, Table


@dataclass(frozen=True)
class Contents:
    league: League
    tables: list[Table]  # Those that the league uses and has results for.
    is_updating: bool
    has_games: bool
    has_events: bool
    has_boards: bool
    has_factions: bool

    def shows(self, table: str) -> bool:
        return any(each.name == table for each in self.tables)


@prepared
def league_at(slug: str) -> QuerySet[League]:
    return League.objects.filter(slug=slug).order_by()


@prepared
def facts_of(league_id: int) -> QuerySet[Any, Any]:
    """The Contents's facts in its order, and then whether each of TABLES has results."""
    results = {name: system.results(league_id) for name, system in SYSTEMS.items()}
    results["season"] = SeasonStanding.objects.filter(season__league=league_id)
    facts = (
        PendingWork.objects.filter(league=league_id),
        *(model.objects.public().filter(league=league_id) for model in (Game, Event, Board, Faction)),
        *(results[name] for name in TABLES),
    )
    named = {f"fact_{number}": Exists(fact) for number, fact in enumerate(facts)}
    return League.objects.filter(pk=league_id).order_by().annotate(**named).values_list(*named)


def contents_of(slug: str) -> Contents:
    for league in league_at.records(slug):
        facts = [bool(fact) for fact in facts_of(league.pk)[0]]
        with_results = compress(TABLES.values(), facts[-len(TABLES) :])
        return Contents(league, [table for table in with_results if table.is_used_by(league)], *facts[: -len(TABLES)])
    raise Http404
