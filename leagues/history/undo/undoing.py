"""What the parts of an undo share, and how they use a log from a release whose records had other fields."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from django.db.models import Model
from django.utils.translation import gettext as _
from pydantic_core import from_json

from leagues.errors import Refused
from leagues.history.kinds import RECORDS, RESULTS, UNDOABLE, Kind, Row, kind_of, values_of
from leagues.history.labels import event_label, game_label
from leagues.history.log import Step, Steps, blame, items_about, names_of, read, steps_since
from leagues.models import Change, Event, Game
from leagues.models.history import State
from leagues.placings.following import typed_details
from leagues.results.entries import EventEntry, GameEntry
from leagues.services.editing import Edit, as_json

ENTRANTS = {f"{kind.part.name}s" for kind in RESULTS.values()}
Stored = Model | GameEntry | EventEntry


class Undoing:
    def __init__(self, edit: Edit, change: Change) -> None:
        self.edit, self.change = edit, change
        self.steps = {kind: Steps(change, kind) for kind in UNDOABLE}

    @property
    def has_results(self) -> bool:
        return any(self.steps[kind].records.size for kind in RESULTS)

    def stored(self, kind: str, ids: Iterable[int]) -> dict[int, Row]:
        return {record.pk: record for record in UNDOABLE[kind].rows(ids)}

    def changed_since(self, kind: str, pk: int, fields: Iterable[str] = ()) -> Refused:
        """The refusal that names whichever later change touched this record, or these fields of it."""
        suspects = [
            later
            for later, step in steps_since(self.change, kind, pk)
            if later != self.edit.change.pk
            and (not fields or not (step.before and step.after) or set(fields).intersection(step.altered))
        ]
        return blame(self.change, suspects, self.label(kind, pk))

    def in_the_way(self, record: Model) -> Refused:
        return self.changed_since(kind_of(record), record.pk)

    def require_present(self, kind: Kind, records: Sequence[object]) -> None:
        """All that these records refer to."""
        for target, ids in kind.referred_to(records):
            if missing := ids and ids.difference(target.rows(ids).values_list("id", flat=True)):
                raise self.changed_since(target.name, min(missing))

    def label(self, kind: str, pk: int) -> str:
        record = self.stored(kind, [pk]).get(pk)
        if isinstance(record, Game):
            return game_label(record)
        if isinstance(record, Event):
            return event_label(record)
        if kind == "game":
            return _("game %(id)s") % {"id": pk}
        if not hasattr(UNDOABLE[kind].model, "name"):
            return str(record or UNDOABLE[kind].called())
        return f"“{names_of(kind, [pk])[pk]}”"


def known(kind: str, values: State) -> State:
    """Without the columns that have since been dropped."""
    return {name: values[name] for name in RECORDS[kind].logged if name in values}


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
        placings = typed_details(record) if record.game_points else record.placings
        return replace(record, slug="", entered_by_id=None, placings=placings)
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
