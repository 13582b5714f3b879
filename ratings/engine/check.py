"""Comparing the stored tables and history with a fresh replay."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from hashlib import sha1

import numpy as np
from django.db.models import Q
from django.utils.translation import gettext as _

from leagues.db import snapshot
from leagues.models import League, Named, Player, Season
from leagues.progress import Progress, collector_paused, quietly
from ratings.engine.layout import LAYOUT, Layout, layout_named, layout_of
from ratings.engine.packing import DAMAGED, plain
from ratings.engine.records import PageKind
from ratings.engine.replay import Replay
from ratings.engine.scopes import SCOPES
from ratings.engine.seats import games_from
from ratings.engine.store import Packed
from ratings.models import PackedPage, TableStatus
from ratings.moments import START
from ratings.seasons.totals import LINE, SeasonUpdate, season_updates


def differences(league: League, progress: Progress = quietly) -> Iterator[str]:
    """A sentence for each page or season line that differs. It reads one snapshot and writes nothing."""
    with snapshot(), collector_paused():
        league.refresh_from_db()
        yield from page_differences(league, progress)
        for update in season_updates(league.seasons.all()):
            yield from season_differences(update)


def page_differences(league: League, progress: Progress) -> Iterator[str]:
    status = TableStatus.objects.filter(league=league).first() or TableStatus(layout=LAYOUT)
    if status.layout != LAYOUT:
        yield _("the tables are stored in another layout, and have yet to be rebuilt")
        return
    # A system that was switched off is still in the pages until the next recompute.
    layout = layout_named(status.systems) if status.pk else layout_of(league)
    if not layout.holds(layout_of(league)):
        yield _("a table that is switched on has yet to be worked out")
    pages = PackedPage.objects.filter(league=league, generation=status.generation).order_by("moment", "game")
    stored = defaultdict(list)
    for pk, *fields in pages.values_list("id", *Packed._fields).iterator(200):
        stored[fields[0], fields[1]].append((pk, fingerprint(layout, Packed(*fields))))
    for fresh in Replay(league, layout, games_from(league, START)).pages(progress):
        pk, found = (stored[fresh.kind, fresh.owner] or [(None, None)]).pop(0)
        if found != fingerprint(layout, fresh):
            yield describe(layout.kinds[fresh.kind], fresh.owner, pk, contents(layout.kinds[fresh.kind], fresh.data))
    for (kind, owner), extra in stored.items():
        yield from (describe(layout.kinds[kind], owner, pk, b"") for pk, _ in extra)


def fingerprint(layout: Layout, page: Packed) -> object:
    return page.moment, page.game, sha1(contents(layout.kinds[page.kind], page.data), usedforsecurity=False).digest()


def contents(kind: PageKind, data: bytes) -> bytes:
    """Another release of the compressor may pack the same records differently. A damaged page holds nothing."""
    try:
        return plain(kind, bytes(data))
    except DAMAGED:
        return b""


def describe(kind: PageKind, owner: int, stored_id: int | None, fresh: bytes) -> str:
    size = kind.record.itemsize
    stored = contents(kind, bytes(PackedPage.objects.get(pk=stored_id).data)) if stored_id else b""
    starts = range(0, max(len(stored), len(fresh)), size)
    at = next((at for at in starts if stored[at : at + size] != fresh[at : at + size]), 0)
    old, new = (fields_of(kind, data[at : at + size]) for data in (stored, fresh))
    record = {"player": owner, **old, **new}
    own = {
        scope: "group" for scope in SCOPES if kind.number in (scope.table_kind, scope.log_kind, scope.checkpoint_kind)
    }
    subject = [
        kind.name,
        name_of(Player, record["player"]),
        *(name_of(scope.model, record.get(own.get(scope, scope.name))) for scope in SCOPES if scope.model),
        _("game %(id)s") % {"id": record["game"]} if "game" in record else "",
    ]
    return f"{', '.join(filter(None, subject))}: {contrast(old, new)}"


def fields_of(kind: PageKind, data: bytes) -> dict[str, object]:
    if len(data) < kind.record.itemsize:
        return {}
    record = np.frombuffer(data, kind.record)[0]
    parts = [record, record["before"]] if "before" in record.dtype.names else [record]
    return {name: part[name].item() for part in parts for name in part.dtype.names if name != "before"}


def season_differences(update: SeasonUpdate) -> Iterator[str]:
    old, new = (
        {line[:2]: dict(zip(LINE, line, strict=True)) for line in lines} for lines in (update.outdated, update.fresh)
    )
    for key in {**old, **new}:
        subject = _("season %(name)s") % {"name": update.season.name}
        yield f"{subject}, {name_of(Player, key[1])}: {contrast(old.get(key, {}), new.get(key, {}))}"


def contrast(stored: Mapping[str, object], fresh: Mapping[str, object]) -> str:
    if not stored or not fresh:
        return _("is stored, but not in the results") if stored else _("is missing")
    message = _("%(field)s is %(stored)s, should be %(fresh)s")
    fields = [field for field in fresh if stored[field] != fresh[field]]
    found = "; ".join(message % {"field": field, "stored": stored[field], "fresh": fresh[field]} for field in fields)
    return found or _("is filed in the wrong order")


def name_of(model: type[Named] | type[Season], pk: object) -> str:
    return model._default_manager.filter(Q(pk=pk)).values_list("name", flat=True).first() or ""
