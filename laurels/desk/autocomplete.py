"""Suggestions for a name that is being typed."""

from django.db.models import Case, Q, QuerySet, When
from django.http import Http404, JsonResponse

from laurels.desk import naming
from laurels.desk.access import DeskRequest, desk_view
from leagues import text
from leagues.models import Event, League, Role
from leagues.search import containing

MOST = 8


@desk_view(Role.ORGANISER)
def suggest(request: DeskRequest, league: League, kind: str) -> JsonResponse:
    if kind not in naming.KINDS:
        raise Http404
    model = naming.KINDS[kind]
    typed = naming.split(text.tidy(request.GET.get("q", "")[: naming.LONGEST]))[0]
    found = dict(best_first(matching(league, model, typed), typed).values_list("pk", "name")[:MOST])
    labels = naming.labels(league, model, found)
    hints = naming.hints(model, [pk for pk, name in found.items() if labels[pk] != name or model is Event])
    return JsonResponse({"names": [{"value": labels[pk], "hint": hints.get(pk, "")} for pk in found]})


def matching(league: League, model: type[naming.Record], typed: str) -> QuerySet[naming.Record]:
    """By name or by alias."""
    words = containing(typed, "date" if model is Event else "")
    if words and model is not Event:
        words |= Q(pk__in=league.aliases.filter(words).values(str(model._meta.model_name)))
    return model._default_manager.filter(words, league=league)


def best_first(records: QuerySet[naming.Record], typed: str) -> QuerySet[naming.Record]:
    plain = text.plain(typed)
    closeness = Case(
        When(plain_name=plain, then=0),
        When(plain_name__startswith=plain, then=1),
        When(plain_name__contains=f" {plain}", then=2),
        default=3,
    )
    return records.order_by(closeness, "-date" if records.model is Event else "plain_name", "pk")
