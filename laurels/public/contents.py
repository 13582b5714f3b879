"""What a league has to show, which shapes its menu and its pages."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.http import Http404

from leagues.db.prepared import prepared
from leagues.models import Board, Event, Faction, Game, League, PendingWork, Seat, Status
from ratings.engine.records import HOLDERS
from ratings.models import Page, SeasonStanding, Tables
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
    counted = Game.objects.counted().filter(league=league_id)
    # Asked game by game. As NOT EXISTS, PostgreSQL would read every seat looking for a first one.
    leaver = Seat.objects.filter(game=OuterRef("pk"), status=Status.LEFT).values("id")[:1]
    generation = Subquery(Tables.objects.filter(league=league_id).values("generation"))
    results = {
        "score": counted.filter(has_teams=False),
        "h-rating": counted.filter(has_teams=False),
        "championship": Page.objects.filter(league=league_id, generation=generation, kind=HOLDERS.number),
        "elo": counted.alias(leaver=Subquery(leaver)).filter(leaver=None),
        "pgp": counted,
        "season": SeasonStanding.objects.filter(season__league=league_id),
    }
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
