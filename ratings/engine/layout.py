"""What each kind of page holds, which follows from the systems and the scopes.

The fields of a system that is not replayed stay at their start. Pages of any other layout are never read, but rebuilt.
"""

from collections.abc import Iterable
from hashlib import sha256

import numpy as np

from ratings.engine.records import AT_THE_TABLE, WHEN, PageKind
from ratings.engine.scopes import PLAYERS_IN_A_BLOCK, SCOPES, Scope
from ratings.systems import SYSTEMS
from ratings.systems.base import EVERY_GAME, Counted, Field, System


def kept_in(scope: Scope, systems: Iterable[System]) -> list[System]:
    return [system for system in systems if scope in system.scopes]


def counted_for(systems: Iterable[System]) -> list[Counted]:
    return list(dict.fromkeys([EVERY_GAME, *(system.counted for system in systems)]))


def standing_fields(scope: Scope) -> list[Field]:
    systems = kept_in(scope, SYSTEMS.values())
    fields = [Field("group", "<i4"), Field("player", "<i4"), Field("last_played", "<i8")]
    for counted in counted_for(systems):
        fields += [Field(counted.games, "<i4"), Field(counted.form, "<u2")]
    return fields + [field for system in systems for field in system.fields]


def standings_kind(scope: Scope) -> PageKind:
    record = np.dtype([(field.name, field.dtype) for field in FIELDS[scope]])
    # Most pages of the site need all of an undivided scope, and a game changes little of it.
    return PageKind(scope.table_kind, f"{scope.name} standings", record, is_remembered=not scope.model)


def log_kind(scope: Scope) -> PageKind:
    """Each seat's whole standing before its game. Putting it back is all that a rewind takes."""
    record = np.dtype([*WHEN, ("place", "u1"), ("rated", "?"), ("before", STANDINGS[scope].record)])
    # A page holds more seats than the largest game, so no two pages end on the same one.
    return PageKind(scope.log_kind, f"{scope.name} history", record, 512, has_owners=False)


def career_fields(scope: Scope) -> list[tuple[str, str]]:
    kept = (field for field in FIELDS[scope] if field.in_careers)
    return [(f"{scope.prefix}{field.name}{when}", field.dtype) for field in kept for when in ("_before", "")]


FIELDS = {scope: standing_fields(scope) for scope in SCOPES}
STANDINGS = {scope: standings_kind(scope) for scope in SCOPES}
LOGS = {scope: log_kind(scope) for scope in SCOPES}
CAREER = np.dtype([*WHEN, *AT_THE_TABLE, *(field for scope in SCOPES for field in career_fields(scope))])
CAREERS = PageKind(6, "player history", CAREER, 32)  # Owned by a player.

EVERY_KIND = [*STANDINGS.values(), *LOGS.values(), CAREERS, *(kind for each in SYSTEMS.values() for kind in each.kinds)]
PAGE_KINDS = {kind.number: kind for kind in EVERY_KIND}
assert len(PAGE_KINDS) == len(EVERY_KIND), "Two kinds of page have the same number."

SHAPES = [(kind.number, kind.per_page, kind.record.descr) for kind in EVERY_KIND]
LAYOUT = sha256(repr((SHAPES, [*FIELDS.values()], PLAYERS_IN_A_BLOCK)).encode()).hexdigest()[:16]
