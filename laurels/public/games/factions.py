"""The list of factions, and each one's page."""

from collections.abc import Callable
from typing import NamedTuple

from django.db.models import Count, F, Q, QuerySet
from django.http import HttpRequest, HttpResponse

from laurels.hosting.throttle import costly
from laurels.public.charts import activity_chart
from laurels.public.paging import page_of
from laurels.public.rendering import at_address, league_page, show
from laurels.public.results import NamedModel, latest_games, names_of
from leagues.models import Board, Faction, League, Placing, Player, Season
from ratings.engine.reading import Ratings
from ratings.models import SeasonStanding
from ratings.stats import win_rates
from ratings.stats.win_rates import WinRate
from ratings.systems.season import SEASON
from ratings.tables import Choice

MOST_LINES = 10
MOST_MATCH_UPS = 40
LATEST_FIRST = ("-event__date", "-event_id", F("place").asc(nulls_last=True), "id")
AT_EVENTS = {"entries": Count("id"), "wins": Count("id", filter=Q(place=1))}


class AtEvents(NamedTuple):
    entries: int = 0
    wins: int = 0


def most_games(figures: WinRate) -> tuple[int, int]:
    return -figures.games, -figures.wins


def top(
    model: NamedModel, rates: dict[int, WinRate], most: int, by: Callable[[WinRate], tuple[int, int]] = most_games
) -> list[tuple[str, str, WinRate]]:
    """The name, slug and figures of the first few of these players, boards or factions."""
    names = names_of(model, sorted(rates, key=lambda pk: by(rates[pk]))[:most])
    return [(*names[pk], rates[pk]) for pk in sorted(names, key=lambda pk: by(rates[pk]))]


def public_placings(league: League) -> QuerySet[Placing]:
    return Placing.objects.filter(event__league=league, event__is_draft=False)


@league_page
@costly
def factions(request: HttpRequest, league: League) -> HttpResponse:
    sample = win_rates.latest_of(league.games.all())
    rates = sample.rates_by("faction")
    by_faction = public_placings(league).values_list("faction").annotate(**AT_EVENTS)
    at_events = {pk: AtEvents(entries, wins) for pk, entries, wins in by_faction if pk}
    lines = [
        (name, slug, rates.get(pk, WinRate()), at_events.get(pk, AtEvents()))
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
    own, placings = sample.of_faction(found), public_placings(league).filter(faction=found)
    (latest, featured), season = own.latest(5), latest_season(league, found) if league.uses_season else None
    return show(
        request,
        "games/faction.html",
        faction=found,
        total=own.rates_by("faction").get(found.pk),
        window=sample.is_partial and win_rates.MOST_GAMES,
        players=top(Player, own.rates_by("player"), MOST_LINES, lambda rate: (-rate.wins, rate.games)),
        boards=top(Board, own.rates_by("board"), MOST_LINES),
        rivals=top(Faction, sample.match_ups(found), MOST_MATCH_UPS),
        activity=activity_chart(own.activity(league)),
        games=latest_games(league, league.games.filter(id__among=latest), len(latest)),
        featured=featured,
        at_events=placings.aggregate(**AT_EVENTS),
        placings=placings.select_related("event", "player").order_by(*LATEST_FIRST)[:MOST_LINES],
        season=season,
        leaders=season and SEASON.rank(Ratings(league), Choice(season=season, faction=found)).lines(0, MOST_LINES),
    )


def latest_season(league: League, faction: Faction) -> Season | None:
    """Of those that have begun, and in which it was played."""
    with_lines = SeasonStanding.objects.filter(season__league=league, faction=faction).values("season")
    return league.seasons.filter(id__in=with_lines, first_day__lte=league.today()).last()
