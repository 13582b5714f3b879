"""Comparing the stored tables and history with a fresh replay."""

from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha1
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from leagues.db import snapshot
from leagues.models import Board, League, Player
from ratings.engine.play import Settings
from ratings.engine.recompute import collector_paused
from ratings.engine.records import KINDS, START, Kind
from ratings.engine.replay import Progress, Replay, quietly
from ratings.engine.seats import games_from, read_seats
from ratings.engine.store import Packed
from ratings.models import Page, Tables
from ratings.seasons.totals import Line, SeasonUpdate, season_updates


def differences(league: League, progress: Progress = quietly) -> Iterator[str]:
    """A sentence for each page or season line that differs. It reads one snapshot and writes nothing."""
    with snapshot(), collector_paused():
        league.refresh_from_db()
        yield from page_differences(league, progress)
        for update in season_updates(league.seasons.all()):
            yield from season_differences(update)


def page_differences(league: League, progress: Progress) -> Iterator[str]:
    generation = Tables.objects.filter(league=league).values_list("generation", flat=True).first() or 0
    pages = Page.objects.filter(league=league, generation=generation).order_by("moment", "game")
    stored = defaultdict(list)
    for pk, *fields in pages.values_list("id", *Packed._fields).iterator(200):
        stored[fields[0], fields[1]].append((pk, fingerprint(Packed(*fields))))
    for fresh in Replay(Settings.of(league), list(read_seats(games_from(league, START)))).pages(progress):
        pk, found = (stored[fresh.kind, fresh.owner] or [(None, None)]).pop(0)
        if found != fingerprint(fresh):
            yield describe(KINDS[fresh.kind], fresh.owner, data_of(pk), fresh.data)
    for (kind, owner), extra in stored.items():
        yield from (describe(KINDS[kind], owner, data_of(pk), b"") for pk, _ in extra)


def fingerprint(page: Packed) -> object:
    return page.moment, page.game, sha1(page.data, usedforsecurity=False).digest()


def data_of(page_id: int | None) -> bytes:
    return bytes(Page.objects.get(pk=page_id).data) if page_id else b""


def describe(kind: Kind, owner: int, stored: bytes, fresh: bytes) -> str:
    size = kind.record.itemsize
    starts = range(0, max(len(stored), len(fresh)), size)
    at = next((at for at in starts if stored[at : at + size] != fresh[at : at + size]), 0)
    old, new = (fields_of(kind, data[at : at + size]) for data in (stored, fresh))
    record = {"player": owner, **old, **new}
    subject = [
        kind.name,
        name_of(Player, record["player"]),
        name_of(Board, record.get("board")),
        _("game %(id)s") % {"id": record["game"]} if "game" in record else "",
    ]
    return f"{', '.join(filter(None, subject))}: {contrast(old, new)}"


def fields_of(kind: Kind, data: bytes) -> dict[str, Any]:
    if len(data) < kind.record.itemsize:
        return {}
    record = np.frombuffer(data, kind.record)[0]
    parts = [record, record["before"]] if "before" in record.dtype.names else [record]
    return {name: part[name].item() for part in parts for name in part.dtype.names if name != "before"}


def season_differences(update: SeasonUpdate) -> Iterator[str]:
    old = {line[:2]: dict(zip(Line._fields, line, strict=True)) for line in update.outdated}
    new: dict[tuple[object, ...], dict[str, Any]] = {line[:2]: line._asdict() for line in update.fresh}
    for key in {**old, **new}:
        subject = _("season %(name)s") % {"name": update.season.name}
        yield f"{subject}, {name_of(Player, key[1])}: {contrast(old.get(key, {}), new.get(key, {}))}"


def contrast(stored: dict[str, Any], fresh: dict[str, Any]) -> str:
    if not stored or not fresh:
        return _("is stored, but not in the results") if stored else _("is missing")
    message = _("%(field)s is %(stored)s, should be %(fresh)s")
    fields = [field for field in fresh if stored[field] != fresh[field]]
    found = "; ".join(message % {"field": field, "stored": stored[field], "fresh": fresh[field]} for field in fields)
    return found or _("is filed in the wrong order")


def name_of(model: type[Player] | type[Board], pk: Any) -> str:
    return model.objects.filter(pk=pk).values_list("name", flat=True).first() or ""
