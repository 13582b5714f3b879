"""What has changed since a point in the history, for a program that keeps a copy. The work of one look is bounded."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import BooleanField, Case, Q, Value, When

from leagues.history.visible import is_public
from leagues.models import Change, ChangeItem, League

# In this order within a change, so that what a result refers to comes first. Cursors hold these positions.
KINDS = ("player", "board", "faction", "event", "game")
MOST_CHANGES, MOST_ITEMS = 200, 1000


class Cursor(NamedTuple):
    """Everything up to and including this item has been seen."""

    change: int = 0
    kind: int = 0
    item: int = 0


class Touch(NamedTuple):
    cursor: Cursor
    kind: str
    pk: int


def end_of(league: League) -> Cursor:
    return Cursor(league.changes.order_by("-pk").values_list("pk", flat=True).first() or 0, len(KINDS))


def touched_since(league: League, since: Cursor, most: int, with_drafts: bool) -> tuple[list[Touch], Cursor, bool]:
    """With where to go on from, and whether there is more already.

    Hidden changes move the cursor only when there are too many to look through again, so a poll does not betray one.
    """
    changes = list(league.changes.filter(pk__gte=since.change).order_by("pk").only("league", "tally")[:MOST_CHANGES])
    touches, looked_to = look(changes, since, with_drafts)
    if looked_to is None and len(changes) == MOST_CHANGES:
        looked_to = Cursor(changes[-1].pk, len(KINDS))
    if len(touches) > most:
        return touches[:most], touches[most - 1].cursor, True
    return touches, looked_to or (touches[-1].cursor if touches else since), looked_to is not None


def look(changes: Sequence[Change], since: Cursor, with_drafts: bool) -> tuple[list[Touch], Cursor | None]:
    """The cursor is None if all of the changes were looked through."""
    if not (runs := [(start, count) for start, count in runs_in(changes) if start[:2] >= since[:2]]):
        return [], None
    # An import's million items are read a slice at a time, in the order of an index. Small runs are read together.
    first = max(runs[0][0], since)
    items = ChangeItem.objects.annotate(is_seen=is_seen(with_drafts))
    columns = ("change", "kind", "id", "object_id", "is_seen")
    run = items.filter(change=first.change, kind=KINDS[first.kind], id__gt=first.item).order_by("id")
    rows = list(run.values_list(*columns)[:MOST_ITEMS])
    room, whole, stop = MOST_ITEMS - len(rows), [], None
    for start, count in runs[1:]:
        if (room := room - count) < 0:
            stop = start
            break
        whole.append(start)
    if len(rows) == MOST_ITEMS:
        stop = first._replace(item=rows[-1][2])
    for kind in {start.kind for start in whole}:
        ids = [start.change for start in whole if start.kind == kind]
        rows += items.filter(change__id__among=ids, kind=KINDS[kind]).values_list(*columns)
    seen = (Touch(Cursor(change, KINDS.index(kind), item), kind, pk) for change, kind, item, pk, shown in rows if shown)
    return sorted(seen), stop


def runs_in(changes: Sequence[Change]) -> Iterator[tuple[Cursor, int]]:
    """Where each change's items of each kind begin, and how many they are."""
    for change in changes:
        yield from (
            (Cursor(change.pk, KINDS.index(kind)), change.tally[kind][0]) for kind in KINDS if kind in change.tally
        )


def is_seen(with_drafts: bool) -> Case:
    """A result that the reader could see before or after, and a name that was edited. New names come with results."""
    seen = Q(kind__in=KINDS[:3]) & ~Q(before="") & ~Q(after="")
    for kind in KINDS[3:]:
        seen |= Q(kind=kind) & (is_public(kind, "before", with_drafts) | is_public(kind, "after", with_drafts))
    return Case(When(seen, then=Value(True)), default=Value(False), output_field=BooleanField())
