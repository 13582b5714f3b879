"""What the parts of an undo share."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Model
from django.utils.translation import gettext as _

from leagues.errors import Refused
from leagues.history.kinds import RESULTS, UNDOABLE, Kind, kind_of
from leagues.history.labels import event_label, game_label
from leagues.history.log import Steps, blame, names_of, steps_since
from leagues.models import Change, Event, Game
from leagues.services.editing import Edit


class Undoing:
    def __init__(self, edit: Edit, change: Change) -> None:
        self.edit, self.change = edit, change
        self.steps = {kind: Steps(change, kind) for kind in UNDOABLE}

    @property
    def has_results(self) -> bool:
        return any(self.steps[kind].first for kind in RESULTS)

    def stored(self, kind: str, ids: Iterable[int]) -> dict[int, Any]:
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
        return f"“{names_of(kind, [pk])[pk]}”"
