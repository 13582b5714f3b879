"""Turning typed names into players, boards and factions. Where a name is in doubt it is a question, never a guess."""

from collections.abc import Collection, Mapping

from django.utils.translation import gettext as _

from laurels.desk import typed_names
from laurels.web.forms import Option, Question, Remarks
from leagues import text
from leagues.db import raw_rows
from leagues.models import Board, Faction, League, Player
from leagues.names import matching
from leagues.names.duplicates import nearest
from leagues.services.editing import Edit

Kind = type[Player] | type[Board] | type[Faction]
MOST_OPTIONS = 20


class TypedNames:
    """The names of one kind in a form, by input. They are checked before the edit begins, and made inside it."""

    def __init__(self, league: League, model: Kind, typed: Mapping[str, str]) -> None:
        self.league, self.model = league, model
        self.typed = {box: name for box, name in typed.items() if name}
        self.meant = typed_names.look_up(league, model, set(self.typed.values()))
        self.made: list[str] = []

    def check(self, remarks: Remarks) -> None:
        unknown = [name for name, ids in self.meant.items() if not ids and not is_marked_new(name)]
        near = self.near_matches(unknown)
        doubts = near | {name: ids[-MOST_OPTIONS:] for name, ids in self.meant.items() if len(ids) > 1}
        ids = {pk for each in doubts.values() for pk in each}
        labels = typed_names.labels(self.league, self.model, ids)
        hints = typed_names.hints(self.league, self.model, ids)
        for box, name in self.typed.items():
            if not self.meant[name] and (faults := matching.name_faults(self.model, unmarked(name))):
                remarks.faults[box] += [fault.message for fault in faults]
            elif name in doubts:
                options = [Option(labels[pk], labels[pk], hints[pk]) for pk in doubts[name]]
                remarks.questions[box] = question(box, name, options, is_shared=name not in near)

    def near_matches(self, unknown: Collection[str]) -> dict[str, list[int]]:
        """Leaves out players who are in the form already. A faction can be there twice."""
        if not unknown:
            return {}
        present = {ids[0] for ids in self.meant.values() if len(ids) == 1 and self.model is Player}
        others = self.model.objects.filter(league=self.league).exclude(id__among=present)
        known = raw_rows(others.values_list("pk", "plain_name"))
        near = nearest([text.plain(typed_names.split(name)[0]) for name in unknown], [name for _pk, name in known])
        return {name: [known[at][0] for at in found] for name, found in zip(unknown, near, strict=True) if found}

    def ids(self, edit: Edit) -> dict[str, int]:
        """By input, making whatever is new. Only players may share a name."""
        ids = {box: self.meant[name][0] for box, name in self.typed.items() if self.meant[name]}
        new = {box: name for box, name in self.typed.items() if box not in ids}
        own = {
            box: Player(name=unmarked(name))
            for box, name in new.items()
            if self.model is Player and is_marked_new(name)
        }
        wanted = {box: unmarked(name) for box, name in new.items() if box not in own}
        found = matching.find_or_add(edit, self.model, list(wanted.values()))
        matching.add_all(edit, list(own.values()))
        self.made = list(dict.fromkeys(map(unmarked, new.values())))
        return ids | {box: found[name] for box, name in wanted.items()} | {box: each.pk for box, each in own.items()}


def is_marked_new(name: str) -> bool:
    return typed_names.split(name)[1] == typed_names.NEW


def unmarked(name: str) -> str:
    return typed_names.split(name)[0] if is_marked_new(name) else name


def question(box: str, name: str, options: list[Option], is_shared: bool) -> Question:
    """A near match is only offered, so “new” starts chosen; among namesakes nothing does."""
    if is_shared:
        message, label = _("More than one is called “%(name)s”. Which is this?"), _("Someone new with the same name")
    else:
        message, label = _("“%(name)s” is new. Did you mean one of these?"), _("No, add it as new")
    new = Option(f"{name} #{typed_names.NEW}", label, is_chosen=not is_shared)
    return Question(f"{box}={name}", message % {"name": name}, [*options, new])
