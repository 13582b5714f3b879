"""What a ranking system says about itself."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from django.db.models import Model, OuterRef, QuerySet, Subquery

from leagues.models import Game, League, Player, Seat, Status
from leagues.words import gettext_lazy as _
from ratings.engine.batch import Batch
from ratings.engine.records import Array, Fields, PageKind
from ratings.engine.scopes import BY_BOARD, BY_SEASON, OVERALL, Scope
from ratings.engine.store import Follower, Summary
from ratings.explanations import Explanation, Passage, Strength
from ratings.ranking import Line, LineAmong, Ranking
from ratings.tables import Cell, Choice, Column, Measures, Sheet, from_standings, line_from_standings

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

    from ratings.engine.reading import Ratings


class Field(NamedTuple):
    """A part of each player's standing."""

    name: str
    dtype: str  # As NumPy writes it.
    start: float | str = 0  # Or the name of the league's setting that gives it.
    in_careers: bool = False  # Whether a player's history keeps it from before and after each game.

    def start_in(self, league: League) -> float:
        return getattr(league, self.start) if isinstance(self.start, str) else self.start


class Counted(NamedTuple):
    """Which games count for a system. The engine keeps their number and form, in fields of these names."""

    games: str
    form: str
    among: Callable[[Array], Array]  # A mask over SEAT or CAREER records.
    stored: Callable[[QuerySet[Game]], QuerySet[Game]]  # The same, in the database.
    # For a game's page, from the game and the names of those who left it. The reason may name `systems` and `leavers`.
    leaves_out: Callable[[Game, Sequence[str]], bool] = lambda game, leavers: False
    why_not: "StrOrPromise" = ""


def without_leavers(games: QuerySet[Game]) -> QuerySet[Game]:
    # Asked game by game. As NOT EXISTS, PostgreSQL would read every seat looking for a first one.
    leaver = Seat.objects.filter(game=OuterRef("pk"), status=Status.LEFT).values("id")[:1]
    return games.alias(leaver=Subquery(leaver)).filter(leaver=None)


EVERY_GAME = Counted("games", "form", lambda seats: np.ones(seats.shape, bool), lambda games: games)
WITHOUT_TEAMS = Counted(
    "scored_games",
    "scored_form",
    itemgetter("scored"),
    lambda games: games.filter(has_teams=False),
    lambda game, leavers: game.has_teams,
    _("This was a team game, and those do not count for %(systems)s."),
)
WITHOUT_LEAVERS = Counted(
    "rated_games",
    "rated_form",
    itemgetter("rated"),
    without_leavers,
    lambda game, leavers: bool(leavers),
    _("This game is not rated for %(systems)s, because %(leavers)s left it."),
)


class Played(NamedTuple):
    """A game in one scope: its SEAT records in finishing order, and each seat's standing before and after."""

    league: League
    seats: Array
    before: Array
    after: Array
    names: Sequence[str] = ()
    opened: int | None = None  # The seat whose explanation must be given in full, however long.


