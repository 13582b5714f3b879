"""Erasing a name from the history, so that nobody can read it there and no undo can bring it back."""

from typing import Any

from pydantic_core import from_json

from leagues import text
from leagues.history.anonymising.erasure import Erasure
from leagues.history.anonymising.results import erased
from leagues.history.log import ERASED_BY, RESULTS, read
from leagues.models import Change, ChangeItem
from leagues.services.editing import Edit, as_json


def erase_from_history(edit: Edit, erasure: Erasure) -> None:
    for pk, note in edit.league.changes.exclude(note="").values_list("id", "note"):
        if erasure.is_in(note):
            Change.objects.filter(pk=pk).update(note=erasure.passage(note))
    items = ChangeItem.objects.filter(change__league=edit.league, kind__in=["league", "player", "alias", *RESULTS])
    rewritten = []
    for pk, kind, *states in items.values_list("id", "kind", "before", "after").iterator(10_000):
        before, after = (without_name(edit, erasure, kind, state) for state in states)
        if [before, after] != states:
            rewritten.append(ChangeItem(pk=pk, before=before, after=after))
    ChangeItem.objects.bulk_update(rewritten, ["before", "after"], batch_size=100)


def without_name(edit: Edit, erasure: Erasure, kind: str, logged: str) -> str:
    if not logged:
        return logged
    if kind in RESULTS:
        return as_json(erased(read(kind, logged), erasure)) if erasure.may_be_in(logged) else logged
    state = from_json(logged)
    if kind == "league":
        return as_json(state | erasure.settings(state))
    if not is_theirs(erasure, state["id" if kind == "player" else "player_id"], state):
        return logged
    name = erasure.stand_in
    spelt = {"name": name, "key": text.name_key(name), "plain_name": text.plain(name), "slug": ""}
    return as_json(state | spelt | {"uid": erasure.identifier(state["uid"]), ERASED_BY: edit.change.pk})


def is_theirs(erasure: Erasure, owner: int | None, state: dict[str, Any]) -> bool:
    """The name may also be on a player who was deleted, or who was given it by mistake."""
    if owner is None or owner in erasure.namesakes or ERASED_BY in state:
        return False
    return owner in erasure.selves or state["key"] in erasure.keys or erasure.is_in(state["name"])
