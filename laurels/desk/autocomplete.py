"""Suggestions for a name that is being typed."""

from django.db.models import Case, Q, QuerySet, When
from django.http import Http404, JsonResponse

from laurels.desk import typed_names
from laurels.desk.access import DeskRequest, desk_view
from leagues import text
from leagues.models import Event, League, Role
from leagues.names.search import containing

MOST = 8


@desk_view(Role.ORGANISER)
def suggest(request: DeskRequest, league: League, kind: str) -> JsonResponse:
    if kind not in typed_names.KINDS:
        raise Http404
    model = typed_names.KINDS[kind]
    typed = typed_names.split(text.tidy(request.GET.get("q", "")[: typed_names.LONGEST]))[0]
    found = dict(best_first(matching(league, model, typed), typed).values_list("pk", "name")[:MOST])
    labels = typed_names.labels(league, model, found)
    hints = typed_names.hints(model, [pk for pk, name in found.items() if labels[pk] != name or model is Event])
    return JsonResponse({"names": [{"value": labels[pk], "hint": hints.get(pk, "")} for pk in found]})


def matching(league: League, model: type[typed_names.Record], typed: str) -> QuerySet[typed_names.Record]:
    """By name or by alias."""
    words = containing(typed, "date" if model is Event else "")
    if words and model is not Event:
        words |= Q(pk__in=league.aliases.filter(words).values(str(model._meta.model_name)))
    return model._default_manager.filter(words, league=league)


def best_first(records: QuerySet[typed_names.Record], typed: str) -> QuerySet[typed_names.Record]:
    plain = text.plain(typed)
    closeness = Case(
        When(plain_name=plain, then=0),
        When(plain_name__startswith=plain, then=1),
        When(plain_name__contains=f" {plain}", then=2),
        default=3,
    )
    return records.order_by(closeness, "-date" if records.model is Event else "plain_name", "pk")
