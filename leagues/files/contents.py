"""What a file holds, before the league has been consulted."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

from leagues import text
from leagues.errors import Fault
from leagues.files.findings import Findings
from leagues.files.layouts.mapping import Column, Layout
from leagues.files.packing import PackedGames
from leagues.files.sheets.dates import When
from leagues.results.entries import EventEntry, GameEntry

MOST_LINES_NAMED = 12
# Stands in for a date that is at fault, so that the rest of its result can still be checked. No cell gives this.
NO_DATE = When(dt.datetime(2000, 1, 1, microsecond=1), False)


@lru_cache(1024)
def shared(numbers: tuple[int, ...]) -> tuple[int, ...]:
    """One copy for all of the games that have the same."""
    return numbers


@dataclass(slots=True)
class Name:
    name: str
    key: str
    line: int
    uid: str = ""
    has_namesake: bool = False


class Roster:
    """A file's players, boards or factions. Each has a negative id until it is matched or made."""

    def __init__(self) -> None:
        self.names: dict[int, Name] = {}
        self.by_identity: dict[tuple[str, str], int] = {}
        self.by_spelling: dict[tuple[str, str], int] = {}

    def id_of(self, name: str, line: int, uid: str = "", has_namesake: bool = False) -> int:
        if known := self.by_spelling.get((name, uid)):
            return known
        key = text.name_key(name)
        pk = self.by_identity.setdefault(("", uid) if uid else (text.folded(name), ""), -len(self.names) - 1)
        self.names.setdefault(pk, Name(name, key, line, uid, has_namesake))
        self.by_spelling[name, uid] = pk
        return pk


class EventName(NamedTuple):
    """The event that a game names. Only an export gives more than its name."""

    name: str
    uid: str = ""
    first_day: dt.date | None = None
    is_draft: bool | None = None


Verdicts: TypeAlias = tuple[tuple[str, Sequence[bool]], ...]


@lru_cache(1024)
def one_copy(
    event: EventName | None, winners: Sequence[bool], verdicts: Verdicts
) -> tuple[EventName | None, Sequence[bool], Verdicts]:
    return event, winners, verdicts


@dataclass(slots=True, eq=False)
class FileGame:
    held: GameEntry | int  # Or its spot in the file of packed games. Read it as `entry`.
    line: int
    played_at: dt.datetime
    written_zone: dt.tzinfo | None  # If the file gives its time with one.
    event: EventName | None = None
    entry_order: int = 0
    lowest_wins: bool | None = None
    is_cooperative: bool | None = None  # As the file says, if it does.
    is_usually_cooperative: bool = False  # Or else by its board.
    # One of each for every seat. A row per game has seat numbers in place of lines.
    offsets: tuple[int, ...] = ()  # From its first line, so that games of one size share them.
    numbers: Sequence[int] = ()
    winners: Sequence[bool] = ()
    tie_breaks: Sequence[Sequence[float | None]] = ()
    # Who won by the Winner column and by the Result column, each with its field. A draw is won by all.
    verdicts: Verdicts = ()
    packed_in: PackedGames | None = None  # In a large file.

    @property
    def entry(self) -> GameEntry:
        if isinstance(self.held, int):
            assert self.packed_in
            self.held = self.packed_in.take(self.held, self.played_at)
        return self.held

    @property
    def is_packed(self) -> bool:
        return isinstance(self.held, int)

    def pack(self) -> None:
        if self.packed_in and not isinstance(self.held, int):
            self.played_at, self.held = self.held.played_at, self.packed_in.put(self.held)

    def share(self) -> None:
        """What stays in memory when it is packed is much the same for many games, so one copy does for them all."""
        if self.event or self.verdicts:
            verdicts = tuple((name, tuple(winners)) for name, winners in self.verdicts)
            self.event, self.winners, self.verdicts = one_copy(self.event, tuple(self.winners), verdicts)

    @property
    def written_at(self) -> dt.datetime:
        """As the file gives it, whatever the league's time zone."""
        zone = self.written_zone
        return self.played_at.astimezone(zone) if zone else self.played_at.replace(tzinfo=None)

    @property
    def has_date(self) -> bool:
        return self.written_at != NO_DATE.moment

    @property
    def lines(self) -> list[int]:
        return [self.line + offset for offset in self.offsets]

    @property
    def day(self) -> dt.date:
        return self.played_at.date()

    @property
    def may_be_cooperative(self) -> bool:
        return self.is_cooperative or self.is_usually_cooperative

    @property
    def has_places(self) -> bool:
        return self.entry.has_places

    @property
    def has_scores(self) -> bool:
        return any(seat.score is not None for seat in self.entry.seats)


