"""The list of factions, and each one's page."""

from typing import Any, NamedTuple

import numpy as np
from django.db.models import Count, F, Q, QuerySet
from django.http import HttpRequest, HttpResponse

from laurels.hosting.throttle import costly
from laurels.public.games.figures import activity, most_wins, top
from laurels.public.paging import page_of
from laurels.public.rendering import at_address, league_page, show
from laurels.public.results import latest_games
from leagues.models import Board, Faction, League, Placing, Player
from ratings.engine.arrays import pick, run_starts
from ratings.engine.reading import Ratings
from ratings.models import SeasonStanding
from ratings.stats import win_rates
from ratings.systems import SYSTEMS
from ratings.tables import Choice

MOST_LINES = 10
MOST_MATCH_UPS = 40
LATEST_FIRST = ("-event__date", "-event_id", F("place").asc(nulls_last=True), "id")
AT_EVENTS = {"entries": Count("id"), "wins": Count("id", filter=Q(place=1))}


class AtEvents(NamedTuple):
    entries: int = 0
    wins: int = 0


def public_placings(league: League) -> QuerySet[Placing]:
    return Placing.objects.filter(event__league=league, event__is_draft=False)


@league_page
@costly
def factions(request: HttpRequest, league: League) -> HttpResponse:
    sample = win_rates.latest_of(league.games.all())
    rates = win_rates.win_rates(sample.seats, sample.seats["faction"])
    by_faction = public_placings(league).values_list("faction").annotate(**AT_EVENTS)
    at_events = {pk: AtEvents(entries, wins) for pk, entries, wins in by_faction if pk}
    lines = [
        (name, slug, rates.get(pk, win_rates.WinRate()), at_events.get(pk, AtEvents()))
        for pk, name, slug in league.factions.public().order_by("plain_name").values_list("id", "name", "slug")
    ]
    lines.sort(key=lambda line: (-line[2].games, -line[3].entries))
    pager = page_of(request, lines, 50)
    return show(
        request,
        "games/factions.html",
        factions=pager,
        pager=pager,
        in_games=bool(rates),
        in_events=bool(at_events),
        window=sample.is_partial and win_rates.MOST_GAMES,
    )


@league_page
@costly
def faction(request: HttpRequest, league: League, slug: str) -> HttpResponse:
    found = at_address(league, Faction, slug)
    sample = win_rates.latest_with(found)
    own = pick(sample.seats, sample.seats["faction"] == found.pk)
    played = pick(own, run_starts(own["game"]))
    latest, placings = played["game"][-5:], public_placings(league).filter(faction=found)
    return show(
        request,
        "games/faction.html",
        faction=found,
        total=win_rates.win_rates(own, np.ones(len(own), int)).get(1),
        window=sample.is_partial and win_rates.MOST_GAMES,
        players=top(Player, win_rates.win_rates(own, own["player"]), MOST_LINES, most_wins),
        boards=top(Board, win_rates.win_rates(own, own["board"]), MOST_LINES),
        rivals=top(Faction, win_rates.match_ups(sample.seats, found.pk), MOST_MATCH_UPS),
        activity=activity(league, played["moment"]),
        games=latest_games(league, league.games.filter(id__among=latest), len(latest)),
        featured=set(own["player"][np.isin(own["game"], latest)].tolist()) - {0},
        at_events=placings.aggregate(**AT_EVENTS),
        placings=placings.select_related("event", "player").order_by(*LATEST_FIRST)[:MOST_LINES],
        **season_leaders(league, found),
    )


def season_leaders(league: League, faction: Faction) -> dict[str, Any]:
    """Of the latest season that has begun, among those in which it was played."""
    with_lines = SeasonStanding.objects.filter(season__league=league, faction=faction).values("season")
    season = (
        league.seasons.filter(id__in=with_lines, first_day__lte=league.today()).last() if league.uses_season else None
    )
    if season is None:
        return {}
    ranking = SYSTEMS["season"].rank(Ratings(league), Choice(season=season, faction=faction))
    return {"season": season, "leaders": ranking.lines(0, MOST_LINES)}
