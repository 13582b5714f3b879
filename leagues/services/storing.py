"""Writing the rows of games and events. An edit sets only what it changed, so a column that no entry holds survives."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise, repeat
from operator import attrgetter
from typing import TypeAlias

from django.db import connection
from django.db.models import Field, Model

from leagues.db import delete_rows, insert_rows, update_rows
from leagues.history.kinds import Kind
from leagues.results.entries import Entrant, Entry, SeatEntry, entrants_of
from leagues.services.editing import Edit

Values: TypeAlias = Sequence[object]


def other_fields(model: type[Model], columns: Sequence[str]) -> list["Field[object, object]"]:
    return [field for field in model._meta.fields if field.attname not in ("id", *columns)]


def add_rows(
    model: type[Model], columns: Sequence[str], rows: Iterable[Values], rest: Iterable[Values | None] = repeat(None)
) -> None:
    """Each row's other columns take what `rest` has for it, or else their defaults."""

    def completed(row: Values, values: Values | None) -> Values:
        pairs = zip(others, values or [field.get_default() for field in others], strict=True)
        return [*row, *(field.get_db_prep_save(value, connection) for field, value in pairs)]

    others = other_fields(model, columns)
    insert_rows(model, [*columns, *(field.attname for field in others)], map(completed, rows, rest) if others else rows)


def add_entrants(kind: Kind, results: Mapping[int, Entry]) -> None:
    values = attrgetter(*kind.part.logged)
    rows = ((pk, *values(entrant)) for pk, result in results.items() for entrant in entrants_of(result))
    add_rows(kind.part.model, [f"{kind.name}_id", *kind.part.logged], rows)


def delete(edit: Edit, kind: Kind, results: Mapping[int, Entry]) -> None:
    delete_rows(kind.part.model._default_manager.filter(**{f"{kind.name}__id__among": results}))
    delete_rows(kind.rows(results))
    edit.log(kind.name, ((pk, result, None) for pk, result in results.items()))


def update(edit: Edit, kind: Kind, results: Mapping[int, tuple[Entry, Entry]]) -> None:
    """Each is given as it is stored, and as it is to be."""
    rewrite(kind, results)
    edit.log(kind.name, ((pk, *pair) for pk, pair in results.items()))


def rewrite(kind: Kind, results: Mapping[int, tuple[Entry, Entry]]) -> None:
    changes = {}
    for pk, version in kind.rows(results).values_list("id", "version") if results else ():
        changes[pk] = altered(kind, *results[pk]) | results[pk][1].derived() | {"version": version + 1}
    update_rows(kind.model, changes)
    entrants = {pk: (entrants_of(before), entrants_of(after)) for pk, (before, after) in results.items()}
    if differing := {pk: (old, new) for pk, (old, new) in entrants.items() if old != new}:
        update_entrants(kind, differing)


def altered(kind: Kind, before: object, after: object) -> dict[str, object]:
    return {name: value for name in kind.logged if (value := getattr(after, name)) != getattr(before, name)}


def update_entrants(kind: Kind, results: Mapping[int, tuple[Sequence[Entrant], Sequence[Entrant]]]) -> None:
    """Entrants come in the order of their ids. So from the first that is new or out of order, each gets a new id."""
    stored = defaultdict(list)
    found = kind.part.model._default_manager.filter(**{f"{kind.name}__id__among": results})
    for result, pk in found.order_by("id").values_list(kind.name, "id"):
        stored[result].append(pk)
    changes: dict[int, dict[str, object]] = {}
    leaving, last = set(), []
    for result, (old, new) in results.items():
        was = dict(zip(stored[result], old, strict=True))
        ids = ids_of(new, was)
        count = next((row for row, (one, other) in enumerate(pairwise([0, *ids])) if other <= one), len(ids))
        staying = dict(zip(ids[:count], new, strict=False))
        changes |= {pk: altered(kind.part, was[pk], each) for pk, each in staying.items() if each != was[pk]}
        leaving |= was.keys() - staying.keys()
        last += [(result, pk, each) for pk, each in zip(ids[count:], new[count:], strict=True)]
    update_rows(kind.part.model, changes)
    if leaving or last:
        put_last(kind, leaving, last)


def ids_of(entrants: Sequence[Entrant], stored: Mapping[int, Entrant]) -> list[int]:
    """Which stored one each is: by who it is, or else by its row, where a name was corrected. 0 for a new one."""
    waiting: dict[object, deque[int]] = defaultdict(deque)
    for pk, entrant in stored.items():
        waiting[who(entrant)].append(pk)
    ids = [queue.popleft() if (queue := waiting[who(entrant)]) else 0 for entrant in entrants]
    taken = set(ids)
    free = {row: pk for row, pk in enumerate(stored) if pk not in taken}
    return [pk or free.get(row, 0) for row, pk in enumerate(ids)]


def who(entrant: Entrant) -> object:
    return entrant.player_id or (isinstance(entrant, SeatEntry) and entrant.guest_name)


def put_last(kind: Kind, leaving: set[int], entrants: Sequence[tuple[int, int, Entrant]]) -> None:
    """Each comes with its result's id, and the id of the leaving row whose other columns it takes along."""
    columns, values = [f"{kind.name}_id", *kind.part.logged], attrgetter(*kind.part.logged)
    others = [field.attname for field in other_fields(kind.part.model, columns)]
    carried = {pk: rest for pk, *rest in kind.part.rows(leaving).values_list("id", *others)} if others else {}
    delete_rows(kind.part.rows(leaving))
    rows = ((result, *values(entrant)) for result, _pk, entrant in entrants)
    add_rows(kind.part.model, columns, rows, (carried.get(pk) for _result, pk, _entrant in entrants))
