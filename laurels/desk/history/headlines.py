"""Changes in a line each. A line reads one logged record, however many its change has."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Case, TextField, Value, When
from django.utils.translation import gettext as _

from laurels.desk.history.facts import Describer, kind_name
from leagues.history.kinds import NAMED, UNDOABLE
from leagues.history.log import Step
from leagues.models import Action, Change, ChangeItem, League


class Headline(NamedTuple):
    change: Change
    title: str
    detail: str


def subject_of(change: Change) -> str:
    if change.action == Action.MERGE:
        return "alias"  # The last one logged has the duplicate's name, and belongs to the one that was kept.
    if change.action == Action.ANONYMISE:
        return "player"
    if change.action == Action.DISPUTE:
        return "dispute"
    # A board or faction that is edited or deleted brings its games with it, where a new game brings new names.
    first = [kind for kind in NAMED if kind != "player"] if change.action == Action.DELETE else []
    if change.action == Action.EDIT and change.tally.get("game", (0,))[0] > 1:
        first = ["board"]
    return next((kind for kind in (*first, *UNDOABLE) if kind in change.tally), next(iter(change.tally), ""))


def headlines(league: League, changes: Sequence[Change]) -> list[Headline]:
    described = (change for change in changes if change.action != Action.IMPORT)  # That goes by its file's name.
    wanted = {(change.pk, kind, change.tally[kind][1]) for change in described if (kind := subject_of(change))}
    # Asked for by record, which one index serves. PostgreSQL would read every item to answer a list of ORs.
    items = ChangeItem.objects.filter(kind__in={key[1] for key in wanted}, object_id__among={key[2] for key in wanted})
    rows = items.values_list("id", "change", "kind", "object_id", "name", *map(unless_named, ("before", "after")))
    logged = sorted(row for row in rows if row[1:4] in wanted)
    steps = {change: Step(kind, pk, *states) for _id, change, kind, pk, _name, *states in logged}
    describer = Describer(league, steps.values())
    names = {change: name for _id, change, _kind, _pk, name, *_states in logged}
    return [Headline(each, *words(each, steps.get(each.pk), names.get(each.pk), describer)) for each in changes]


def unless_named(column: str) -> Case:
    """An event may log 5,000 placings, and its line needs only its name."""
    return Case(When(name=None, then=column), default=Value(""), output_field=TextField())


def words(change: Change, step: Step | None, name: str | None, describer: Describer) -> tuple[str, str]:
    action = change.get_action_display()
    if change.action == Action.IMPORT:
        return f"{action} {change.note or _('pasted results')}", counts(change)
    if step is None:
        return action, change.note
    title = name or describer.title(step)
    if change.action == Action.MERGE:
        kept = "".join(describer.referred_to(step.kind, step.after))
        merged = _("Merged %(duplicate)s into %(kept)s") % {"duplicate": title, "kept": kept}
        return merged, counts(change, "game", "event")
    is_one = change.tally[step.kind][0] == 1
    if change.undoes_id:
        detail = title if is_one and len(change.tally) == 1 else counts(change)
        return _("Undid change %(id)s") % {"id": change.undoes_id}, detail
    if change.action == Action.DISPUTE:
        return _("Disputed game %(id)s") % {"id": step.after["game"]}, step.after["message"]
    if step.kind == "claim" and is_one:
        return claim_words(step), " · ".join(filter(None, [title, change.note]))
    if step.kind == "league" and step.before:
        return _("Changed the league's settings"), change.note
    if is_one or change.action == Action.ROLLOVER:
        return f"{action} {kind_name(step.kind)}", " · ".join(filter(None, [title, change.note]))
    return f"{action} {counts(change, step.kind)}", change.note


def claim_words(step: Step) -> str:
    if step.after and step.after["is_approved"]:
        return _("Linked an account")
    return _("Unlinked an account") if step.before else _("Claimed a profile")


def counts(change: Change, *kinds: str) -> str:
    """“120 games, 9 players”."""
    tally = ((kind, change.tally[kind][0]) for kind in kinds or UNDOABLE if kind in change.tally)
    return ", ".join(f"{count:,} {kind_name(kind, count)}" for kind, count in tally)