class System:
    """A new one needs a name, a label, fields, columns, `step`, `explain` and `how`. The rest have defaults."""

    name: str
    label: "StrOrPromise"
    fields: tuple[Field, ...] = ()
    scopes: tuple[Scope, ...] = (OVERALL, BY_BOARD, BY_SEASON)
    counted: Counted = EVERY_GAME
    needs: tuple["System", ...] = ()  # Replayed along with it, even while they are hidden.
    settings: tuple[str, ...] = ()  # The league's fields that `step` reads. A date may matter only to games before it.
    reads: tuple[str, ...] = ()  # Of a seat's further fields, such as its side, which cost more to read.
    # Pages of its own, drawn from other systems' standings.
    summary: Summary | None = None
    history: type[Follower] | None = None

    columns: tuple[Column, ...]  # Of its table, after rank and player. The first is the value.
    page_columns: tuple[Column, ...] = ()  # Those that follow from the others, so data leaves them out.
    order: tuple[str, ...] = ("value",)  # The measures that decide rank, higher first.
    by_season = False  # Whether it has no table but a season's.
    unit = ""
    has_peak = True  # Not if it only ever rises.
    has_minimum = False  # Whether someone below the league's minimum of games is provisional in it.
    uses_turns = False
    precedence = 0  # As a measure of strength. The highest picks the home page's movers.
    # Where its label will not do: in a narrow column, in mid-sentence, and as a heading of "How ranking works".
    short_label: "StrOrPromise" = ""
    called: "StrOrPromise" = ""
    topic: "StrOrPromise" = ""
    unlisted: "StrOrPromise" = ""  # Why a player is not in its table, if not for lack of games.

    def step(self, batch: Batch) -> None:
        """Bring its fields up to date for each seat of the batch."""

    @property
    def switch(self) -> str:
        """The league's field that turns it on."""
        return f"uses_{self.name.replace('-', '_')}"

    def is_used_by(self, league: League) -> bool:
        return bool(getattr(league, self.switch))

    @property
    def kinds(self) -> list[PageKind]:
        return [kind for kind in (self.summary, self.history.kind if self.history else None) if kind]

    @property
    def is_replayed(self) -> bool:
        return bool(self.fields or self.kinds)

    @property
    def is_played(self) -> bool:
        """Whether each game moves it, so that it has a before, an after and an explanation."""
        return bool(self.scopes)

    @property
    def by_board(self) -> bool:
        return BY_BOARD in self.scopes

    @property
    def by_faction(self) -> bool:
        return self.by_season and not self.is_played

    def is_kept_in(self, scope: Scope, has_ladders: bool) -> bool:
        """One that has an all-time table has a season's too only in a league with season ladders."""
        return scope in self.scopes and (scope is not BY_SEASON or has_ladders or self.by_season)

    def has_seasons_in(self, league: League) -> bool:
        return self.by_season or self.is_kept_in(BY_SEASON, league.season_ladders)

    def field(self, name: str) -> Field:
        return next(field for field in self.fields if field.name == name)

    @property
    def figure(self) -> str:
        """The field that a player's history and chart follow, and that a new season carries over, if there is one."""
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
        """Its table has lines if any of these exists. They are in the order of an index."""
        return self.counted.stored(Game.objects.counted().filter(league=league_id).in_order())

    def merits(self, standings: Fields) -> Measures:
        """The measures that its order reads, which is all that one player's rank needs of the others."""
        return {"value": standings[self.figure]}

    def measures(self, standings: Fields) -> Measures:
        """Its merits, and what else its columns read. "shown" is "value" as pages give it, where that differs."""
        return self.merits(standings)

    def rank(self, ratings: "Ratings", choice: Choice) -> Ranking:
        return from_standings(self, ratings, choice)

    def line_of(self, ratings: "Ratings", choice: Choice, player: Player) -> LineAmong | None:
        if self.is_played:
            return line_from_standings(self, ratings, choice, player)
        return self.rank(ratings, choice).line_among(player)

    @property
    def header(self) -> list[str]:
        return ["rank", "player", *(column.name for column in self.columns)]

    def marks(self, ratings: "Ratings", choice: Choice) -> dict[str, Mapping[int, str]]:
        """Columns of words that only its data has, each by player."""
        return {}

    def sheet(self, ratings: "Ratings", choice: Choice, ranking: Ranking, sort: str = "rank") -> Sheet:
        """Its CSV, read at once so that the rows can be streamed afterwards. Lines would take far longer to make."""
        (rows, names), marks = ranking.whole(sort), self.marks(ratings, choice)
        columns: list[Iterable[Cell | None]] = [[rank or None for rank in ranking.ranks(rows).tolist()], names]
        columns += [column.values(ranking.columns[column.reads][rows]) for column in self.columns]
        columns += [map(each.get, ranking.columns["player"][rows].tolist()) for each in marks.values()]
        return chain([[*self.header, *marks]], zip(*columns, strict=True))

    def title(self, line: Line) -> str:
        return next((str(column.value(line)) for column in self.columns if column.name == "title"), "")

    def explain(self, played: Played, seat: int) -> Explanation:
        """The answer to "Why +18?", from the same formulas as `step`."""
        raise NotImplementedError

    def strength(self, before: Array) -> Strength | None:
        """Of those with these overall standings, taken together."""
        return None

    def promotion(self, before: np.void, after: np.void) -> str:
        """The rank that a game would earn for good."""
        return ""

    def how(self, league: League) -> Iterator[Passage]:
        """Its part of "How ranking works", from the league's settings and the formulas' own numbers."""
        raise NotImplementedError
