"""The search page, and suggestions as one types."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse

from laurels.hosting.throttle import costly
from laurels.public.namesakes import about_namesakes
from laurels.public.rendering import contents, league_page, show
from leagues.models import League
from leagues.names.search import KINDS, matches

MOST_MATCHES, SUGGESTIONS = 30, 8


def kinds_in(request: HttpRequest) -> list[str]:
    return [*KINDS, *["club"] * contents(request).has_clubs, *["region"] * contents(request).has_regions]


@league_page
@costly
def search(request: HttpRequest, league: League) -> HttpResponse:
    typed = request.GET.get("q", "")
    found = {kind: matches(league, kind, typed, MOST_MATCHES + 1) for kind in kinds_in(request)}
    # A yearly event keeps its name, so only the date tells them apart.
    days = dict(league.events.filter(id__among=[match.id for match in found["event"]]).values_list("id", "date"))
    about = about_namesakes(league, found["player"])
    return show(request, "search.html", typed=typed, found=found, event_days=days, about=about, most=MOST_MATCHES)


@league_page
@costly
def suggest(request: HttpRequest, league: League) -> HttpResponse:
    """Names to offer as someone types."""
    kind, typed = request.GET.get("kind"), request.GET.get("q", "")
    if kind and kind not in KINDS:
        raise Http404
    kinds = [kind] if kind else kinds_in(request)
    found = [match.name for each in kinds for match in matches(league, each, typed, SUGGESTIONS)]
    return JsonResponse({"names": list(dict.fromkeys(found))[:SUGGESTIONS]})
