"""The list of events, coming and past."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, DurationField, ExpressionWrapper, IntegerField, Q, QuerySet, Value
from django.db.models.functions import Cast
from django.http import HttpRequest, HttpResponse

from laurels.public.paging import page_of
from laurels.public.rendering import league_page, show
from leagues import limits
from leagues.db import raw_rows
from leagues.db.planning import is_in_any
from leagues.db.prepared import prepared
from leagues.models import Event, League, Placing, Season
from leagues.names.search import containing
from ratings.choosing import season_named

NEXT_FEW = 6


@dataclass
class Held:
    event: Event
    entrants: int
    winners: list[tuple[str, str]]  # Name and slug.


def is_ahead(today: dt.date) -> Q:
    """An event with no placings is still to come until its last day is over."""
    length = ExpressionWrapper(Cast("days", IntegerField()) * dt.timedelta(days=1), DurationField())
    goes_on = Q(days__gt=1) & Q(date__gt=Value(today) - length)  # Most are spared the sum, which is slow on SQLite.
    is_not_over = Q(date__gt=today - dt.timedelta(days=limits.DAYS)) & (Q(date__gte=today) | goes_on)
    # The dates come first, so that leaving these out does not look for the placings of every past event.
    return Q(is_not_over, ~is_in_any(Placing.objects.all(), "event"))


def asked_for(request: HttpRequest, league: League) -> tuple[QuerySet[Event], Season | None]:
    """The public events that pass the filters, and the season among those."""
    found = league.events.public().filter(containing(request.GET.get("q", ""), "date"))
    chosen = season_named(league, request.GET["season"]) if request.GET.get("season") else None
    return found.filter(season=chosen) if chosen else found, chosen


@league_page
def events(request: HttpRequest, league: League) -> HttpResponse:
    (found, chosen), ahead = asked_for(request, league), is_ahead(league.today())
    page = page_of(request, found.exclude(ahead).order_by("-date", "-id"))
    coming = [] if page.number > 1 else list(found.filter(ahead).order_by("date", "id")[: NEXT_FEW + 1])
    return show(
        request,
        "seasons/events.html",
        coming=coming[:NEXT_FEW],
        has_more_coming=len(coming) > NEXT_FEW,
        past=with_results(page),
        page=page,
        seasons=season_options(league.pk),
        chosen=chosen,
    )


@league_page
def upcoming(request: HttpRequest, league: League) -> HttpResponse:
    found, _season = asked_for(request, league)
    page = page_of(request, found.filter(is_ahead(league.today())).order_by("date", "id"))
    return show(request, "seasons/upcoming.html", coming=page, page=page)


@prepared
def season_options(league_id: int) -> QuerySet[Season, tuple[str, str]]:
    """For a drop-down list, latest first."""
    return Season.objects.filter(league=league_id).reverse().values_list("name", "name")


def with_results(events: Sequence[Event]) -> list[Held]:
    placings = Placing.objects.filter(event__id__among=[event.pk for event in events])
    counts = dict(raw_rows(placings.values_list("event_id").annotate(count=Count("*"))))
    winners = defaultdict(list)
    firsts = placings.filter(place=1).order_by("player__plain_name")
    for event_id, name, slug in raw_rows(firsts.values_list("event_id", "player__name", "player__slug")):
        winners[event_id].append((name, slug))
    return [
        Held(event, max(event.teams or counts.get(event.pk, 0), event.attendance or 0), winners[event.pk])
        for event in events
    ]