@dataclass(slots=True, eq=False)
class FileEvent:
    entry: EventEntry
    line: int
    lines: list[int] = field(default_factory=list)
    has_season_points: bool = False
    final_of: dt.date | None = None  # A day in the season whose final it is.


def lines_of(results: Sequence[FileGame | FileEvent]) -> str:
    return text.first_few([each.line for each in results[: MOST_LINES_NAMED + 1]], MOST_LINES_NAMED)


class OrderKey(NamedTuple):
    """One step of the order that was chosen."""

    field: str
    lowest_first: bool | None = None  # None for the field's usual way.


@dataclass
class Contents:
    findings: Findings
    zone: dt.tzinfo
    layout: Layout | None = None
    assumed: Mapping[str, str] = field(default_factory=dict)  # An event's name and date, which need not be asked for.
    encoding: str = ""
    is_cut_short: bool = True
    is_large: bool = False  # Then its games are packed: loop over them `in_turn`.
    header_line: int = 0
    top_lines: list[tuple[int, str]] = field(default_factory=list)
    facts: dict[str, str] = field(default_factory=dict)  # Written above the header, by field.
    columns: list[Column] = field(default_factory=list)
    order: list[OrderKey] = field(default_factory=list)
    # The games that may not be results, by the topic of the question that they raise.
    doubts: dict[str, list[FileGame]] = field(default_factory=dict)
    lists: dict[str, list[str]] = field(default_factory=dict)  # Cells that hold several names, with those names.
    lists_are_teams: bool = False
    byes: set[str] = field(default_factory=set)  # Names that were said to stand for nobody.
    # The fields that the file speaks for. An update leaves the others as they are.
    fields: set[str] = field(default_factory=set)
    mapping_to_remember: dict[str, str] = field(default_factory=dict)
    games: list[FileGame] = field(default_factory=list)
    kept_byes: list[FileGame] = field(default_factory=list)  # They join the games once those have been checked.
    repeated_keys: set[str] = field(default_factory=set)  # Import keys that several of the games would have.
    numbering: set[str] = field(default_factory=set)  # Which of uid, reference and round any game has, once checked.
    events: list[FileEvent] = field(default_factory=list)
    players: Roster = field(default_factory=Roster)
    boards: Roster = field(default_factory=Roster)
    factions: Roster = field(default_factory=Roster)
    groups: dict[str, Roster] = field(default_factory=dict)  # Clubs and regions, by kind.
    # The lines, in order, on which a player has a club or a region: by its kind, the player and which it is.
    belongings: dict[tuple[str, int, int], list[int]] = field(default_factory=dict)
    board_difficulty: dict[int, int] = field(default_factory=dict)
    cooperative_boards: set[str] = field(default_factory=set)  # Keys of those that the league or the file marks so.

    @property
    def is_an_export(self) -> bool:
        """Then it says exactly what a league held, and nothing in it is in doubt."""
        return "player_uid" in self.fields

    @cached_property
    def packed(self) -> PackedGames:
        return PackedGames()

    def add(self, game: FileGame) -> None:
        """Its entry may be packed from here on, so let go of it."""
        self.games.append(game)
        if self.is_large:
            game.packed_in = self.packed
            game.share()
            game.pack()

    def note_numbering(self, game: GameEntry) -> None:
        if game.uid:
            self.numbering.add("uid")
        if game.reference:
            self.numbering.add("reference")
        if game.round:
            self.numbering.add("round")

    def headers_of(self, *stems: str) -> list[str]:
        """Of every seat's column for these fields."""
        return [column.header for column in self.columns if column.stem in stems]

    def header_of(self, *fields: str) -> str:
        """Of the first of these that has a column."""
        headers = {column.field: column.header for column in self.columns}
        return next((headers[name] for name in fields if name in headers), "")

    def locate(self, fault: Fault, result: FileGame | FileEvent) -> None:
        """Report one of the checks' faults at its line and column."""
        name = {"attendance": "players", "reference": "game", "name": "event"}.get(fault.field, fault.field)
        line, fields = result.line, [name, "first_name"] if name == "player" else [name]
        if fault.row is not None and isinstance(result, FileGame) and result.numbers:
            stems = (*fields, "placed", "loser", "score", "place", "result")
            fields = [f"{stem}_{result.numbers[fault.row]}" for stem in stems]
        elif fault.row is not None and result.lines:
            line = result.lines[fault.row]
        self.findings.fault(fault.message, line, self.header_of(*fields))
