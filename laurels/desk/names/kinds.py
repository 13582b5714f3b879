"""What the pages for players, boards and factions have in common."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import IntegerField, OuterRef, QuerySet, Subquery, Value
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from laurels.desk.access import DeskRequest
from leagues.errors import Stale
from leagues.history.log import items_about
from leagues.models import Board, Faction, Game, Named, Placing, Player, Seat

Record = Player | Board | Faction
MODELS: dict[str, type[Record]] = {"player": Player, "board": Board, "faction": Faction}
MOST_COUNTED = 10_000  # Or a list of factions would count every seat in the league.
WORDS = {
    "player": {"plural": _("Players"), "add": _("Add a player")},
    "board": {"plural": _("Boards"), "add": _("Add a board")},
    "faction": {"plural": _("Factions"), "add": _("Add a faction")},
}


def record_at(request: DeskRequest, kind: str, pk: int) -> Record:
    """A form left open on one that has since gone is told so."""
    if record := MODELS[kind].objects.filter(league=request.league, pk=pk).first():
        return record
    if request.method == "POST" and items_about(kind, [pk]).filter(change__league=request.league).exists():
        raise Stale(_("This %(kind)s has already been merged or deleted.") % {"kind": MODELS[kind]._meta.verbose_name})
    raise Http404


def stored_fields(record: Named) -> list[str]:
    """Those that staff can edit."""
    return ["name", "difficulty", "lowest_wins"] if isinstance(record, Board) else ["name"]


def page(request: DeskRequest, template: str, kind: str, **context: Any) -> HttpResponse:
    """`views` holds the kind's URL names."""
    views = {name: f"desk:{kind}_{name}" for name in ("add", "duplicates", "edit", "merge", "delete")}
    shared = {
        "kind": kind,
        "words": WORDS[kind],
        "views": views | {"list": f"desk:{kind}s"},
        "slug": request.league.slug,
    }
    return render(request, f"desk/people/{template}.html", shared | context)


class Activity(NamedTuple):
    """Drafts and private games included."""

    games: int
    placings: int

    def __str__(self) -> str:
        games = ngettext("%s game", "%s games", self.games) % figure(self.games)
        placings = ngettext("%s placing", "%s placings", self.placings) % figure(self.placings)
        parts = [games] * bool(self.games) + [placings] * bool(self.placings)
        return ", ".join(part.replace(" ", "\N{NO-BREAK SPACE}") for part in parts) or gettext("no results")

    @property
    def size(self) -> int:
        return self.games + self.placings


def figure(count: int) -> str:
    return f"{count:,}" if count <= MOST_COUNTED else f"{MOST_COUNTED:,}+"


class CountOf(Subquery):
    template = "(SELECT count(*) FROM (%(subquery)s) counted)"
    output_field = IntegerField()


def activity(kind: str, ids: Collection[int]) -> dict[int, Activity]:
    """A faction's games are its seats, which the index alone can count."""

    def counted(model: Any) -> CountOf:
        return CountOf(model.objects.filter(**{kind: OuterRef("pk")}).values(kind)[: MOST_COUNTED + 1])

    counts = (counted(Game), Value(0)) if kind == "board" else (counted(Seat), counted(Placing))
    rows = MODELS[kind].objects.filter(id__among=ids).values_list("id", *counts)
    return dict.fromkeys(ids, Activity(0, 0)) | {pk: Activity(games, placings) for pk, games, placings in rows}


def result_ids(record: Record) -> list[list[int]]:
    """Of its games and of its events, as far as they are counted."""
    found: list[QuerySet[Any, int]]
    if isinstance(record, Board):
        found = [record.games.in_order().values_list("id", flat=True)]
    else:
        seats, placings = record.seats.order_by("id"), record.placings.order_by("id")
        found = [seats.values_list("game", flat=True), placings.values_list("event", flat=True)]
    return [sorted(ids[:MOST_COUNTED]) for ids in found]
