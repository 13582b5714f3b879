"""Choose the points and tie-breaks, look at the standings, and save them as the event's placings."""

from contextlib import suppress
from dataclasses import astuple, replace
from typing import NamedTuple

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from laurels.desk import typed_names
from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.forms import basis_context, confirmed_basis
from laurels.desk.placings.forms import MethodForm
from laurels.desk.results.receipts import with_link
from laurels.web.forms import refusals_on
from laurels.web.wording import figure, tie_break
from leagues.db import snapshot
from leagues.models import Event, League, Role
from leagues.placings.following import as_float
from leagues.placings.method import TIE_BREAKS, Method
from leagues.placings.placing import place, placed
from leagues.placings.standings import DRAWN, LOST, WON, Standings
from leagues.results.entries import EventEntry, event_entries
from leagues.seasons.dates import require_open
from leagues.services import events
from leagues.services.basis import Basis, Outdated
from leagues.services.editing import editing
from leagues.words import gettext as _
from ratings.seasons.explanation import scores_nothing

FIRST_OFFER = Method(tie_breaks="sos")


class Line(NamedTuple):
    place: int
    names: str
    record: str
    points: str
    tie_breaks: list[tuple[object, str]]


@desk_view(Role.ORGANISER)
def standings(request: DeskRequest, league: League, pk: int) -> HttpResponse:
    event = get_object_or_404(league.events.select_related("season"), pk=pk)
    request.actor.require_own(event.entered_by_id, pk)
    require_open(event.season)
    form, carried = MethodForm(request.POST, usual_method(event)), confirmed_basis(request)
    if "stop" in request.POST:
        return stop(request, pk)
    context: dict[str, object] = {"event": event, "form": form}
    if form.is_valid():
        with refusals_on(form):
            if carried is not None:
                with suppress(Outdated):
                    return save(request, event, form.method(), carried)
            with snapshot():
                context |= preview(event, form.method(), carried)
    context["label"] = typed_names.labels(league, Event, [pk])[pk]
    return render(request, "desk/placings/standings.html", context)


def usual_method(event: Event) -> Method:
    """Its own, or else the one that the league's latest event was placed by."""
    placed_so = event.league.events.exclude(game_points="").order_by("-date", "-id")
    latest = event if event.game_points else placed_so.first()
    return Method.of(latest) if latest else FIRST_OFFER


def basis_of(before: EventEntry, after: EventEntry) -> Basis:
    basis = Basis().add("method", _("the points and tie-breaks"), astuple(Method.of(after)))
    basis.add("typed", _("the placings that these replace"), [] if before.game_points else before.placings)
    return basis.add("standings", _("the standings"), after.placings)


def save(request: DeskRequest, event: Event, method: Method, carried: str) -> HttpResponse:
    with editing(request.league, request.actor) as edit:
        before = events.load_own(edit, [event.pk])[event.pk]
        basis_of(before, placed(event.pk, before, method)[0]).require(carried)
        place(edit, event.pk, method)
    words = _("The placings are saved, and will follow the games.")
    link = reverse("event", args=[request.league.slug, event.slug])
    messages.success(request, words if event.is_draft else with_link(words, link, _("See its page")))
    return redirect("desk:events", request.league.slug)


def stop(request: DeskRequest, pk: int) -> HttpResponse:
    with editing(request.league, request.actor) as edit:
        events.change_event(edit, pk, replace(events.load_own(edit, [pk])[pk], game_points=""))
    messages.success(request, _("The placings stay as they are, whatever happens to the games."))
    return redirect("desk:events", request.league.slug)


def preview(event: Event, method: Method, carried: str | None) -> dict[str, object]:
    if not (before := event_entries(Event.objects.filter(pk=event.pk)).get(event.pk)):
        return {}
    after, worked_out = placed(event.pk, before, method)
    warnings = list(scores_nothing(after, event.season))
    if before.placings and not before.game_points:
        warnings.append(_("These replace the placings that were typed. Awards and links to army lists stay."))
    return {
        "lines": lines_of(event.league, worked_out),
        "meanings": [TIE_BREAKS[name] for name in method.ties],
        "warnings": warnings,
        **basis_context(basis_of(before, after), carried),
    }


def lines_of(league: League, standings: Standings) -> list[Line]:
    names = dict(league.players.filter(id__among=standings.by_player).values_list("id", "name"))
    labels = [TIE_BREAKS[name].short for name in standings.method.ties]
    return sorted(
        Line(
            entrant.rank,
            " & ".join(sorted(names[player] for player in entrant.players)),
            "–".join(str(entrant.count(result)) for result in (WON, DRAWN, LOST)),
            figure(as_float(entrant.points)),
            [(str(label), tie_break(as_float(value))) for label, value in zip(labels, entrant.tie_breaks, strict=True)],
        )
        for entrant in standings.entrants
    )
