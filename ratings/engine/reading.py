"""Reading what the replay has worked out. Read inside `snapshot()`, so that every part is from one recompute."""

import datetime as dt
from collections.abc import Callable, Collection, Sequence
from functools import cached_property, partial
from itertools import compress
from typing import NamedTuple, TypeVar

import numpy as np
from django.db.models import Exists, Q, QuerySet

from leagues.db import as_python_sorts, raw_rows, whole_numbers
from leagues.db.prepared import prepared
from leagues.lasting import lasting
from leagues.models import Game, League, PendingWork, Player, Season
from leagues.models.names import PlayerQuerySet
from leagues.progress import Progress, collector_paused, quietly
from leagues.results.checks import DateCheck
from ratings.engine.arrays import opaque, pick
from ratings.engine.layout import LAYOUT, WIDEST, layout_named, layout_of
from ratings.engine.log import between, standings_before
from ratings.engine.packing import Columns, unpack, unpack_fields
from ratings.engine.records import Array, Fields, PageKind
from ratings.engine.replay import Replay
from ratings.engine.scopes import BY_SEASON, OVERALL, Scope
from ratings.engine.seasons import Seasons
from ratings.engine.standings import before_the, distinct, slot, slots_of, starting, taken_from
from ratings.engine.store import Store, Summary, memory
from ratings.models import PackedPage
from ratings.moments import END, START, Point, day_at, moment_of
from ratings.ranking import Name
from ratings.seasons.tables import PastTables, SeasonTables
from ratings.systems import shown_by
from ratings.systems.base import System

T = TypeVar("T")
RECENT_DAYS = 7  # "Recent" is the week up to the latest game.
MOST_RECENT_PAGES = 64  # A week with more than these is quicker to rewind from a checkpoint.
NO_PAGES = 2**31 - 1  # A generation that is never reached.


class State(NamedTuple):
    """How a league's tables stand. Before its first recompute there is no layout, and so no generation or systems."""

    generation: int
    layout: str | None
    systems: str
    is_pending: bool


def states(league_id: int, *more: Q) -> QuerySet[League, object]:
    """A State's columns, and then any other facts that are worth the same trip to the database."""
    pending = Exists(PendingWork.objects.filter(league=league_id))
    columns = ("tables__generation", "tables__layout", "tables__systems", pending)
    named = {f"fact_{number}": fact for number, fact in enumerate(more)}
    return League.objects.filter(pk=league_id).order_by().annotate(**named).values_list(*columns, *named)


state_of = prepared(states)


@prepared
def pages_before(
    league_id: int, generation: int, group: int, moment: int, *, log: PageKind, count: int
) -> QuerySet[PackedPage, object]:
    pages = Store(league_id, generation).pages(log).filter(owner=group, moment__lt=moment)
    return pages.reverse().values_list("id", "stamp")[:count]


@prepared
def pages_from(
    league_id: int, generation: int, group: int, moment: int, *, log: PageKind, count: int
) -> QuerySet[PackedPage, object]:
    pages = Store(league_id, generation).pages(log).filter(owner=group, moment__gte=moment)
    return pages.values_list("id", "stamp", "moment", "game")[:count]


@prepared
def player_names(ids: list[int], *, must_be_public: bool) -> QuerySet[Player, object]:
    # Naming the league too would send SQLite through all of its players.
    players = Player.objects.public() if must_be_public else Player.objects.all()
    return players.filter(id__among=ids).values_list("id", "plain_name", "name", "slug")


@lasting
def alphabetical(league: League) -> tuple[Array, Array]:
    """The ids of all its players, sorted, and where each comes by plain name. An index alone can give that."""
    players = league.players.order_by(as_python_sorts("plain_name"), "id")
    ids = np.array([pk for (pk,) in raw_rows(players.values_list("id"))], np.int32)
    positions = np.argsort(ids).astype(np.int32)
    return ids[positions], positions


@lasting
def register(league: League) -> tuple[Array, list[str]]:
    """The ids and names of all its players, in the order that equals take in a table."""
    rows = sorted(raw_rows(league.players.order_by().values_list("plain_name", "name", "id")))
    return np.array([row[2] for row in rows], np.int32), [row[1] for row in rows]


