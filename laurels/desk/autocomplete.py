"""Suggestions for a name that is being typed."""

from django.http import Http404, JsonResponse

from laurels.desk import typed_names
from laurels.desk.access import DeskRequest, desk_view
from leagues import text
from leagues.models import Event, League, Role
from leagues.names.search import likeliest

MOST = 8


@desk_view(Role.ORGANISER)
def suggest(request: DeskRequest, league: League, kind: str) -> JsonResponse:
    if kind not in typed_names.KINDS:
        raise Http404
    model = typed_names.KINDS[kind]
    typed = typed_names.split(text.tidy(request.GET.get("q", "")[: typed_names.LONGEST]))[0]
    records = model._default_manager.filter(league=league)
    found = {each.id: each.name for each in likeliest(league, records, typed, MOST)}
    labels = typed_names.labels(league, model, found)
    in_doubt = [pk for pk, name in found.items() if labels[pk] != name or model is Event]
    hints = typed_names.hints(league, model, in_doubt)
    return JsonResponse({"names": [{"value": labels[pk], "hint": hints.get(pk, "")} for pk in found]})
