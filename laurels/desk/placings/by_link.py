"""The same choices through an event's link. They go on as a sheet, so that staff approve them like any other."""

from django.http import HttpResponse

from laurels.desk.forms import confirmed_basis
from laurels.desk.handover.forms import as_sheet
from laurels.desk.handover.link import Visit, link_view
from laurels.desk.placings.forms import MethodForm
from laurels.desk.placings.views import preview, usual_method
from laurels.desk.results.rows import cell_of
from laurels.web.forms import refusals_on
from leagues.db import snapshot
from leagues.files.findings import LAYOUT, Options
from leagues.files.layouts.mapping import Layout
from leagues.history.kinds import EVENT
from leagues.history.log import names_of
from leagues.models import Event
from leagues.placings.method import Method
from leagues.placings.placing import placed
from leagues.results.entries import event_entries
from leagues.seasons.dates import require_open

FIGURES = ("place", "score", "team", "wins", "draws", "losses", "second_score")


@link_view
def standings(visit: Visit) -> HttpResponse:
    request, event = visit.request, visit.link.event
    require_open(event.season)
    form, context = MethodForm(request.POST, usual_method(event)), {}
    sheet, carried = b"", confirmed_basis(request)
    if form.is_valid():
        with refusals_on(form), snapshot():
            context = preview(event, form.method(), carried)
            sheet = sheet_of(event, form.method()) if carried is not None and not context.get("outdated") else b""
    if sheet:
        return visit.preview("", sheet, Options({LAYOUT: Layout.STANDINGS}, encoding="utf-8"))
    return visit.show("standings", form=form, **context)


def sheet_of(event: Event, method: Method) -> bytes:
    entry, _standings = placed(event.pk, event_entries(Event.objects.filter(pk=event.pk))[event.pk], method)
    names = names_of("player", [each.player_id for each in entry.placings])
    figures = [name for name in FIGURES if any(cell_of(each, name) for each in entry.placings)]
    choices = {EVENT.exported[name]: value for name, value in vars(method).items()}
    lines = (
        [names[each.player_id], *(cell_of(each, name) for name in figures), *choices.values()]
        for each in entry.placings
    )
    return as_sheet(["player", *figures, *choices], lines)
