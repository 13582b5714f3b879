"""What an import will do with each result."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any, Generic, TypeAlias, TypeVar

from leagues import text
from leagues.files.contents import FileEvent, FileGame
from leagues.results.entries import Entrant, Entry
from leagues.results.keeping import IDENTITY

Source = TypeVar("Source", FileGame, FileEvent)


class State(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    UNCHANGED = "unchanged"


@dataclass(slots=True, eq=False)
class Outcome(Generic[Source]):
    source: Source
    stored: Mapping[int, Entry]  # The league's results that the file is compared with.
    state: State = State.NEW
    pk: int = 0  # Of the one that this is, or replaces.
    is_copy: bool = False

    @property
    def before(self) -> Any:
        """An entry of the source's own kind, once there is a pk."""
        return self.stored[self.pk] if self.pk else None

    @property
    def is_packed(self) -> bool:
        return isinstance(self.source, FileGame) and self.source.is_packed

    def pack(self) -> None:
        if isinstance(self.source, FileGame):
            self.source.pack()

    def is_saved(self, update: bool) -> bool:
        return self.state == State.NEW or (self.state == State.CHANGED and (update or self.is_copy))

    def afterwards(self, update: bool) -> Any:
        """What the league will have: an entry, as `before` is."""
        return self.source.entry if self.is_saved(update) else self.before


AnyOutcome: TypeAlias = Outcome[Any]  # A file holds games or events, and most of the work is the same for both.


def differences(entry: Entry | Entrant, before: Entry | Entrant) -> list[str]:
    """The attributes that differ, whatever the order of the rows or the spacing of their text."""
    return [
        each.name
        for each in fields(entry)
        if (new := getattr(entry, each.name)) != (old := getattr(before, each.name))
        and each.name not in (*IDENTITY, "places_from")
        and comparable(new) != comparable(old)
    ]


def comparable(value: object) -> object:
    if isinstance(value, list):
        rows = [[comparable(getattr(row, each.name)) for each in fields(row)] for row in value]
        return sorted(rows, key=lambda row: [(cell is None, cell) for cell in row])
    if isinstance(value, dt.datetime):
        return value.timestamp()  # In the hour that the clocks repeat, times in two zones are never equal.
    return text.name_key(value) if isinstance(value, str) and value else value
