"""Undoing what a change did to settings, players, boards, factions and aliases."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import Model, Q, QuerySet

from leagues.db import delete_rows
from leagues.errors import Refused
from leagues.history.log import ERASED_BY, RECORDS, Step, blame
from leagues.history.undo.logged import altered_since, known, rebuilt
from leagues.history.undo.undoing import Undoing
from leagues.models import Alias, Event, Game, Named, Player, Season
from leagues.names import changing, matching
from leagues.names.merging import move_alias
from leagues.services.editing import kind_of, values_of
from leagues.services.league import change_settings

OWNERS = ("player", "board", "faction")
NAMES = (*OWNERS, "alias")
# What can hold on to a record, and by which path.
USES: dict[str, list[tuple[type[Model], str]]] = {
    "alias": [],
    "player": [(Game, "seats__player"), (Event, "placings__player"), (Alias, "player")],
    "board": [(Game, "board"), (Alias, "board")],
    "faction": [(Game, "seats__faction"), (Event, "placings__faction"), (Alias, "faction")],
    "season": [(Event, "season")],
}


def old_values(step: Step) -> dict[str, Any]:
    """Only what the change altered, so that a later change to another field stays."""
    return known(step.kind, {name: step.before[name] for name in step.altered})


def check(undoing: Undoing) -> None:
    for kind in RECORDS:
        steps = undoing.steps[kind]
        stored = undoing.stored(kind, [*steps.edited, *steps.deleted])
        for step in steps.of([*steps.edited, *steps.deleted]):
            if erasure := step.before.get(ERASED_BY):
                raise blame(undoing.change, [erasure], undoing.label(kind, step.pk))
            fields = old_values(step) if step.after else {}
            if not is_as_left(stored.get(step.pk), step, fields):
                raise undoing.changed_since(kind, step.pk, fields)
    require_merged_names_unmoved(undoing)


def is_as_left(record: Model | None, step: Step, fields: dict[str, Any]) -> bool:
    if record is None or step.after is None:
        return record is None and step.after is None
    return all(getattr(record, name) == step.after[name] for name in fields)


def require_merged_names_unmoved(undoing: Undoing) -> None:
    """An alias that a later merge passed on belongs to that merge."""
    steps = undoing.steps["alias"]
    stored = undoing.stored("alias", steps.added)
    traces = [step for step in steps.of(list(stored)) if step.after["slug"]]
    if moved := altered_since(undoing.change, traces, stored):
        raise undoing.changed_since("alias", moved[0])


def put_back(undoing: Undoing) -> None:
    remove(undoing, "alias", list(undoing.stored("alias", undoing.steps["alias"].added).values()))
    for kind in NAMES:
        steps = undoing.steps[kind]
        restore(undoing, kind, [rebuilt(step) for step in steps.of(steps.deleted)])
        stored = undoing.stored(kind, steps.edited)
        for step in steps.of(steps.edited):
            revert(undoing, stored[step.pk], old_values(step))
    for step in undoing.steps["league"].of(undoing.steps["league"].edited):
        change_settings(undoing.edit, **old_values(step))


def restore(undoing: Undoing, kind: str, records: list[Any]) -> None:
    if kind == "alias":
        for owner in OWNERS:
            undoing.require_present(owner, (getattr(alias, f"{owner}_id") for alias in records))
    elif records:
        require_free(undoing, records)
    RECORDS[kind]._default_manager.bulk_create(records)
    undoing.edit.log(kind, ((record.pk, None, values_of(record)) for record in records))


def require_free(undoing: Undoing, records: list[Named]) -> None:
    """Something added since may have taken an address, an id or, unless it is a player's, a name."""
    model, league = type(records[0]), undoing.edit.league
    aliases = league.aliases.filter(**{f"{kind_of(records[0])}__isnull": False})
    for field in ("slug", "uid" if model is Player else "key"):
        wanted = {getattr(record, field) for record in records}
        for holders in (model._default_manager.filter(league=league), aliases):
            few = holders.filter(**{f"{field}__in": wanted}) if len(wanted) <= matching.FEW else holders
            for pk, value in few.values_list("pk", field):
                if value in wanted:
                    raise undoing.in_the_way(holders.get(pk=pk))


def revert(undoing: Undoing, record: Alias | Named, values: dict[str, Any]) -> None:
    if isinstance(record, Alias):
        for owner in OWNERS:
            undoing.require_present(owner, [values.get(f"{owner}_id")])
        move_alias(undoing.edit, record, **values)
        return
    for name, value in values.items():
        setattr(record, name, value)
    if "key" in values and not isinstance(record, Player):
        for other in changing.others_called(undoing.edit, record, record.name):
            raise undoing.changed_since(kind_of(record), other)
    changing.save(undoing.edit, record)


@dataclass
class Obstacle:
    """A record that the change added and that must stay."""

    record: Model

    def refusal(self, undoing: Undoing) -> Refused:
        users = (found.first() for found, _ in uses(kind_of(self.record), [self.record.pk]))
        return undoing.in_the_way(next(filter(None, users), self.record))


def uses(kind: str, ids: list[int]) -> Iterator[tuple[QuerySet[Any], str]]:
    return ((model._default_manager.filter(Q((f"{path}__id__among", ids))), path) for model, path in USES[kind])


def remove_added(undoing: Undoing) -> list[Obstacle]:
    """Names and seasons go, unless someone has since used or changed them."""
    obstacles = []
    for kind in (*OWNERS, "season"):
        stored = undoing.stored(kind, undoing.steps[kind].added)
        staying = set(altered_since(undoing.change, undoing.steps[kind].of(list(stored)), stored))
        for found, path in uses(kind, list(stored)):
            staying.update(found.values_list(path, flat=True).distinct())
        remove(undoing, kind, [record for pk, record in stored.items() if pk not in staying])
        obstacles += [Obstacle(stored[pk]) for pk in sorted(staying)]
    return obstacles


def remove(undoing: Undoing, kind: str, records: list[Model]) -> None:
    undoing.edit.log(kind, ((record.pk, values_of(record), None) for record in records))
    rows = RECORDS[kind]._default_manager.filter(id__among=[record.pk for record in records])
    if RECORDS[kind] is Season:
        rows.delete()  # Which takes its tables too.
    else:
        delete_rows(rows)
