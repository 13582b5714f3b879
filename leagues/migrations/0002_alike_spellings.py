"""Names now match whatever their apostrophes, and with İ and ı taken as i."""

import json
import unicodedata
from typing import Any

from django.db import migrations
from django.db.migrations.state import StateApps
from django.db.models import QuerySet

ALIKE = str.maketrans(dict.fromkeys("’‘ʼ`´′", "'") | dict.fromkeys("İı", "i"))


def new_key(name: str, key: str) -> str:
    """An anonymised player's alias has no name, and keeps its hash."""
    if not name or (name.translate(ALIKE) == name and "i\u0307" not in key):
        return key
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name.translate(ALIKE)).casefold())
    return folded.replace("i\u0307", "i")


def change_keys(apps: StateApps, schema_editor: object) -> None:
    for kind in ("player", "board", "faction", "alias"):
        unchanged = change_records(apps.get_model("leagues", kind).objects.all(), may_share=kind in ("player", "alias"))
        change_history(apps.get_model("leagues", "ChangeItem").objects.filter(kind=kind), unchanged)


def change_records(records: QuerySet[Any], may_share: bool) -> set[tuple[int, str]]:
    """Players who now share a key are namesakes. A board or faction whose new key is taken keeps its old one."""
    unchanged = set()
    for pk, league, name, key in list(records.order_by("pk").values_list("pk", "league", "name", "key")):
        if (new := new_key(name, key)) != key:
            if may_share or not records.filter(league=league, key=new).exists():
                records.filter(pk=pk).update(key=new)
            else:
                unchanged.add((pk, key))
    return unchanged


def change_history(items: QuerySet[Any], unchanged: set[tuple[int, str]]) -> None:
    """An undo compares a record with its log, and puts back what is logged."""
    changed: dict[int, dict[str, str]] = {}
    for pk, record, *logged in items.values_list("pk", "object_id", "before", "after").iterator():
        for column, state in zip(("before", "after"), (each and json.loads(each) for each in logged), strict=True):
            if state and (record, state["key"]) not in unchanged:
                key = new_key(state["name"], state["key"])
                if key != state["key"]:
                    text = json.dumps(state | {"key": key}, ensure_ascii=False, separators=(",", ":"))
                    changed.setdefault(pk, {})[column] = text
    for pk, columns in changed.items():
        items.filter(pk=pk).update(**columns)


class Migration(migrations.Migration):
    dependencies = [("leagues", "0001_initial")]
    operations = [migrations.RunPython(change_keys)]
