"""Holding a large file's games as bytes in a temporary file. Only this process ever reads them."""

import datetime as dt
import pickle
import zlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import starmap
from operator import attrgetter
from typing import Generic, Protocol, TypeVar

from leagues.files.sheets.source import Scratch
from leagues.results.entries import GameEntry, SeatEntry, columns

# Packing takes time, so a file is spared it if its games fit in about 250 MB as they are.
MOST_UNPACKED = 120_000
USUAL_SEATS = 4
PAGE = 1_000
SIZES = 2**24  # Far more bytes than any game takes.
game_values, seat_values = attrgetter(*columns(GameEntry)[1:]), attrgetter(*columns(SeatEntry))


def is_large(lines: int, is_by_seat: bool) -> bool:
    return lines > MOST_UNPACKED * (USUAL_SEATS if is_by_seat else 1)


class PackedGames:
    """A packed game is known by its spot, which is one number for where it starts and how long it is."""

    def __init__(self) -> None:
        self.file = Scratch()
        self.last_taken = b"", 0

    def put(self, game: GameEntry) -> int:
        """All but its time, which is slow to pack. It is used up, so that whoever has kept it cannot miss that."""
        data = pickle.dumps((game_values(game), *map(seat_values, game.seats)))
        del game.seats
        taken, spot = self.last_taken
        if data != taken:  # Most loops change nothing.
            assert len(data) < SIZES
            spot = self.file.size * SIZES + len(data)
            self.file.append(data)
        return spot

    def take(self, spot: int, played_at: dt.datetime) -> GameEntry:
        self.last_taken = (data := self.file.read(*divmod(spot, SIZES))), spot
        values, *seats = pickle.loads(data)
        return GameEntry(played_at, list(starmap(SeatEntry, seats)), *values)


class StoredGames(Mapping[int, GameEntry]):
    """The league's games that a file is compared with, by id. They are only to be read: a large file's are copies."""

    def __init__(self, is_large: bool) -> None:
        self.packed = PackedGames() if is_large else None
        self.held: dict[int, GameEntry | tuple[int, dt.datetime]] = {}

    def add(self, pk: int, game: GameEntry) -> None:
        self.held[pk] = (self.packed.put(game), game.played_at) if self.packed else game

    def __getitem__(self, pk: int) -> GameEntry:
        if isinstance(game := self.held[pk], GameEntry):
            return game
        assert self.packed
        return self.packed.take(*game)

    def __contains__(self, pk: object) -> bool:
        return pk in self.held

    def __iter__(self) -> Iterator[int]:
        return iter(self.held)

    def __len__(self) -> int:
        return len(self.held)


class Packable(Protocol):
    @property
    def is_packed(self) -> bool: ...

    def pack(self) -> None: ...


P = TypeVar("P", bound=Packable)
T = TypeVar("T")


def in_turn(games: Iterable[P]) -> Iterator[P]:
    """For a loop over all of a file's games: each that was packed is packed again, with any changes, after its turn.

    So keep the game, and never its entry or its seats. One that is used outside such a loop just stays unpacked.
    """
    for game in games:
        was_packed = game.is_packed
        yield game
        if was_packed:
            game.pack()


class Pile(Generic[T]):
    """Things by key, in the order that they came. Only the last one asked for may be kept and changed.

    In a large pile each page is packed once it is full, and unpacked for good if it is asked for again.
    """

    def __init__(self, is_large: bool) -> None:
        self.is_large = is_large
        self.numbers: dict[object, int] = {}
        self.pages: list[list[T] | bytes] = []

    def setdefault(self, key: object, new: T) -> T:
        count = len(self.numbers)
        number = self.numbers.setdefault(key, count)
        if number == count:
            if not count % PAGE:
                if self.is_large and self.pages:
                    self.pages[-1] = zlib.compress(pickle.dumps(self.page(-1)), 1)
                self.pages.append([])
            self.page(-1).append(new)
        return self.page(number // PAGE)[number % PAGE]

    def page(self, number: int) -> list[T]:
        page = self.pages[number]
        things: list[T] = pickle.loads(zlib.decompress(page)) if isinstance(page, bytes) else page
        self.pages[number] = things
        return things

    def drain(self) -> Iterator[T]:
        """Each page is let go once it is used."""
        self.numbers.clear()
        while self.pages:
            yield from self.page(0)
            del self.pages[0]
