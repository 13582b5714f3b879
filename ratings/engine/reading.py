"""Reading what the replay has worked out. Read inside `snapshot()`, so that every part is from one recompute."""

import datetime as dt
from collections import deque
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet

from leagues.db import raw_rows
from leagues.db.prepared import prepared
from leagues.models import Game, League, PendingWork, Player, Season
from leagues.models.names import PlayerQuerySet
from leagues.progress import Progress, collector_paused, quietly
from leagues.results.checks import DateCheck
from ratings.engine.arrays import opaque, pick
from ratings.engine.layout import CAREERS, LAYOUT, LOGS, STANDINGS
from ratings.engine.records import Array, PageKind
from ratings.engine.replay import Replay
from ratings.engine.scopes import OVERALL, Scope, scope_of
from ratings.engine.standings import before_the, distinct, rewound, slot, starting, taken_from
from ratings.engine.store import Store, Summary, remembered, unpack
from ratings.models import PackedPage
from ratings.moments import END, Point, day_at, moment_of
from ratings.systems import replayed_for, shown_by, with_needs
from ratings.systems.base import System

# "Recent" is the week up to the latest game, or about the last 4,000 seats if that is shorter.
RECENT_DAYS = 7
RECENT_PAGES = 8
PAGES_AT_A_TIME = 100
NO_PAGES = 2**31 - 1  # A generation that is never reached.


@prepared
def state_of(league_id: int) -> QuerySet[League, object]:
    pending = Exists(PendingWork.objects.filter(league=OuterRef("pk")))
    columns = ("tables__generation", "tables__layout", "tables__systems", pending)
    return League.objects.filter(pk=league_id).values_list(*columns)


@prepared
def pages_before(
    league_id: int, generation: int, moment: int, *, log: PageKind, count: int
) -> QuerySet[PackedPage, object]:
    pages = Store(league_id, generation).pages(log).filter(moment__lt=moment)
    return pages.reverse().values_list("id", "stamp")[:count]


@prepared
def page_holding(league_id: int, generation: int, moment: int, *, log: PageKind) -> QuerySet[PackedPage, object]:
    return Store(league_id, generation).pages(log).filter(moment__gte=moment).values_list("id", "stamp")[:1]


@prepared
def player_names(ids: list[int], *, must_be_public: bool) -> QuerySet[Player, object]:
    # Naming the league too would send SQLite through all of its players.
    players = Player.objects.public() if must_be_public else Player.objects.all()
    return players.filter(id__among=ids).values_list("id", "plain_name", "name", "slug")


