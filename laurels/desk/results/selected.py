"""Deleting or publishing the results ticked in a list, all of them or none."""

from collections.abc import Sequence
from contextlib import suppress

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.lists import PER_PAGE
from laurels.desk.results.lines import Line, basis_of, lines_of, require_as_shown
from laurels.desk.results.publishing import publish
from leagues import text
from leagues.db import snapshot
from leagues.errors import Refused
from leagues.models import Action, League, Role
from leagues.services import events, games
from leagues.services.basis import Outdated
from leagues.services.editing import editing

DELETE = {"game": games.delete_games, "event": events.delete_events}


@desk_view(Role.ORGANISER)
def selected(request: DeskRequest, league: League, kind: str) -> HttpResponse:
    """Ticks arrive by GET from a result's own page, and by POST from a list. Only a POST changes anything."""
    with snapshot():
        ids = ticked(league, kind, (request.POST or request.GET).getlist("selected"))
        lines = lines_of(league, kind, ids)
    for line in lines:
        request.actor.require_own(line.entered_by)
    if not ids:
        messages.warning(request, _("Nothing was selected, or it has been deleted already."))
    elif "publish" in request.POST:
        if question := publish(request, kind, ids):
            return question
    elif question := delete(request, kind, lines):
        return question
    return redirect(f"desk:{kind}s", league.slug)


def delete(request: DeskRequest, kind: str, lines: Sequence[Line]) -> HttpResponse | None:
    """Returns the page that asks, until the results are confirmed as they now are."""
    ids, basis, carried = [line.id for line in lines], basis_of(lines), None
    if "confirmed" in request.POST:
        carried = request.POST.get("basis")
        with suppress(Outdated):
            with editing(request.league, request.actor, Action.DELETE) as edit:
                require_as_shown(edit.league, kind, ids, carried)
                DELETE[kind](edit, ids)
            messages.success(request, ngettext("Deleted %s result.", "Deleted %s results.", len(ids)) % len(ids))
            return None
    context = {"lines": lines, "kind": kind, "basis": basis, "outdated": basis.differences(carried)}
    return render(request, "desk/results/delete.html", context)


def ticked(league: League, kind: str, values: Sequence[str]) -> list[int]:
    if len(values) > PER_PAGE:
        raise Refused(_("Select at most %(most)s at a time.") % {"most": PER_PAGE})
    ids = list(filter(None, map(text.whole_number, values)))
    results = league.games.all() if kind == "game" else league.events.all()
    return list(results.filter(id__among=ids).order_by("-pk").values_list("pk", flat=True))
