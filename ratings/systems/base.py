"""What a ranking system says about itself."""

from collections.abc import Callable
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from django.db.models import Model, OuterRef, QuerySet, Subquery

from leagues.models import Game, League, Seat, Status
from ratings.engine.batch import Batch
from ratings.engine.records import Array, Kind
from ratings.engine.scopes import BY_BOARD, OVERALL, Scope
from ratings.engine.store import Follower, Summary

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Field(NamedTuple):
    """A part of each player's standing."""

    name: str
    dtype: str  # As NumPy writes it.
    start: float = 0
    in_careers: bool = False  # Whether a player's history keeps it from before and after each game.


class Counted(NamedTuple):
    """Which games count for a system. The engine keeps their number and form, in fields of these names."""

    games: str
    form: str
    among: Callable[[Array], Array]  # A mask over SEAT or CAREER records.
    stored: Callable[[QuerySet[Game]], QuerySet[Game]]  # The same, in the database.


def without_leavers(games: QuerySet[Game]) -> QuerySet[Game]:
    # Asked game by game. As NOT EXISTS, PostgreSQL would read every seat looking for a first one.
    leaver = Seat.objects.filter(game=OuterRef("pk"), status=Status.LEFT).values("id")[:1]
    return games.alias(leaver=Subquery(leaver)).filter(leaver=None)


EVERY_GAME = Counted("games", "form", lambda seats: np.ones(seats.shape, bool), lambda games: games)
WITHOUT_TEAMS = Counted(
    "scored_games", "scored_form", itemgetter("scored"), lambda games: games.filter(has_teams=False)
)
WITHOUT_LEAVERS = Counted("rated_games", "rated_form", itemgetter("rated"), without_leavers)


class System:
    name: str
    label: "StrOrPromise"
    fields: tuple[Field, ...] = ()
    scopes: tuple[Scope, ...] = (OVERALL, BY_BOARD)
    counted: Counted = EVERY_GAME
    needs: tuple["System", ...] = ()  # Replayed along with it, even while they are hidden.
    settings: tuple[str, ...] = ()  # The league's fields that `step` reads. A date may matter only to games before it.
    # Pages of its own, drawn from other systems' standings.
    summary: Summary | None = None
    history: type[Follower] | None = None

    def step(self, batch: Batch) -> None:
        """Bring its fields up to date for each seat of the batch."""

    @property
    def switch(self) -> str:
        """The league's field that turns it on."""
        return f"uses_{self.name.replace('-', '_')}"

    def is_used_by(self, league: League) -> bool:
        return bool(getattr(league, self.switch))

    @property
    def kinds(self) -> list[Kind]:
        return [kind for kind in (self.summary, self.history.kind if self.history else None) if kind]

    @property
    def is_replayed(self) -> bool:
        return bool(self.fields or self.kinds)

    @property
    def by_board(self) -> bool:
        return BY_BOARD in self.scopes

    @property
    def figure(self) -> str:
        """The field that a player's history and chart follow, if there is one."""
        return next((field.name for field in self.fields if field.in_careers), "")

    def shown(self, figures: Array) -> Array:
        """As pages show them."""
        return figures

    def in_data(self, figures: Array) -> Array:
        """As the API gives them."""
        return figures

    def values(self, standings: Array) -> Array:
        """As Python numbers, for pages."""
        return self.shown(standings[self.figure]).astype(object)

    def results(self, league_id: int) -> QuerySet[Model]:
        """Its table has lines if any of these exists."""
        return self.counted.stored(Game.objects.counted().filter(league=league_id))