class Ratings:
    """A league's standings and history: after every game, as of the end of a day, or just before a point.

    What gives an array is for this package. The site passes a Ratings to the tables and to ratings.stats.
    """

    def __init__(
        self, league: League, as_of: dt.date | None = None, until: Point = END, state: State | None = None
    ) -> None:
        """A `state` that was read in the same snapshot spares a query."""
        self.league, self.as_of = league, as_of
        self.until = until if as_of is None else Point(moment_of(league.start_of(as_of + dt.timedelta(days=1))))
        generation, layout, stored, pending = state or state_of(league.pk)[0]
        self.store = Store(league.pk, generation if layout == LAYOUT else NO_PAGES)
        wanted = layout_of(league)
        self.layout = layout_named(stored) if layout == LAYOUT else wanted
        self.replayed = [system for system in wanted.systems if system in self.layout.systems]
        self.is_updating = bool(pending) or layout not in (None, LAYOUT) or not self.layout.holds(wanted)
        self.is_as_stored = self.until == END
        self.read: dict[tuple[PageKind, int], Array] = {}
        self.stored: dict[tuple[Scope, int], Columns] = {}
        self.season_tables: dict[int, SeasonTables] = {}

    def has(self, system: System) -> bool:
        """Not one that is switched off, nor one just switched on, until the tables are rebuilt."""
        return system in self.replayed or not system.is_replayed

    def kept_in(self, scope: Scope) -> list[System]:
        """The systems that have standings in this scope."""
        stored = self.layout.shapes[scope].systems if scope in self.layout.shapes else []
        return [it for it in self.replayed if it in stored and it.is_kept_in(scope, self.league.season_ladders)]

    @cached_property
    def seasons(self) -> Seasons:
        return Seasons(self.league)

    def league_in(self, scope: Scope, group: int) -> League:
        """With the settings under which this group is played: a closed season keeps its own."""
        return self.seasons.league_in(group) if scope is BY_SEASON else self.league

    def blank(self, scope: Scope, group: int) -> Array:
        return self.layout.shapes[scope].blank(self.league_in(scope, group))

    def end_of(self, scope: Scope, group: int) -> int:
        """A moment before which all of the group's games were played."""
        return self.seasons.span(group)[1] if scope is BY_SEASON else END.moment

    @property
    def systems(self) -> list[System]:
        """Those to show."""
        return [system for system in shown_by(self.league) if self.has(system)]

    def has_whole(self, season: Season) -> bool:
        """Whether the season's stored lines are its table in these ratings."""
        return self.as_of is None or self.as_of >= season.last_day

    def points_in(self, season: Season) -> SeasonTables:
        """Its tables of season points."""
        if season.pk not in self.season_tables:
            day = None if self.has_whole(season) else self.as_of
            self.season_tables[season.pk] = PastTables(season, day) if day else SeasonTables(season)
        return self.season_tables[season.pk]

    def is_final(self, system: System, season: Season) -> bool:
        """A season that was closed before the league kept this table has no record of it."""
        is_recorded = not system.is_played or self.seasons.record_of(season.pk, system)
        return bool(season.is_closed and self.has_whole(season) and is_recorded)

    @property
    def players(self) -> PlayerQuerySet:
        """Those who may be listed. Until a recompute catches up, the tables can hold someone who was just hidden."""
        players = self.league.players.all()
        return players.public() if self.is_updating else players

    def names(self, player_ids: list[int]) -> list[Name]:
        """Of each of these who may be listed."""
        return player_names(player_ids, must_be_public=self.is_updating)

    def public_among(self, player_ids: list[int]) -> set[int]:
        """Those with a public result. Most have a standing, which spares looking for one."""
        ranked = set() if self.is_updating else set(player_ids).intersection(self.columns(OVERALL)["player"].tolist())
        others = player_names([pk for pk in player_ids if pk not in ranked], must_be_public=True)
        return ranked | {name[0] for name in others}

    def alphabetical(self) -> tuple[Array, Array]:
        return alphabetical(self.league)

    def register(self) -> tuple[Array, list[str]]:
        """Of those who may be listed."""
        ids, names = register(self.league)
        if not self.is_updating:
            return ids, names
        is_listed = np.isin(ids, whole_numbers(self.players, "id")[0])
        return ids[is_listed], list(compress(names, is_listed))

    def games_played(self, player_ids: Sequence[int]) -> dict[int, tuple[int, dt.date]]:
        """How many counted games each has played, and the day of the last. Those with none are left out."""
        rows = self.standings_of(OVERALL, 0, player_ids)[["player", "games", "last_played"]].tolist()
        return {pk: (games, day_at(self.league, moment)) for pk, games, moment in rows if games}

    @property
    def overall(self) -> Array:
        return self.standings(OVERALL)

    def standings(self, scope: Scope, group: int = 0) -> Array:
        """One group's, by player."""
        shape = self.layout.shapes[scope]
        if (shape.table, group) not in self.read:
            if self.until.moment >= self.end_of(scope, group):
                self.read[shape.table, group] = self.store.read(shape.table, [group] if scope.model else None)
            else:
                self.read[shape.table, group] = standings_before(self.store, shape, group, self.until)
        return self.read[shape.table, group]

    def columns(self, scope: Scope, group: int = 0) -> Fields:
        """The same, for a reader of a few of their fields."""
        if self.until.moment < self.end_of(scope, group):
            return self.standings(scope, group)
        if (scope, group) not in self.stored:
            kind = self.layout.shapes[scope].table
            self.stored[scope, group] = Columns(kind, self.store.data(kind, [group] if scope.model else None))
        return self.stored[scope, group]

    def table_of(self, system: System, scope: Scope, group: int, read: Callable[[Scope, int], T]) -> T | Array:
        """The `standings` or `columns` that make a system's table. A closed season's are on record."""
        record = self.seasons.record_of(group, system) if scope is BY_SEASON else None
        if record and self.until.moment >= self.end_of(scope, group):
            return record.standings
        return read(scope, group) if system in self.kept_in(scope) else unpack(WIDEST.shapes[scope].table, [])

    def standings_with(self, scope: Scope, group: int, players: Array) -> Array:
        """Of the group's standings, at least these players'."""
        if not self.is_as_stored or (self.layout.shapes[scope].table, group) in self.read:
            every = self.standings(scope, group)
            rows = distinct(np.searchsorted(every["player"], players))
            return every.take(rows[rows < len(every)])
        owners = distinct(scope.owners(np.full(len(players), group), players))
        return self.store.read(self.layout.shapes[scope].table, owners, scope.parts(players))

    def seasons_of_player(self, player_id: int, season_ids: Collection[int]) -> Array:
        """Their latest standing in each of these seasons, as replayed."""
        found = self.store.read(self.layout.shapes[BY_SEASON].table, season_ids, BY_SEASON.parts(np.array([player_id])))
        return pick(found, found["player"] == player_id)

    def standings_of(self, scope: Scope, group: int, player_ids: Sequence[int]) -> Array:
        """In the order given. Guests, whose id is 0, and newcomers have the values that they would start on."""
        players = np.array(player_ids)
        found = taken_from(self.blank(scope, group), self.standings_with(scope, group, players), slot(group, players))
        if scope is BY_SEASON:
            self.seasons.open(self.layout.shapes[scope], group, found, partial(self.standings_with, scope))
        return found

    def summary(self, kind: Summary, groups: Collection[int] | None = None) -> Array:
        """For these groups, or else for all."""
        if groups is not None and self.is_as_stored:
            return self.store.read(kind, groups)
        if (kind, 0) not in self.read:
            self.read[kind, 0] = self.whole_summary(kind)
        every = self.read[kind, 0]
        return every if groups is None else pick(every, np.isin(every[kind.scope.name], list(groups)))

    def whole_summary(self, kind: Summary) -> Array:
        if self.is_as_stored:
            return self.store.read(kind)
        batches = self.store.read_at(kind.history, self.until, self.layout.shapes[kind.scope].table)
        return np.frombuffer(b"".join(kind.of_history(each, self.until).tobytes() for each in batches), kind.record)

    def career(self, player_id: int) -> Array:
        """CAREER records: each of the player's counted games, oldest first."""
        career = self.store.read(self.layout.careers, [player_id])
        return career if self.until == END else pick(career, ~self.until.reached(career))

    def at_game(self, game: Game, player_ids: Collection[int]) -> dict[int, np.void]:
        """Each player's CAREER record for one game. Empty until the game has been replayed."""
        pages = self.store.pages(self.layout.careers, player_ids, Point(moment_of(game.played_at, game.round), game.pk))
        firsts = {owner: pk for pk, owner in reversed(raw_rows(pages.values_list("id", "owner")))}
        found: dict[int, np.void] = {}
        for owner, data in raw_rows(pages.filter(id__among=firsts.values()).values_list("owner", "data")):
            records = unpack(self.layout.careers, [data])
            found.update((owner, record) for record in records[records["game"] == game.pk])
        return found

    def page_at(self, kind: PageKind, owner: int, point: Point, pages: int = 1) -> Array:
        """The records of the page of a history that holds this point, and of any more that are wanted after it."""
        rows = raw_rows(self.store.pages(kind, [owner], point).values_list("data")[:pages])
        return unpack(kind, (data for (data,) in rows))

    def before_game(self, scope: Scope, seats: Array) -> Array | None:
        """Each seat's standing as it was logged; a guest's is a starting one. None if the log has other players."""
        point = Point(int(seats["moment"][0]), int(seats["game"][0]))
        group, is_player = int(scope.groups(seats)[0]), seats["player"] > 0
        # A game has fewer seats than a page has records.
        log = self.page_at(self.layout.shapes[scope].log, group, point, 2)
        logged = pick(log, (log["game"] == point.game) & (log["moment"] == point.moment))["before"]
        standings = starting(self.blank(scope, group), slot(group, seats["player"]))
        if logged[["group", "player"]].tolist() != standings[["group", "player"]][is_player].tolist():
            return None
        opaque(standings)[is_player] = opaque(logged.copy())
        return standings

    def recent(self, scope: Scope = OVERALL, group: int = 0) -> Array:
        """Where the latest week's players, at least, stood before it."""
        shape = self.layout.shapes[scope]
        start = self.start_of_week(scope, group) if scope is BY_SEASON else self.start_of_week(OVERALL, 0)
        pages = pages_from(*self.store, group, start.moment, log=shape.log, count=MOST_RECENT_PAGES)
        ending_sooner = sum(Point(moment, game) < self.until for *_, moment, game in pages)
        if ending_sooner == MOST_RECENT_PAGES:
            then = standings_before(self.store, shape, group, start)
            return taken_from(self.blank(scope, group), then, slots_of(self.standings(scope, group)))
        log = unpack(shape.log, memory.read([page[:2] for page in pages[: ending_sooner + 1]]))
        return before_the(between(log, start, self.until))

    def start_of_week(self, scope: Scope, group: int) -> Point:
        """Of the week up to the group's latest game. A game with a future date does not move that week."""
        log, end = self.layout.shapes[scope].log, min(self.until, Point(moment_of(DateCheck(self.league).end)))
        for find in (pages_from, pages_before):
            keys = [page[:2] for page in find(*self.store, group, end.moment, log=log, count=1)]
            if len(played := between(unpack(log, memory.read(keys)), START, end)):
                first_day = day_at(self.league, played["moment"][-1]) - dt.timedelta(days=RECENT_DAYS - 1)
                return Point(moment_of(self.league.start_of(first_day)))
        return START

    def latest(self, scope: Scope, pages: int, fields: Sequence[str]) -> Array:
        """These fields of the whole games in the last pages of the log of a scope with one group, oldest first."""
        log, where = self.layout.shapes[scope].log, (*self.store, 0, self.until.moment)
        rows = pages_before(*where, log=log, count=pages)[::-1]
        keys = [page[:2] for page in (*rows, *pages_from(*where, log=log, count=1))]
        records = unpack_fields(log, memory.read(keys), ["moment", "game", *fields])
        wanted = ~self.until.reached(records)
        if len(rows) == pages:
            wanted &= records["game"] != records["game"][0]
        return pick(records, wanted)


