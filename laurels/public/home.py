"""The site's front door, its robots.txt, and each league's home."""

import datetime as dt
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.cache import never_cache

from laurels.accounts.visibility import leagues_seen_by
from laurels.handover.calendar import missing_results
from laurels.public.rendering import contents, league_page, show
from laurels.public.results import latest_events, latest_games
from laurels.public.seasons.events import is_ahead
from laurels.web.links import url
from leagues.lasting import lasting
from leagues.models import Event, League, Season
from ratings.choosing import current_season, season_after
from ratings.ranking import Line
from ratings.stats.movers import movers
from ratings.systems import SYSTEMS
from ratings.systems.base import System
from ratings.systems.season import SEASON
from ratings.tables import Choice

LEADERS, IN_THE_MAIN, IN_THE_RACE, RISERS, FALLERS, GAMES, EVENTS = 3, 10, 8, 4, 2, 10, 4
# Well-behaved crawlers keep out of the endless and the costly. Rate limits deal with the rest.
CLOSED = ("/admin/", "/api/leagues", "/*?", "/*.csv$", "/leagues/*/what-if/", "/leagues/*/search/")


class Top(NamedTuple):
    system: System
    season: Season | None
    lines: list[Line]


@never_cache
def front_door(request: HttpRequest) -> HttpResponse:
    leagues = list(leagues_seen_by(request))
    has_others = League.objects.count() > len(leagues)
    if len(leagues) == 1 and (request.user.is_authenticated or not has_others):
        return HttpResponseRedirect(url("league", leagues[0].slug))
    return show(request, "leagues.html", leagues=leagues, has_others=has_others)


def robots(request: HttpRequest) -> HttpResponse:
    lines = ["User-agent: *", *(f"Disallow: {pattern}" for pattern in CLOSED), ""]
    return HttpResponse("\n".join(lines), content_type="text/plain")


@league_page
def home(request: HttpRequest, league: League) -> HttpResponse:
    ratings, tops, rankings = contents(request).ratings(), {}, {}
    room = 1 if contents(request).has_games else 2  # A circuit's season and events have the page to themselves.
    main = SYSTEMS.get(league.main_table)
    for system in contents(request).tables:
        season = current_season(league, table=system) if system.by_season else None
        if season or not system.by_season:
            rankings[system] = system.rank(ratings, Choice(season=season))
            most = room * IN_THE_RACE if system is SEASON else IN_THE_MAIN if system is main else LEADERS
            tops[system] = Top(system, season, rankings[system].lines(0, most))
    moving = max(
        (system for system in tops if system.figure and ratings.has(system)),
        key=lambda system: system.precedence,
        default=None,
    )
    race = tops.pop(SEASON, None)
    leading = race if main is SEASON else tops.pop(main, None) if main else None
    return show(
        request,
        "home.html",
        leading=leading if leading and leading.lines else None,
        race=race,
        next_season=race and race.season and season_after(league, race.season),
        leaders=[top for top in tops.values() if top.lines],
        movers=moving and Top(moving, None, movers(league, moving, rankings[moving], RISERS, FALLERS)),
        games=latest_games(league, league.games.all(), GAMES),
        held=latest_events(league, room * EVENTS),
        missing=missing_results(league)[:EVENTS] if contents(request).has_events else (),
        upcoming=next_events(league, league.today()),
    )


@lasting
def next_events(league: League, today: dt.date) -> list[Event]:
    return list(league.events.public().filter(is_ahead(today)).order_by("date", "id")[:EVENTS])
