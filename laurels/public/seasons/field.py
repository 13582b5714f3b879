"""The field for a season's final, who is next in line, and who has won each final."""

from collections import defaultdict

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from laurels.public.rendering import league_page, show
from laurels.public.seasons.events import season_options
from leagues import text
from leagues.files.spreadsheet import csv_file
from leagues.models import Answer, League, Placing
from ratings.choosing import season_named
from ratings.seasons.invitations import Field


def field_asked_for(request: HttpRequest, league: League) -> Field:
    if not league.uses_season:
        raise Http404
    return Field.of(season_named(league, request.GET.get("season", "")))


@league_page
def field(request: HttpRequest, league: League) -> HttpResponse:
    found = field_asked_for(request, league)
    offered = found.offered()
    return show(
        request,
        "seasons/field.html",
        season=found.season,
        seasons=season_options(league.pk),
        final=found.season.finals.public().first(),
        places=[each for each in offered if each.answer != Answer.DECLINED],
        declined=[each for each in offered if each.answer == Answer.DECLINED],
        waiting=found.next_in_line(),
    )


@league_page
def download(request: HttpRequest, league: League) -> HttpResponse:
    found = field_asked_for(request, league)
    rows = [(each.rank, each.name, each.route, each.answer) for each in found.offered()]
    name = f"{league.slug}-field-{text.slug_of(found.season.name)}.csv"
    content = "".join(csv_file([("rank", "player", "qualified", "invitation"), *rows]))
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, "text/csv; charset=utf-8", headers=headers)


def finals_won(league: League) -> dict[tuple[str, ...], list[tuple[str, str]]]:
    """By season's name and event's name and address, latest first: each winner's name and address."""
    finals = league.events.public().filter(final_of__in=league.seasons.all())
    firsts = Placing.objects.filter(event__in=finals, place=1).order_by("-event__final_of__first_day", "player__slug")
    won: dict[tuple[str, ...], list[tuple[str, str]]] = defaultdict(list)
    columns = ("event__final_of__name", "event__name", "event__slug", "player__name", "player__slug")
    for season, event, address, name, slug in firsts.values_list(*columns) if league.uses_season else ():
        won[season, event, address].append((name, slug))
    return won