class Trial(Ratings):
    """Standings from a replay in memory: under other settings or dates, or in a system that is switched off.

    It has no history. `since` leaves out earlier games, which a season's table may have no need of.
    """

    def __init__(
        self,
        league: League,
        systems: list[System],
        as_of: dt.date | None = None,
        progress: Progress = quietly,
        seasons: Seasons | None = None,
        since: dt.date | None = None,
    ) -> None:
        super().__init__(league, as_of)
        self.store, self.layout, self.is_as_stored = Store(league.pk, NO_PAGES), layout_of(league, systems), False
        self.replayed, self.progress = list(self.layout.systems), progress
        if seasons:
            self.seasons = seasons
        self.replay = Replay(league, self.layout, league.games.counted().between(league, since, as_of), seasons)
        self.played: dict[Scope, Array] = {}

    def standings(self, scope: Scope, group: int = 0) -> Array:
        if scope not in self.played:
            with collector_paused():
                self.played[scope] = self.replay.standings(scope, self.progress)
        every = self.played[scope]
        return pick(every, every["group"] == group) if group else every

    def columns(self, scope: Scope, group: int = 0) -> Fields:
        return self.standings(scope, group)

    def whole_summary(self, kind: Summary) -> Array:
        return kind.of(self.standings(kind.scope))
