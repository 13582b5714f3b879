"""Using a log that an earlier release wrote, when records had other fields than they have today."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from django.db.models import Model
from pydantic_core import from_json

from leagues.history.kinds import RECORDS, RESULTS, values_of
from leagues.history.log import State, Step, items_about, read
from leagues.models import Change
from leagues.results.entries import EventEntry, GameEntry
from leagues.services.editing import as_json

ENTRANTS = {f"{kind.part.name}s" for kind in RESULTS.values()}
Stored = Model | GameEntry | EventEntry


def known(kind: str, values: State) -> State:
    """Without the columns that have since been dropped."""
    return {name: values[name] for name in RECORDS[kind].logged if name in values}


def rebuilt(step: Step) -> Model:
    """A deleted record. A column that it never had takes its default."""
    return RECORDS[step.kind].model(**known(step.kind, step.before))


def altered_since(change: Change, steps: Sequence[Step], stored: Mapping[int, Stored]) -> list[int]:
    """The ids of the records, all of one kind, that are no longer as the change left them.

    A field that it did not log counts as altered only if a later change logged it with another value.
    """
    suspects = [step for step in steps if content(step.kind, stored.get(step.pk)) != content(step.kind, step.after)]
    later = later_states(change, suspects)
    return [step.pk for step in suspects if not is_as_left(step, later[step.pk], stored.get(step.pk))]


def is_as_left(step: Step, later: list[str], stored: Stored | None) -> bool:
    if stored is None or not step.logged_after:
        return False
    left = completed(step.logged_after, [*later, as_logged(stored)])
    return content(step.kind, read(step.kind, left)) == content(step.kind, stored)


def later_states(change: Change, steps: Sequence[Step]) -> dict[int, list[str]]:
    """How each later change found each record, oldest first."""
    states = defaultdict(list)
    if steps:
        items = items_about(steps[0].kind, [step.pk for step in steps]).filter(change__gt=change).exclude(before="")
        for pk, before in items.order_by("id").values_list("object_id", "before"):
            states[pk].append(before)
    return states


def content(kind: str, record: Stored | State | None) -> object:
    """Leaves out what can alter without anyone correcting the record."""
    if isinstance(record, EventEntry):
        return replace(record, slug="", entered_by_id=None)
    if isinstance(record, GameEntry):
        return replace(record, entered_by_id=None)
    return values_of(record) if isinstance(record, Model) else record and known(kind, record)


def as_logged(record: Stored) -> str:
    return as_json(values_of(record) if isinstance(record, Model) else record)


def lacks_fields(step: Step) -> bool:
    """For an edit of a game or an event."""
    kind, state = RESULTS[step.kind], from_json(step.logged_before)
    pairs = [(kind, state), *((kind.part, row) for row in state[f"{kind.part.name}s"][:1])]
    return any(name not in values for each, values in pairs for name in each.logged)


def brought_up_to_date(step: Step, stored: Stored) -> Step:
    """The edit as it would be logged today: it touched no field that did not exist, so those stay as they are."""
    before, after = (completed(state, [as_logged(stored)]) for state in (step.logged_before, step.logged_after))
    return Step(step.kind, step.pk, before, after)


def completed(logged: str, newer: Iterable[str]) -> str:
    """Each missing field is taken from the first of the newer states that has it."""
    state = from_json(logged)
    for source in map(from_json, newer):
        state = source | state
        for name in state.keys() & source.keys() & ENTRANTS:
            state[name] = completed_rows(state[name], source[name])
    return as_json(state)


def completed_rows(rows: list[State], newer: list[State]) -> list[State]:
    """A seat or a placing is known by its player, or else by its row."""
    by_player = {row["player_id"]: row for row in newer if row["player_id"]}
    in_place = newer if len(newer) == len(rows) else [{}] * len(rows)
    return [by_player.get(row["player_id"], other) | row for row, other in zip(rows, in_place, strict=True)]
