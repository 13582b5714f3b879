"""The site's front door, and each league's home."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from laurels.public.rendering import contents, league_page, show
from laurels.public.results import latest_events, latest_games
from laurels.public.seasons.events import is_ahead
from laurels.web.links import url
from leagues.models import League, Season
from leagues.results.checks import DateCheck
from ratings.choosing import current_season, season_after
from ratings.engine.reading import Ratings
from ratings.moments import moment_of
from ratings.ranking import Line, Ranking
from ratings.systems.base import System
from ratings.tables import Choice

LEADERS, IN_THE_RACE, RISERS, FALLERS, GAMES, EVENTS = 3, 8, 4, 2, 10, 4


class Top(NamedTuple):
    table: System
    season: Season | None
    lines: list[Line]
    value: Any


def front_door(request: HttpRequest) -> HttpResponse:
    leagues = list(League.objects.all())
    if len(leagues) == 1:
        return HttpResponseRedirect(url("league", leagues[0].slug))
    return show(request, "leagues.html", leagues=leagues)


@league_page
def home(request: HttpRequest, league: League) -> HttpResponse:
    ratings, tops, rankings = Ratings(league), {}, {}
    room = 1 if contents(request).has_games else 2  # A circuit's season and events have the page to themselves.
    for table in contents(request).tables:
        choice = Choice(season=current_season(league) if table.by_season else None)
        if table.by_season and not choice.season:
            continue
        rankings[table.name] = table.rank(ratings, choice)
        lines = rankings[table.name].lines(0, room * IN_THE_RACE if table.by_season else LEADERS)
        tops[table.name] = Top(table, choice.season, lines, table.columns[0].shown)
    moving = next((name for name in ("elo", "score", "pgp") if name in tops), None)
    race = tops.pop("season", None)
    return show(
        request,
        "home.html",
        race=race,
        next_season=race and race.season and season_after(league, race.season),
        leaders=[top for top in tops.values() if top.lines],
        movers=moving and tops[moving]._replace(lines=movers(league, tops[moving].table, rankings[moving])),
        games=latest_games(league, league.games.all(), GAMES),
        held=latest_events(league, room * EVENTS),
        upcoming=league.events.public().filter(is_ahead(league.today())).order_by("date", "id")[:EVENTS],
    )


def so_far(league: League, table: System, now: Ranking) -> Ranking:
    """The table without any games that are stored with a date in the future."""
    dates = DateCheck(league)
    has_any = (now.columns["last_played"] >= moment_of(dates.end)).any()
    return table.rank(Ratings(league, dates.last_day), Choice()) if has_any else now


def movers(league: League, table: System, now: Ranking) -> list[Line]:
    """Those whose figure rose and fell most in the latest week of play, each with that `gain`. Not newcomers."""
    played = so_far(league, table, now)
    assert played.earlier is not None
    earlier, measure = played.earlier(played), "shown" if "shown" in now.columns else "value"
    was, rows = earlier.rows_of(now.columns["player"]), played.rows_of(now.columns["player"])
    gains, is_old = np.zeros(len(now), int), was >= 0
    gains[is_old] = played.columns[measure][rows[is_old]] - earlier.columns[measure][was[is_old]]
    gained = replace(now, columns={**now.columns, "gain": gains, "loss": -gains})
    return gained.lines(0, RISERS, "-gain", {"gain": 1}) + gained.lines(0, FALLERS, "gain", {"loss": 1})[::-1]
