"""Past seasons and the hall of fame. Both read the stored lines, which for a closed season are its record."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse

from laurels.public.clubs import titles_by_season
from laurels.public.paging import page_of
from laurels.public.rendering import contents, league_page, show
from laurels.public.seasons.field import finals_won
from laurels.public.seasons.medals import Medallist, podiums
from leagues.db import raw_rows
from leagues.models import League, Season
from leagues.seasons.dates import games_in
from ratings.models import SeasonStanding
from ratings.seasons.honours import faction_winners
from ratings.seasons.ladders import PODIUM
from ratings.systems import season_tables

SEASONS_ON_A_PAGE = 12
PLAYERS_ON_A_PAGE = 50


class Honour(NamedTuple):
    season_id: int
    rank: int
    total: int
    name: str
    slug: str
    faction: str | None
    faction_slug: str | None


HONOUR = ("season_id", "rank", "total", "player__name", "player__slug", "faction__name", "faction__slug")


def honours_in(league: League, seasons: Sequence[Season], is_updating: bool = False) -> dict[int, list[Honour]]:
    """By season: the podium in rank order, then each faction's winners."""
    if not league.uses_season:
        return defaultdict(list)
    tops = SeasonStanding.objects.filter(faction=None, rank__lte=PODIUM, total__gt=0)
    winners = faction_winners(league.pk)
    if is_updating:  # The lines may still name someone whose only event was just hidden.
        tops = tops.filter(player__in=league.players.public())
        winners = winners.filter(player__in=league.players.public(), faction__in=league.factions.public())
    honours = defaultdict(list)
    for lines in (tops, winners):
        lines = lines.filter(season__id__among=[season.pk for season in seasons])
        for row in raw_rows(lines.order_by("rank", "faction__plain_name", "player__plain_name").values_list(*HONOUR)):
            honours[row[0]].append(Honour(*row))
    return honours


def require_season_points(league: League) -> None:
    if not league.uses_season:
        raise Http404


def require_season_tables(league: League) -> None:
    if not league.has_game_seasons:
        require_season_points(league)


@league_page
def seasons(request: HttpRequest, league: League) -> HttpResponse:
    require_season_tables(league)
    events = dict(raw_rows(league.events.public().values_list("season_id").annotate(count=Count("*"))))
    today = league.today()
    listed = [
        each
        for each in league.seasons.reverse()
        if each.pk in events
        or each.is_closed
        or each.holds(today)
        or (league.has_game_seasons and games_in(league, each).counted().exists())
    ]
    page = page_of(request, listed, SEASONS_ON_A_PAGE)
    honours = honours_in(league, page, contents(request).is_updating)
    return show(
        request,
        "seasons/seasons.html",
        seasons=page,
        honours=honours,
        events=events,
        page=page,
        today=today,
        podiums=podiums(league, page),
        titles=titles_by_season(request, page),
    )


class Famous(NamedTuple):
    name: str
    slug: str
    # Seasons finished first, second and third, then faction titles.
    counts: tuple[int, ...]
    rank: int


def most_honoured(honours: Sequence[Honour | Medallist]) -> list[Famous]:
    tallies: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
    for honour in honours:
        tallies[honour.name, honour.slug][PODIUM + 1 if honour.faction else honour.rank] += 1
    counts = {who: tuple(tally[kind] for kind in range(1, PODIUM + 2)) for who, tally in tallies.items()}
    order = sorted(counts, key=lambda who: ([-count for count in counts[who]], who[1]))
    ranks: dict[tuple[int, ...], int] = {}
    return [Famous(*who, counts[who], ranks.setdefault(counts[who], place)) for place, who in enumerate(order, 1)]


@league_page
def hall_of_fame(request: HttpRequest, league: League) -> HttpResponse:
    require_season_tables(league)
    closed = list(league.seasons.exclude(closed_at=None).reverse())
    honours = honours_in(league, closed)
    medals = podiums(league, closed)
    medallists = [each for tables in medals.values() for podium in tables.values() for each in podium]
    players = most_honoured([*(honour for own in honours.values() for honour in own), *medallists])
    page = page_of(request, players, PLAYERS_ON_A_PAGE)
    champions = [
        (season, [(each.name, each.slug) for each in won], won[0].total)
        for season in closed
        if (won := [each for each in honours[season.pk] if each.rank == 1 and not each.faction])
    ]
    crowned = {
        system: [
            (season, [(each.name, each.slug) for each in podium if each.rank == 1], podium[0].value)
            for season in closed
            if (podium := medals[season.pk][system])
        ]
        for system in season_tables(league)
    }
    return show(
        request,
        "seasons/hall_of_fame.html",
        champions=champions,
        titles=titles_by_season(request, closed),
        crowned=crowned,
        finals=finals_won(league),
        players=page,
        page=page,
    )
