"""Reading what the replay has worked out. Read inside `snapshot()`, so that every part is from one recompute."""

import datetime as dt
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet

from leagues.db import raw_rows
from leagues.db.prepared import prepared
from leagues.models import Game, League, PendingWork, Player, Season
from leagues.models.names import PlayerQuerySet
from leagues.results.checks import DateCheck
from ratings.engine.arrays import pick
from ratings.engine.memory import remembered
from ratings.engine.records import (
    BOARD_LOG,
    BOARDS,
    CAREERS,
    END,
    HOLDERS,
    OVERALL,
    OVERALL_LOG,
    Array,
    Kind,
    Point,
    moment_of,
    owners_of,
    time_of,
)
from ratings.engine.standings import distinct, holders, rewound, slot, starting, taken_from
from ratings.engine.store import Store, unpack

# "Recent" is the week up to the latest game, or about the last 4,000 seats if that is shorter.
RECENT_DAYS = 7
RECENT_PAGES = 8
PAGES_AT_A_TIME = 100


@prepared
def state_of(league_id: int) -> QuerySet[Any, Any]:
    pending = Exists(PendingWork.objects.filter(league=OuterRef("pk")))
    return League.objects.filter(pk=league_id).values_list("tables__generation", pending)


@prepared
def pages_before(league_id: int, generation: int, moment: int, *, log: Kind, count: int) -> QuerySet[Any, Any]:
    pages = Store(league_id, generation).pages(log).filter(moment__lt=moment)
    return pages.reverse().values_list("id", "stamp")[:count]


@prepared
def page_holding(league_id: int, generation: int, moment: int, *, log: Kind) -> QuerySet[Any, Any]:
    return Store(league_id, generation).pages(log).filter(moment__gte=moment).values_list("id", "stamp")[:1]


@prepared
def player_names(ids: list[int], *, must_be_public: bool) -> QuerySet[Any, Any]:
    # Naming the league too would send SQLite through all of its players.
    players = Player.objects.public() if must_be_public else Player.objects.all()
    return players.filter(id__among=ids).values_list("id", "plain_name", "name", "slug")


class Ratings:
    """A league's standings and history: after every game, as of the end of a day, or just before a point."""

    def __init__(self, league: League, as_of: dt.date | None = None, until: Point = END) -> None:
        self.league, self.as_of = league, as_of
        ((generation, pending),) = state_of(league.pk)
        self.is_updating = bool(pending)
        self.store = Store(league.pk, generation or 0)
        self.until = until if as_of is None else Point(moment_of(league.start_of(as_of + dt.timedelta(days=1))))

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

    @cached_property
    def overall(self) -> Array:
        """OVERALL_STANDING records, by player."""
        return self.as_it_stood(self.store.read(OVERALL), OVERALL_LOG)

    def board(self, board_id: int) -> Array:
        """BOARD_STANDING records, by player."""
        return self.as_it_stood(self.store.read(BOARDS, [board_id]), BOARD_LOG, board_id)

    def standings_of(self, kind: Kind, board_id: int, player_ids: Sequence[int]) -> Array:
        """OVERALL or BOARDS records, in the order given. Guests, whose id is 0, and newcomers have starting values."""
        slots = slot(board_id, np.array(player_ids))
        if self.until != END:
            return taken_from(self.overall if kind is OVERALL else self.board(board_id), slots)
        return taken_from(self.store.read(kind, distinct(owners_of(kind, starting(kind.record, slots)))), slots)

    @cached_property
    def holders(self) -> Array:
        """HOLDER records: everyone with Championship Points, by board and then rank."""
        if self.until == END:
            return self.store.read(HOLDERS)
        return holders(self.as_it_stood(self.store.read(BOARDS), BOARD_LOG))

    def career(self, player_id: int) -> Array:
        """CAREER records: each of the player's counted games, oldest first."""
        career = self.store.read(CAREERS, [player_id])
        return career if self.until == END else pick(career, ~self.until.reached(career))

    def at_game(self, game: Game, player_ids: Collection[int]) -> dict[int, Any]:
        """Each player's CAREER record for one game. Empty until the game has been replayed."""
        pages = self.store.pages(CAREERS, player_ids, Point(moment_of(game.played_at, game.round), game.pk))
        firsts = {owner: pk for pk, owner in reversed(raw_rows(pages.values_list("id", "owner")))}
        found: dict[int, Any] = {}
        for owner, data in raw_rows(pages.filter(id__among=firsts.values()).values_list("owner", "data")):
            records = unpack(CAREERS, [data])
            found.update((owner, record) for record in records[records["game"] == game.pk])
        return found

    def recent(self, board_id: int | None = None) -> Array:
        """Log records from the latest week of play on. A game stored with a future date does not move that week."""
        log = self.latest(BOARD_LOG if board_id else OVERALL_LOG, RECENT_PAGES)
        if len(log):
            played = int(np.searchsorted(log["moment"], moment_of(DateCheck(self.league).end)))
            last_day = self.league.day_of(time_of(log["moment"][max(played - 1, 0)]))
            first_day = last_day - dt.timedelta(days=RECENT_DAYS - 1)
            log = pick(log, log["moment"] >= moment_of(self.league.start_of(first_day)))
        return pick(log, log["before"]["board"] == board_id) if board_id else log

    def latest(self, log: Kind, pages: int) -> Array:
        """The whole games in the last pages of a log, oldest first."""
        where = (self.store.league_id, self.store.generation, self.until.moment)
        rows = pages_before(*where, log=log, count=pages)[::-1]
        records = unpack(log, remembered([*rows, *page_holding(*where, log=log)]))
        wanted = ~self.until.reached(records)
        if len(rows) == pages:
            wanted &= records["game"] != records["game"][0]
        return pick(records, wanted)

    def as_it_stood(self, standings: Array, log: Kind, board_id: int | None = None) -> Array:
        return standings if self.until == END else rewound(standings, self.played_since(log, board_id))

    def played_since(self, log: Kind, board_id: int | None) -> Iterator[Array]:
        """Latest first, a few pages at a time, so that memory does not grow with the history."""
        pages = self.store.pages(log, since=self.until)
        ids = list(pages.values_list("id", flat=True))
        for stop in range(len(ids), 0, -PAGES_AT_A_TIME):
            some = pages.filter(id__among=ids[max(stop - PAGES_AT_A_TIME, 0) : stop])
            records = unpack(log, (data for (data,) in raw_rows(some.values_list("data"))))
            if board_id:
                records = pick(records, records["before"]["board"] == board_id)
            yield pick(records, self.until.reached(records))
