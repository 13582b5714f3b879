"""A table's page, its download and its embed, which all read the same address parameters."""

from dataclasses import dataclass
from itertools import chain
from typing import Any

import django_tables2
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.views.decorators.clickjacking import xframe_options_exempt

from laurels.hosting.throttle import costly, count_as_costly
from laurels.public.find_in_table import Found, find
from laurels.public.listing import (
    Listing,
    ListingFilters,
    columns_of,
    filters_for,
    filters_of,
    leaderboard_for,
    shown_values,
)
from laurels.public.paging import Pager
from laurels.public.rendering import contents, league_page, show
from laurels.public.seasons.events import season_options
from laurels.public.seasons.parts import season_table
from laurels.web.links import url
from leagues import text
from leagues.db.prepared import prepared
from leagues.errors import Refused
from leagues.files.spreadsheet import csv_file
from leagues.models import Board, Faction, League
from leagues.names.search import matches
from ratings.choosing import choose, past_day, season_after
from ratings.engine.reading import Ratings
from ratings.models import SeasonStanding
from ratings.ranking import Line
from ratings.systems import SYSTEMS
from ratings.systems.base import System
from ratings.tables import Choice

PER_PAGE = 50
LONGEST_MENU = 60  # With more boards than this, the board is typed.
NEAR_MATCHES = 6


@dataclass
class Leaderboard:
    table: System
    choice: Choice
    filters: ListingFilters
    listing: Listing
    rows: django_tables2.Table

    @classmethod
    def asked_for(cls, request: HttpRequest, league: League, table: System) -> "Leaderboard":
        asked = request.GET
        ratings = Ratings(league, past_day(asked.get("as_of", "")))
        choice = choose(
            league, table, asked.get("board", ""), asked.get("season", ""), asked.get("faction", ""), ratings.as_of
        )
        filters = filters_for(table.name)(asked or None, Listing(ratings, table.rank(ratings, choice)))
        rows = leaderboard_for(table.name)(filters.qs, order_by=[asked.get("sort") or "rank"])
        return cls(table, choice, filters, filters.qs, rows)

    def page(self, number: int, per_page: int) -> list[Line]:
        return list(self.rows.paginate(per_page=per_page, page=number).page.object_list.data)

    def context(self) -> dict[str, Any]:
        season, ratings = self.choice.season, self.listing.ratings
        return {
            **vars(self),
            "as_of": ratings.as_of,
            "is_final": season and season.is_closed and ratings.has_whole(season),
            "values": shown_values(self.table),
            "scope": [each.name for each in self.choice if each],
        }


def table_named(league: League, name: str) -> System:
    if name not in SYSTEMS or not SYSTEMS[name].is_used_by(league):
        raise Http404
    return SYSTEMS[name]


def meter(request: HttpRequest) -> None:
    if request.GET.keys() & {"as_of", "find", "sort"}:
        count_as_costly(request)


@league_page
def ranking(request: HttpRequest, league: League, name: str) -> HttpResponse:
    table = table_named(league, name)
    meter(request)
    try:
        board = Leaderboard.asked_for(request, league, table)
    except Refused as refusal:
        return no_such_table(request, league, table, refusal)
    found = find(board.listing, table, board.choice, request.GET.get("find", ""))
    pager = Pager(request, len(board.listing), PER_PAGE, page_holding(request, board, found))
    lines = board.page(pager.number, PER_PAGE)
    season = season_table(board.listing.ratings, board.choice, lines) if table.by_season else None
    context = {**board.context(), "menus": menus(league, table, board.choice), "season_table": season}
    if season and not request.GET.keys() & {"season", "as_of"}:
        context["next_season"] = season_after(league, season.season)
    return show(request, "ranking.html", **context, tabs=tabs(request), lines=lines, pager=pager, found=found)


def no_such_table(request: HttpRequest, league: League, table: System, refusal: Refused) -> HttpResponse:
    field = refusal.faults[0].field
    is_named = {"board": table.by_board, "faction": table.by_season}.get(field)
    near = matches(league, field, request.GET[field], NEAR_MATCHES) if is_named else []
    # A league that has no seasons yet is no fault of the address.
    status = 404 if request.GET.get(field) else 200
    plain_tabs = [(each, url("ranking", league.slug, each.name)) for each in contents(request).tables]
    context = {"table": table, "tabs": plain_tabs, "reason": str(refusal), "field": field, "near": near}
    return show(request, "no_ranking.html", status=status, **context)


def page_holding(request: HttpRequest, board: Leaderboard, found: Found) -> int | None:
    if not found.listed:
        return None
    board.rows.order_by = ["rank"]
    if request.GET.get("page"):
        return None
    return (board.listing.ranking.position_of(found.listed[0].id, board.listing.keep) or 0) // PER_PAGE + 1


def tabs(request: HttpRequest) -> list[tuple[System, str]]:
    """Each table's address, with whichever of this page's choices apply to it."""
    shown = contents(request)
    return [
        (table, url("ranking", shown.league.slug, table.name, **kept_for(table, request))) for table in shown.tables
    ]


def kept_for(table: System, request: HttpRequest) -> dict[str, str | None]:
    names = ["board"] * table.by_board + ["season", "faction"] * table.by_season
    names += ["as_of", *filters_of(table.name)]
    if request.GET.get("sort", "").removeprefix("-") in columns_of(table.name):
        names.append("sort")
    return {name: request.GET.get(name) for name in names}


def menus(league: League, table: System, choice: Choice) -> dict[str, Any]:
    """Each picker's values and labels. None for boards where there are too many to list."""
    if table.by_board:
        boards = some_boards(league.pk)
        return {"board": [board[1:] for board in sorted(boards)] if len(boards) <= LONGEST_MENU else None}
    if choice.season:
        return {"season": season_options(league.pk), "faction": factions_in(league.pk, choice.season.pk)}
    return {}


@prepared
def some_boards(league_id: int) -> Any:
    return Board.objects.public().filter(league=league_id).values_list("plain_name", "slug", "name")[: LONGEST_MENU + 1]


@prepared
def factions_in(league_id: int, season_id: int) -> Any:
    has_table = Exists(SeasonStanding.objects.filter(season=season_id, faction=OuterRef("pk")))
    return (
        Faction.objects.public().filter(has_table, league=league_id).order_by("plain_name").values_list("slug", "name")
    )


@league_page
@costly
def download(request: HttpRequest, league: League, name: str) -> StreamingHttpResponse:
    board = Leaderboard.asked_for(request, league, table_named(league, name))
    board.listing.ranking.earlier = None
    rows = chain([board.table.header], map(board.table.row, board.listing[:]))
    parts = (league.slug, name, *board.choice, board.listing.ratings.as_of)
    filename = "-".join(text.slug_of(str(part)) for part in parts if part)
    headers = {"Content-Disposition": content_disposition_header(True, f"{filename}.csv")}
    return StreamingHttpResponse(csv_file(rows), "text/csv; charset=utf-8", headers=headers)


@xframe_options_exempt
@league_page
def embed(request: HttpRequest, league: League, name: str) -> HttpResponse:
    top = request.GET.get("top", "")
    count = min(max(int(top), 1), 100) if top.isdecimal() else 10
    meter(request)
    board = Leaderboard.asked_for(request, league, table_named(league, name))
    return show(request, "embed.html", **board.context(), lines=board.page(1, count))
