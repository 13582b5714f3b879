"""The list of factions, and each one's page."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Count, Exists, F, Func, IntegerField, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse

from laurels.hosting.throttle import costly
from laurels.public.charts import activity_chart
from laurels.public.paging import page_of
from laurels.public.rendering import at_address, contents, league_page, show
from laurels.public.results import NamedModel, latest_games, names_of
from leagues.lasting import lasting
from leagues.models import Board, Faction, Game, League, Placing, Player, Season, Seat
from ratings.engine.reading import Ratings
from ratings.models import SeasonStanding
from ratings.stats import win_rates
from ratings.stats.win_rates import WinRate
from ratings.systems.season import SEASON
from ratings.tables import Choice

MOST_LINES = 10
MOST_MATCH_UPS = 40
LATEST_FIRST = ("-event__date", "-event_id", F("place").asc(nulls_last=True), "id")
LATEST_ENTERED = 1000  # Seats, among which a faction's latest games are looked for. Its others are not read.


class AtEvents(NamedTuple):
    entries: int = 0
    wins: int = 0


def with_names(ratings: Ratings, model: NamedModel, rates: dict[int, WinRate]) -> list[tuple[str, str, WinRate]]:
    """The name, slug and figures of these players, boards or factions. Those that are level come by name."""
    names, ranks = names_of(model, rates, ratings.is_updating), [rate[:2] for rate in rates.values()]
    return [(*names[pk], rates[pk]) for pk in sorted(names, key=lambda pk: ranks.index(rates[pk][:2]))]


@lasting
def at_events(league: League, only: Faction | None = None) -> dict[int, AtEvents]:
    """By faction. Drafts are taken off afterwards, so that an index can count the rest without their events."""
    placings = Placing.objects.filter(faction=OuterRef("pk"))
    factions = league.factions.filter(pk=only.pk) if only else league.factions.all()
    counted = factions.values_list("id", count_of(placings), count_of(placings.filter(place=1)))
    drafts = list(league.events.filter(is_draft=True).values_list("id", flat=True))
    in_drafts = Placing.objects.filter(event__id__among=drafts)
    entries, wins = by_faction(in_drafts), by_faction(in_drafts.filter(place=1))
    return {pk: AtEvents(every - entries[pk], won - wins[pk]) for pk, every, won in counted if every > entries[pk]}


def count_of(placings: QuerySet[Placing]) -> Subquery:
    """Counting each faction's part of the index takes half as long as grouping the whole."""
    return Subquery(placings.values(count=Func(template="COUNT(*)", output_field=IntegerField())))


def by_faction(placings: QuerySet[Placing]) -> Counter[int]:
    return Counter(dict(placings.values_list("faction").annotate(count=Count("*"))))


@league_page
@costly
def factions(request: HttpRequest, league: League) -> HttpResponse:
    every = list(league.factions.public().order_by("plain_name").values_list("id", "name", "slug"))
    rates = win_rates.of_factions(contents(request).ratings())
    entered = at_events(league) if contents(request).has_events else {}
    lines = [(name, slug, rates.get(pk, WinRate()), entered.get(pk, AtEvents())) for pk, name, slug in every]
    lines.sort(key=lambda line: (-line[2].games, -line[3].entries))
    pager = page_of(request, lines, 50)
    return show(
        request,
        "games/factions.html",
        factions=pager,
        pager=pager,
        in_games=bool(rates),
        in_events=bool(entered),
    )


@league_page
@costly
def faction(request: HttpRequest, league: League, slug: str) -> HttpResponse:
    found, ratings = at_address(league, Faction, slug), contents(request).ratings()
    seats = Seat.objects.filter(faction=found, game__counts=True).order_by("-id")
    entered = list(seats.values_list("game_id", "player_id")[:LATEST_ENTERED])
    games = latest_games(league, Game.objects.filter(id__among=[game for game, _player in entered]), 5)
    shown, season = {game.id for game in games}, latest_season(league, found) if league.uses_season else None
    return show(
        request,
        "games/faction.html",
        faction=found,
        total=win_rates.of_factions(ratings).get(found.pk),
        players=with_names(ratings, Player, win_rates.players_of(ratings, found, MOST_LINES)),
        boards=with_names(ratings, Board, win_rates.boards_of(ratings, found, MOST_LINES)),
        rivals=with_names(ratings, Faction, win_rates.match_ups(ratings, found, MOST_MATCH_UPS)),
        activity=activity_chart(win_rates.activity_of(ratings, found)),
        games=games,
        featured={player for game, player in entered if player and game in shown},
        at_events=at_events(league, found).get(found.pk, AtEvents()),
        placings=latest_placings(league, found),
        season=season,
        leaders=season and SEASON.rank(ratings, Choice(season=season, faction=found)).lines(0, MOST_LINES),
    )


@lasting
def latest_placings(league: League, faction: Faction) -> list[Placing]:
    entered = Placing.objects.filter(faction=faction).values("event")
    events = league.events.public().filter(id__in=entered).order_by("-date", "-id").values_list("id", flat=True)
    placings = Placing.objects.filter(event__id__among=list(events[:MOST_LINES]), faction=faction)
    return list(placings.select_related("event", "player").order_by(*LATEST_FIRST)[:MOST_LINES])


def latest_season(league: League, faction: Faction) -> Season | None:
    """Of those that have begun, and in which it was played."""
    has_lines = Exists(SeasonStanding.objects.filter(season=OuterRef("pk"), faction=faction))
    return league.seasons.filter(has_lines, first_day__lte=league.today()).last()
