"""What a league has to show, which shapes its menu and its pages."""

import datetime as dt
from dataclasses import dataclass
from itertools import compress

from django.db.models import QuerySet

from leagues.db.planning import has_first
from leagues.db.prepared import prepared
from leagues.lasting import lasting
from leagues.models import Board, Club, Event, Faction, Game, League, Region
from ratings.engine.reading import Ratings, State, states
from ratings.systems import shown_by
from ratings.systems.base import System

LISTED = (Event, Board, Faction)
GROUPS = (Club, Region)


@dataclass(frozen=True)
class Contents:
    league: League
    tables: list[System]  # Those that the league uses and has results for, the main one first.
    state: State
    has_games: bool
    has_events: bool
    has_boards: bool
    has_factions: bool
    has_cooperative: bool
    has_clubs: bool = False
    has_regions: bool = False
    is_shown: bool = True  # Whether its name and menus stand around the page.

    @property
    def is_updating(self) -> bool:
        return bool(self.state.is_pending)

    def ratings(self, as_of: dt.date | None = None) -> Ratings:
        """Only for a `league_page`, which reads these contents in its own snapshot."""
        return Ratings(self.league, as_of, state=self.state)

    def shows(self, table: str) -> bool:
        return any(each.name == table for each in self.tables)


@lasting
@prepared
def any_group(league_id: int) -> QuerySet[League, object]:
    """Most leagues have none, and asking whether one is public takes PostgreSQL longer to plan than all the rest."""
    clubs, regions = (has_first(model.objects.filter(league=league_id).order_by("slug")) for model in GROUPS)
    return League.objects.filter(clubs | regions, pk=league_id).order_by().values_list("id")


@prepared
def facts_of(league_id: int, *, systems: tuple[System, ...], has_groups: bool) -> QuerySet[League, object]:
    """The Contents's state and facts in its order, and then whether each of the systems has results."""
    facts = (
        Game.objects.public().filter(league=league_id).in_order(),
        *(model.objects.public().filter(league=league_id).order_by("slug") for model in LISTED),
        Game.objects.public().cooperative().filter(league=league_id).in_order(),
        *(model.objects.public().filter(league=league_id).order_by("slug") for model in GROUPS if has_groups),
        *(system.results(league_id) for system in systems),
    )
    return states(league_id, *map(has_first, facts))


def contents_of(league: League) -> Contents:
    systems = tuple(shown_by(league))
    (row,), size = facts_of(league.pk, systems=systems, has_groups=bool(any_group(league.pk))), len(State._fields)
    facts = [bool(fact) for fact in row[size:]]
    own = len(facts) - len(systems)
    return Contents(league, list(compress(systems, facts[own:])), State(*row[:size]), *facts[:own])
