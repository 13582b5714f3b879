"""The season's club table, the list of regions, and a page for each club and region."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse

from laurels.hosting.throttle import costly
from laurels.public.paging import page_of
from laurels.public.rendering import at_address, contents, league_page, show
from laurels.public.results import names_of
from laurels.public.seasons.events import season_options
from laurels.web.downloads import table_response
from leagues.db import raw_rows
from leagues.db.prepared import prepared
from leagues.history.kinds import kind_of
from leagues.models import Belonging, Club, League, Player, Region, Season
from leagues.models.belonging import HAS_A_TITLE
from leagues.names.belonging import GROUPS
from ratings.choosing import current_season, past_day, season_named
from ratings.ranking import Ranking
from ratings.seasons import clubs
from ratings.systems.season import SEASON
from ratings.tables import Choice

PER_PAGE, MOST_LINES = 50, 100


class Title(NamedTuple):
    """A champion club, or a region with its champion."""

    season: Season
    group: Club | Region
    player: Player | None = None


def titles_among(belongings: QuerySet[Belonging]) -> list[Title]:
    """Latest season first, and in each its clubs first."""
    won = belongings.filter(HAS_A_TITLE, season__closed_at__isnull=False)
    rows = list(won.select_related("season", "club", "region", "player").order_by("region__plain_name", "player"))
    titles = [Title(each.season, each.club) for each in rows if each.club and each.is_club_champion]
    titles += [Title(each.season, each.region, each.player) for each in rows if each.region and each.is_region_champion]
    return sorted(dict.fromkeys(titles), key=lambda title: title.season.first_day, reverse=True)


def titles_by_season(request: HttpRequest, seasons: Iterable[Season]) -> dict[Season, list[Title]]:
    found = defaultdict(list)
    if contents(request).has_clubs or contents(request).has_regions:
        for title in titles_among(Belonging.objects.filter(season__id__among=[season.pk for season in seasons])):
            found[title.season].append(title)
    return found


@prepared
def titles_held(player_id: int) -> QuerySet[Belonging, tuple[int]]:
    return Belonging.objects.filter(HAS_A_TITLE, player=player_id).values_list("id")[:1]


def titles_shared_by(request: HttpRequest, player: Player) -> list[Title]:
    has_any = (contents(request).has_clubs or contents(request).has_regions) and titles_held(player.pk)
    return titles_among(player.belongings.all()) if has_any else []


def groups_named(player: Player) -> list[tuple[str, str, str]]:
    """The kind, name and slug of their club and of their region, if they have them."""
    own = ((kind, model, getattr(player, f"{kind}_id")) for kind, model in GROUPS.items())
    return [(kind, *names_of(model, [pk])[pk]) for kind, model, pk in own if pk]


class Asked:
    """The season and day that an address asks for. A league with no season points has no season to show."""

    def __init__(self, request: HttpRequest, league: League) -> None:
        self.ratings = contents(request).ratings(past_day(request.GET.get("as_of", "")))
        self.season: Season | None = None
        self.options: list[tuple[str, str]] = []
        if league.uses_season:
            name, day = request.GET.get("season"), self.ratings.as_of
            self.season = season_named(league, name) if name else current_season(league, day)
            self.options = season_options(league.pk)

    @property
    def is_final(self) -> bool:
        return bool(self.season and self.ratings.is_final(SEASON, self.season))

    def table(self, region: Region | None = None) -> Ranking:
        return SEASON.rank(self.ratings, Choice(season=self.season, region=region))

    def club_lines(self) -> list[clubs.ClubLine]:
        return clubs.club_table(self.season, self.table()) if self.season else []


@league_page
@costly
def club_table(request: HttpRequest, league: League) -> HttpResponse:
    asked = Asked(request, league)
    lines = asked.club_lines()
    others = Club.objects.public().filter(league=league).exclude(id__among=[line.club.pk for line in lines])
    page = page_of(request, [*lines, *others.order_by("plain_name")], PER_PAGE)
    return show(request, "clubs/clubs.html", asked=asked, page=page)


@league_page
@costly
def download(request: HttpRequest, league: League) -> StreamingHttpResponse:
    asked = Asked(request, league)
    rows: list[Sequence[object]] = [clubs.HEADER, *(line.row for line in asked.club_lines())]
    return table_response(rows, league.slug, "clubs", asked.season, asked.ratings.as_of)


@league_page
@costly
def regions(request: HttpRequest, league: League) -> HttpResponse:
    asked = Asked(request, league)
    page = page_of(request, list(Region.objects.public().filter(league=league).order_by("plain_name")), PER_PAGE)
    leaders = clubs.region_leaders(asked.season, asked.table()) if asked.season else {}
    return show(request, "clubs/regions.html", asked=asked, page=page, leaders=leaders)


@league_page
@costly
def club(request: HttpRequest, league: League, slug: str) -> HttpResponse:
    found, asked = at_address(league, Club, slug), Asked(request, league)
    lines, standing = [], None
    if asked.season:
        overall = asked.table()
        lines = clubs.members_lines(asked.season, overall, found, MOST_LINES)
        standing = next((line for line in clubs.club_table(asked.season, overall) if line.club == found), None)
    return group_page(request, found, asked=asked, lines=lines, standing=standing)


@league_page
@costly
def region(request: HttpRequest, league: League, slug: str) -> HttpResponse:
    found, asked = at_address(league, Region, slug), Asked(request, league)
    lines = asked.table(found).lines(0, 10) if asked.season else []
    return group_page(request, found, asked=asked, lines=lines)


def group_page(request: HttpRequest, group: Club | Region, **context: object) -> HttpResponse:
    titles = [title for title in titles_among(group.belongings.all()) if title.group == group]
    members = raw_rows(group.players.order_by("plain_name").values_list("id", "name", "slug"))
    public = contents(request).ratings().public_among([pk for pk, _name, _slug in members])
    names = [(name, slug) for pk, name, slug in members if pk in public]
    context |= {"group": group, "titles": titles, "members": page_of(request, names, PER_PAGE)}
    return show(request, f"clubs/{kind_of(group)}.html", status=200, **context)
