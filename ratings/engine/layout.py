"""What each kind of page holds, which follows from the systems that a league replays, and in which scopes.

A system that is not replayed has no fields. Pages that other code laid out are never read, but rebuilt.
"""

from collections.abc import Iterable
from functools import cache, partial
from hashlib import sha256

import numpy as np

from leagues.models import League
from ratings.engine.packing import CODEC
from ratings.engine.records import AT_THE_TABLE, SEAT, WHEN, Array, PageKind
from ratings.engine.scopes import BY_BOARD, BY_SEASON, OVERALL, PLAYERS_IN_A_BLOCK, SCOPES, Scope
from ratings.engine.tallies import KEYS_IN_A_PAGE, LOG, PARTS_OF_A_WIN, TALLIES, UNTALLIED_GAMES
from ratings.systems import SYSTEMS, replayed_for, with_needs
from ratings.systems.base import EVERY_GAME, Counted, Field, System
from ratings.systems.feats import FEATS

SEATS_IN_A_LOG_PAGE = 512  # More than the largest game has, so no two pages end on the same one.
PAGES_TO_A_CHECKPOINT = 64  # At least.
GAMES_IN_A_CAREER_PAGE = 64
# What a log keeps of each seat. By the overall log's boards and seasons, a rewind finds the other logs.
LOGGED = ["moment", "game", "place", "rated", "board", "season"]
LADDERS = "season-ladders"  # Among the names of a league's systems, if its ratings are also kept by season.


def counted_for(systems: Iterable[System]) -> list[Counted]:
    return list(dict.fromkeys([EVERY_GAME, *(system.counted for system in systems)]))


def carried_fields(system: System) -> tuple[str, str]:
    """In a season's standing: the value from which the player's opening one was worked out, and its season."""
    return f"{system.figure}_left", f"{system.figure}_left_in"


class Shape:
    """The standings of one scope, and their log."""

    def __init__(self, scope: Scope, systems: list[System]) -> None:
        systems = [*systems, *(each for each in FEATS if scope in each.scopes)]
        self.scope, self.systems = scope, systems
        self.carried = [system for system in systems if system.figure and scope is BY_SEASON]
        self.fields = [Field("group", "<i4"), Field("player", "<i4"), Field("last_played", "<i8")]
        for counted in counted_for(systems):
            self.fields += [Field(counted.games, "<i4"), Field(counted.form, "<u2")]
        self.fields += [field for system in systems for field in system.fields]
        for system in self.carried:
            self.fields += map(Field, carried_fields(system), (system.field(system.figure).dtype, "<i4"))
        self.in_careers = [field for field in self.fields if field.in_careers and scope is not BY_SEASON]
        self.career_fields = [
            (f"{scope.prefix}{field.name}{when}", field.dtype) for field in self.in_careers for when in ("_before", "")
        ]
        record = np.dtype([(field.name, field.dtype) for field in self.fields])
        # Many pages of the site need everyone's standing, and a game changes few of them.
        is_common = scope is not BY_BOARD
        self.table = PageKind(
            scope.table_kind, f"{scope.name} standings", record, is_common=is_common, is_compressed=not is_common
        )
        # Each seat's whole standing before its game. Putting it back is all that a rewind takes.
        logged = np.dtype([*((name, SEAT[name]) for name in LOGGED), ("before", record)])
        history = partial(PageKind, has_owners=bool(scope.model), is_compressed=True)  # Owned by a group.
        self.log = history(scope.log_kind, f"{scope.name} history", logged, SEATS_IN_A_LOG_PAGE)
        self.checkpoints = history(scope.checkpoint_kind, f"{scope.name} checkpoint", record)
        self.pages_to_a_checkpoint = PAGES_TO_A_CHECKPOINT

    def blank(self, league: League) -> Array:
        """The one standing from which everyone starts."""
        standing = np.zeros(1, self.table.record)
        for field in self.fields:
            standing[field.name] = field.start_in(league)
        return standing


class Layout:
    def __init__(self, systems: tuple[System, ...], has_ladders: bool) -> None:
        self.systems = systems
        self.names = " ".join(sorted([*(system.name for system in systems), *[LADDERS] * has_ladders]))
        kept = {scope: [each for each in systems if each.is_kept_in(scope, has_ladders)] for scope in SCOPES}
        self.shapes = {scope: Shape(scope, own) for scope, own in kept.items() if own or scope in (OVERALL, BY_BOARD)}
        figures = [field for shape in self.shapes.values() for field in shape.career_fields]
        career = np.dtype([*WHEN, *AT_THE_TABLE, *figures])
        # Owned by a player.
        self.careers = PageKind(6, "player history", career, GAMES_IN_A_CAREER_PAGE, is_compressed=True)
        every = [kind for shape in self.shapes.values() for kind in (shape.table, shape.log, shape.checkpoints)]
        every += [self.careers, LOG, *TALLIES, *(kind for system in systems for kind in system.kinds)]
        self.kinds = {kind.number: kind for kind in every}
        assert len(self.kinds) == len(every), "Two kinds of page have the same number."

    def holds(self, other: "Layout") -> bool:
        return set(self.names.split()) >= set(other.names.split())


layout_with = cache(Layout)


def layout_of(league: League, systems: Iterable[System] | None = None) -> Layout:
    """For these systems, or else for those that the league uses."""
    return layout_with(tuple(replayed_for(league) if systems is None else with_needs(systems)), league.season_ladders)


def layout_named(names: str) -> Layout:
    """From what a TableStatus keeps."""
    words = names.split()
    return layout_with(tuple(system for system in SYSTEMS.values() if system.name in words), LADDERS in words)


# Every league's layout is a part of this one, so its hash tells this code's pages from any other's.
WIDEST = Layout(tuple(with_needs(SYSTEMS.values())), True)
SHAPES = [(it.number, it.per_page, it.is_compressed, it.is_common, it.record.descr) for it in WIDEST.kinds.values()]
FIELDS = [shape.fields for shape in WIDEST.shapes.values()]
TALLYING = KEYS_IN_A_PAGE, PARTS_OF_A_WIN, UNTALLIED_GAMES
LAYOUT = sha256(
    repr((SHAPES, FIELDS, TALLYING, PLAYERS_IN_A_BLOCK, PAGES_TO_A_CHECKPOINT, CODEC)).encode()
).hexdigest()[:16]
