"""Reading the history: what a change did to each record, and which later change stands in its way."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from django.db.models import Case, Min, Q, QuerySet, When
from django.utils.translation import gettext as _
from pydantic import TypeAdapter
from pydantic_core import from_json

from leagues.db import raw_rows, whole_numbers
from leagues.errors import Refused
from leagues.history.brief import BRIEF
from leagues.history.kinds import GAME, KINDS, Kind
from leagues.history.labels import change_label
from leagues.models import Change, ChangeItem
from leagues.results.entries import Entry, EventEntry, GameEntry, entrants_of, event_entries, game_entries
from leagues.services.editing import as_json

# An entry or a `State`: which, only its kind says, and that is a column.
Logged: TypeAlias = Any
ENTRIES: dict[str, TypeAdapter[Entry]] = {"game": TypeAdapter(GameEntry), "event": TypeAdapter(EventEntry)}
# In a logged record from which a name has been erased: the id of the change that erased it.
ERASED_BY = "erased_by"
NO_ITEMS = np.zeros((4, 0), np.int64)


def read(kind: str, logged: str) -> Logged:
    """A game or event as its entry, any other record as a dictionary of typed values, or None for no record."""
    if not logged:
        return None
    if kind in ENTRIES:
        result = ENTRIES[kind].validate_json(logged)
        for entrant in entrants_of(result):
            entrant.place = entrant.place and int(entrant.place)  # Typed places may be fractions; kept ones never are.
        return result
    values = from_json(logged)
    for field in KINDS[kind].model._meta.fields if kind in KINDS else []:
        if field.attname in values:
            values[field.attname] = field.to_python(values[field.attname])
    return values


def entries(kind: Kind, ids: Iterable[int]) -> dict[int, Logged]:
    """Stored games or events, as `read` gives logged ones."""
    return game_entries(kind.rows(ids)) if kind is GAME else event_entries(kind.rows(ids))


@dataclass
class Step:
    """All that one change did to one record."""

    kind: str
    pk: int
    logged_before: str
    logged_after: str

    @cached_property
    def before(self) -> Logged:
        return read(self.kind, self.logged_before)

    @cached_property
    def after(self) -> Logged:
        return read(self.kind, self.logged_after)

    @property
    def altered(self) -> list[str]:
        """The fields that differ, for an edit of anything but a game or an event."""
        return [name for name, value in self.before.items() if self.after.get(name) != value]


class Steps:
    """One change's steps for one kind of record. Only ids are held, in arrays, since an import may have a million."""

    def __init__(self, change: Change, kind: str) -> None:
        self.kind, columns = kind, ("object_id", "id", holds("before"), holds("after"))
        found = whole_numbers(change.items.filter(kind=kind), *columns) if kind in change.tally else NO_ITEMS
        records, items, existed, remains = found[:, np.lexsort((found[1], found[0]))]
        self.records, first, counts = np.unique(records, return_index=True, return_counts=True)
        last = first + counts - 1
        self.first_and_last = np.column_stack([items[first], items[last]])
        self.added: list[int] = self.records[remains[last] > existed[first]].tolist()
        self.edited: list[int] = self.records[remains[last] + existed[first] == 2].tolist()
        self.deleted: list[int] = self.records[remains[last] < existed[first]].tolist()

    @property
    def ids(self) -> list[int]:
        """In order, with any that the change both added and deleted."""
        return list(self.records.tolist())

    def of(self, ids: Collection[int]) -> list[Step]:
        rows = np.searchsorted(self.records, list(ids))
        assert self.records[rows].tolist() == list(ids), "The change did nothing to one of these."
        items = self.first_and_last[rows]
        steps = steps_in(ChangeItem.objects.filter(id__among=np.unique(items)))
        return [
            Step(self.kind, pk, steps[first].logged_before, steps[last].logged_after)
            for pk, (first, last) in zip(ids, items.tolist(), strict=True)
        ]


def holds(side: str) -> Case:
    return Case(When(Q((side, "")), then=0), default=1)


def steps_in(items: QuerySet[ChangeItem]) -> dict[int, Step]:
    """By the id of the item, with the whole of any game that was logged in brief."""
    rows = raw_rows(items.values_list("id", "kind", "object_id", "before", "after"))
    steps = {item: Step(*step) for item, *step in rows}
    if briefs := {step.pk: step for step in steps.values() if step.logged_after.startswith(BRIEF)}:
        for pk, logged in as_first_stored(briefs).items():
            briefs[pk].logged_after = logged
    return steps


def as_first_stored(games: Collection[int]) -> dict[int, str]:
    stored = entries(GAME, games)  # Read first, so that a change made meanwhile is found below.
    found = items_about("game", games).exclude(before="").values("object_id").annotate(first=Min("id")).values("first")
    changed = dict(ChangeItem.objects.filter(pk__in=found).values_list("object_id", "before"))
    return {pk: changed.get(pk) or as_json(stored[pk]) for pk in games}


def items_about(kind: str, ids: Iterable[int]) -> QuerySet[ChangeItem]:
    return ChangeItem.objects.filter(kind=kind, object_id__among=ids)


def steps_since(change: Change, kind: str, pk: int) -> list[tuple[int, Step]]:
    """Oldest first, each with the id of its change."""
    items = items_about(kind, [pk]).filter(change__gt=change)
    changes, steps = list(items.order_by("id").values_list("id", "change")), steps_in(items)
    return [(later, steps[item]) for item, later in changes]


def names_of(kind: str, ids: Collection[int]) -> dict[int, str]:
    """What each record is called, or was when it was deleted."""
    names = dict(KINDS[kind].rows(ids).values_list("id", "name"))
    deletions = items_about(kind, set(ids) - set(names)).filter(after="").order_by("id")
    names |= {pk: from_json(before)["name"] for pk, before in deletions.values_list("object_id", "before")}
    return {pk: names.get(pk, f"#{pk}") for pk in ids}


def origin(change: Change) -> Change:
    """What an undo, or an undo of an undo, goes back to."""
    while change.undoes:
        change = change.undoes
    return change


class Depended(Refused):
    """A later change must be undone first."""

    def __init__(self, later: Change, what: str) -> None:
        self.later = later
        message = _("This cannot be undone, because of %(change)s, which came later and involves %(what)s.")
        super().__init__(message % {"change": change_label(later), "what": what})


def blame(change: Change, suspects: Collection[int], what: str) -> Refused:
    """Of the changes with these ids, the latest whose effect still stands."""
    found = list(Change.objects.filter(id__among=suspects).select_related("undone_by").order_by("-id"))
    if not found:
        return Refused(_("This cannot be undone, because of a later change to %(what)s.") % {"what": what})
    return Depended(next((later for later in found if stands(later, change)), found[0]), what)


def stands(later: Change, since: Change) -> bool:
    """A change and its undo cancel out."""
    is_odd, link = True, later
    while link.undoes and link.undoes.pk > since.pk:
        is_odd, link = not is_odd, link.undoes
    return is_odd and not hasattr(later, "undone_by")
