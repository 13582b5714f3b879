"""What the pages for players, boards and factions have in common."""

from collections.abc import Collection
from functools import reduce
from itertools import compress
from operator import add
from typing import NamedTuple

from django.db.models import IntegerField, OuterRef, Subquery, Value
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.text import capfirst

from laurels.desk.access import DeskRequest
from leagues.errors import Stale
from leagues.history.kinds import EVENT, GAME, KINDS, NAMED, Kind, Reference, kind_of
from leagues.history.log import items_about
from leagues.models import Named
from leagues.models.games import GameQuerySet
from leagues.words import gettext as _
from leagues.words import ngettext

MOST_COUNTED = 10_000  # Or a list of factions would count every seat in the league.


def record_at(request: DeskRequest, kind: str, pk: int) -> Named:
    """A form left open on one that has since gone is told so."""
    if record := NAMED[kind]._default_manager.filter(league=request.league, pk=pk).first():
        return record
    if request.method == "POST" and items_about(kind, [pk]).filter(change__league=request.league).exists():
        raise Stale(_("This %(kind)s has already been merged or deleted.") % {"kind": NAMED[kind]._meta.verbose_name})
    raise Http404


def stored_fields(record: Named) -> list[str]:
    """Those that staff can edit."""
    return ["name", *KINDS[kind_of(record)].edited]


def page(request: DeskRequest, template: str, kind: str, **context: object) -> HttpResponse:
    """`views` holds the kind's URL names."""
    views = {name: f"desk:{kind}_{name}" for name in ("add", "duplicates", "edit", "merge", "delete")}
    views["list"] = f"desk:{kind}s"
    words = {"plural": capfirst(KINDS[kind].called(2)), "add": _("Add a %(kind)s") % {"kind": KINDS[kind].called()}}
    shared = {"kind": kind, "words": words, "views": views, "slug": request.league.slug}
    return render(request, f"desk/people/{template}.html", shared | context)


class Activity(NamedTuple):
    """Drafts and private games included."""

    games: int
    placings: int
    players: int = 0  # Of a club or a region.

    def __str__(self) -> str:
        games = ngettext("%s game", "%s games", self.games) % figure(self.games)
        placings = ngettext("%s placing", "%s placings", self.placings) % figure(self.placings)
        players = ngettext("%s player", "%s players", self.players) % figure(self.players)
        parts = compress([games, placings, players], self)
        return ", ".join(part.replace(" ", "\N{NO-BREAK SPACE}") for part in parts) or _("no results")

    @property
    def size(self) -> int:
        return sum(self)


def figure(count: int) -> str:
    return f"{count:,}" if count <= MOST_COUNTED else f"{MOST_COUNTED:,}+"


class CountOf(Subquery):
    template = "(SELECT count(*) FROM (%(subquery)s) counted)"
    output_field = IntegerField()


def uses(kind: str, result: Kind) -> list[Reference]:
    return [each for each in KINDS[kind].referrers if each.source is result]


def activity(kind: str, ids: Collection[int]) -> dict[int, Activity]:
    """A faction's games are its seats, which the index alone can count."""

    def counted(reference: Reference) -> CountOf:
        rows, key = reference.holder.model._default_manager, reference.key.name
        return CountOf(rows.filter(**{key: OuterRef("pk")}).values(key)[: MOST_COUNTED + 1])

    counts = (reduce(add, map(counted, uses(kind, result)), Value(0)) for result in (GAME, EVENT, KINDS["player"]))
    rows = KINDS[kind].rows(ids).values_list("id", *counts)
    return dict.fromkeys(ids, Activity(0, 0)) | {pk: Activity(*figures) for pk, *figures in rows}


def result_ids(record: Named) -> list[list[int]]:
    """Of its games and of its events, as far as they are counted."""
    found = []
    for each in (*uses(kind_of(record), GAME), *uses(kind_of(record), EVENT)):
        rows = each.holder.model._default_manager.filter(**{each.key.name: record})
        rows = rows.in_order() if isinstance(rows, GameQuerySet) else rows.order_by("id")
        ids = rows.values_list("id" if each.holder is each.source else each.source.name, flat=True)
        found.append(sorted(ids[:MOST_COUNTED]))
    return found
