"""What a league has to show, which shapes its menu and its pages."""

from dataclasses import dataclass
from itertools import compress

from django.db.models import QuerySet
from django.http import Http404

from leagues.db.planning import has_first
from leagues.db.prepared import prepared
from leagues.models import Board, Club, Event, Faction, Game, League, PendingWork, Region
from ratings.systems import shown_by
from ratings.systems.base import System

LISTED = (Event, Board, Faction, Club, Region)


@dataclass(frozen=True)
class Contents:
    league: League
    tables: list[System]  # Those that the league uses and has results for, the main one first.
    is_updating: bool
    has_games: bool
    has_events: bool
    has_boards: bool
    has_factions: bool
    has_clubs: bool
    has_regions: bool
    has_cooperative: bool = False
    is_shown: bool = True  # Whether its name and menus stand around the page.

    def shows(self, table: str) -> bool:
        return any(each.name == table for each in self.tables)


@prepared
def league_at(slug: str) -> QuerySet[League]:
    return League.objects.filter(slug=slug).order_by()


@prepared
def facts_of(league_id: int, *, systems: tuple[System, ...]) -> QuerySet[League, object]:
    """The Contents's facts in its order, and then whether each of the systems has results."""
    facts = (
        PendingWork.objects.filter(league=league_id),
        Game.objects.public().filter(league=league_id).in_order(),
        *(model.objects.public().filter(league=league_id).order_by("slug") for model in LISTED),
        Game.objects.public().cooperative().filter(league=league_id).in_order(),
        *(system.results(league_id) for system in systems),
    )
    named = {f"fact_{number}": has_first(fact) for number, fact in enumerate(facts)}
    return League.objects.filter(pk=league_id).order_by().annotate(**named).values_list(*named)


def league_named(slug: str) -> League:
    found: list[League] = league_at.records(slug)
    if not found:
        raise Http404
    return found[0]


def contents_of(league: League) -> Contents:
    systems = tuple(shown_by(league))
    facts = [bool(fact) for fact in facts_of(league.pk, systems=systems)[0]]
    own = len(facts) - len(systems)
    return Contents(league, list(compress(systems, facts[own:])), *facts[:own])