class Ratings:
    """A league's standings and history: after every game, as of the end of a day, or just before a point.

    What gives an array is for this package. The site passes a Ratings to the tables and to ratings.stats.
    """

    def __init__(self, league: League, as_of: dt.date | None = None, until: Point = END) -> None:
        self.league, self.as_of = league, as_of
        self.until = until if as_of is None else Point(moment_of(league.start_of(as_of + dt.timedelta(days=1))))
        ((generation, layout, stored, pending),) = state_of(league.pk)
        self.store = Store(league.pk, generation if layout == LAYOUT else NO_PAGES)
        wanted = replayed_for(league)
        self.replayed = [each for each in wanted if layout != LAYOUT or each.name in stored.split()]
        self.is_updating = bool(pending) or layout not in (None, LAYOUT) or self.replayed != wanted
        self.is_as_stored = self.until == END
        self.read: dict[tuple[PageKind, int], Array] = {}

    def has(self, system: System) -> bool:
        """Not one that is switched off, nor one just switched on, until the tables are rebuilt."""
        return system in self.replayed or not system.is_replayed

    @property
    def systems(self) -> list[System]:
        """Those to show."""
        return [system for system in shown_by(self.league) if self.has(system)]

    def has_whole(self, season: Season) -> bool:
        """Whether the season's stored lines are its table in these ratings."""
        return self.as_of is None or self.as_of >= season.last_day

    @property
    def players(self) -> PlayerQuerySet:
        """Those who may be listed. Until a recompute catches up, the tables can hold someone who was just hidden."""
        players = self.league.players.all()
        return players.public() if self.is_updating else players

    def names(self, player_ids: list[int]) -> list[tuple[int, str, str, str]]:
        """The id, plain name, name and slug of each of these who may be listed."""
        return player_names(player_ids, must_be_public=self.is_updating)

    def games_played(self, player_ids: Sequence[int]) -> dict[int, tuple[int, dt.date]]:
        """How many counted games each has played, and the day of the last. Those with none are left out."""
        rows = self.standings_of(OVERALL, 0, player_ids)[["player", "games", "last_played"]].tolist()
        return {pk: (games, day_at(self.league, moment)) for pk, games, moment in rows if games}

    @property
    def overall(self) -> Array:
        return self.standings(OVERALL)

    def standings(self, scope: Scope, group: int = 0) -> Array:
        """One group's or else every group's, by group and then player."""
        kind = STANDINGS[scope]
        if (kind, group) not in self.read:
            now = self.store.read(kind, [group] if group else None)
            self.read[kind, group] = now if self.is_as_stored else rewound(now, self.played_since(scope, group))
        return self.read[kind, group]

    def standings_of(self, scope: Scope, group: int, player_ids: Sequence[int]) -> Array:
        """In the order given. Guests, whose id is 0, and newcomers have starting values."""
        players = np.array(player_ids)
        if not self.is_as_stored:
            return taken_from(scope, self.standings(scope, group), slot(group, players))
        owners = distinct(scope.owners(np.full(len(players), group), players))
        return taken_from(scope, self.store.read(STANDINGS[scope], owners), slot(group, players))

    def summary(self, kind: Summary, groups: Collection[int] | None = None) -> Array:
        """For these groups, or else for all."""
        if groups is not None and self.is_as_stored:
            return self.store.read(kind, groups)
        if (kind, 0) not in self.read:
            self.read[kind, 0] = self.store.read(kind) if self.is_as_stored else kind.of(self.standings(kind.scope))
        every = self.read[kind, 0]
        return every if groups is None else pick(every, np.isin(every[kind.scope.name], list(groups)))

    def career(self, player_id: int) -> Array:
        """CAREER records: each of the player's counted games, oldest first."""
        career = self.store.read(CAREERS, [player_id])
        return career if self.until == END else pick(career, ~self.until.reached(career))

    def at_game(self, game: Game, player_ids: Collection[int]) -> dict[int, np.void]:
        """Each player's CAREER record for one game. Empty until the game has been replayed."""
        pages = self.store.pages(CAREERS, player_ids, Point(moment_of(game.played_at, game.round), game.pk))
        firsts = {owner: pk for pk, owner in reversed(raw_rows(pages.values_list("id", "owner")))}
        found: dict[int, np.void] = {}
        for owner, data in raw_rows(pages.filter(id__among=firsts.values()).values_list("owner", "data")):
            records = unpack(CAREERS, [data])
            found.update((owner, record) for record in records[records["game"] == game.pk])
        return found

    def page_at(self, kind: PageKind, owner: int, point: Point, pages: int = 1) -> Array:
        """The records of the page of a history that holds this point, and of any more that are wanted after it."""
        rows = raw_rows(self.store.pages(kind, [owner], point).values_list("data")[:pages])
        return unpack(kind, (data for (data,) in rows))

    def before_game(self, scope: Scope, seats: Array) -> Array | None:
        """Each seat's standing as it was logged; a guest's is a starting one. None if the log has other players."""
        point = Point(int(seats["moment"][0]), int(seats["game"][0]))
        log = self.page_at(LOGS[scope], 0, point, 2)  # A game has fewer seats than a page has records.
        logged = pick(log, (log["game"] == point.game) & (log["moment"] == point.moment))["before"]
        standings, is_player = starting(scope, slot(scope.groups(seats), seats["player"])), seats["player"] > 0
        if logged[["group", "player"]].tolist() != standings[["group", "player"]][is_player].tolist():
            return None
        opaque(standings)[is_player] = opaque(logged.copy())
        return standings

    def recent(self, board_id: int = 0) -> Array:
        """Where the latest week's players stood before it. A game with a future date does not move that week."""
        log = self.latest(LOGS[scope_of(board_id)], RECENT_PAGES)
        if len(log):
            played = int(np.searchsorted(log["moment"], moment_of(DateCheck(self.league).end)))
            last_day = day_at(self.league, log["moment"][max(played - 1, 0)])
            first_day = last_day - dt.timedelta(days=RECENT_DAYS - 1)
            log = pick(log, log["moment"] >= moment_of(self.league.start_of(first_day)))
        return before_the(of_group(log, board_id))

    def latest(self, log: PageKind, pages: int) -> Array:
        """The whole games in the last pages of a log, oldest first."""
        where = (self.store.league_id, self.store.generation, self.until.moment)
        rows = pages_before(*where, log=log, count=pages)[::-1]
        records = unpack(log, remembered([*rows, *page_holding(*where, log=log)]))
        wanted = ~self.until.reached(records)
        if len(rows) == pages:
            wanted &= records["game"] != records["game"][0]
        return pick(records, wanted)

    def played_since(self, scope: Scope, group: int) -> Iterator[Array]:
        """Latest first, a few pages at a time, so that memory does not grow with the history."""
        pages = self.store.pages(LOGS[scope], since=self.until)
        ids = list(pages.values_list("id", flat=True))
        for stop in range(len(ids), 0, -PAGES_AT_A_TIME):
            some = pages.filter(id__among=ids[max(stop - PAGES_AT_A_TIME, 0) : stop])
            log = of_group(unpack(LOGS[scope], (data for (data,) in raw_rows(some.values_list("data")))), group)
            yield pick(log, self.until.reached(log))


class Trial(Ratings):
    """Standings from a replay in memory: under other settings, or in a system that is switched off. No history."""

    def __init__(
        self, league: League, systems: list[System], as_of: dt.date | None = None, progress: Progress = quietly
    ) -> None:
        super().__init__(league, as_of)
        self.store, self.replayed, self.is_as_stored = Store(league.pk, NO_PAGES), with_needs(systems), False
        with collector_paused():
            replay = Replay(league, self.replayed, league.games.counted().between(league, None, as_of))
            deque(replay.pages(progress), 0)
        self.played = {each.scope: each.standings for each in replay.scopes}

    def standings(self, scope: Scope, group: int = 0) -> Array:
        every = self.played[scope]
        return pick(every, every["group"] == group) if group else every


def of_group(log: Array, group: int) -> Array:
    return pick(log, log["before"]["group"] == group) if group else log
