"""A table's page, its download and its embed, which all read the same address parameters."""

from functools import partial

from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.clickjacking import xframe_options_exempt

from laurels.hosting.throttle import costly, count_as_costly
from laurels.public.contents import Contents
from laurels.public.leaderboards.filters import Selection, filters_for
from laurels.public.leaderboards.find import find
from laurels.public.leaderboards.table import Embed, Leaderboard, figures_of
from laurels.public.rendering import contents, league_page, show
from laurels.public.seasons.leaderboard import season_notes
from laurels.web.downloads import table_response
from laurels.web.links import url
from leagues.db.prepared import prepared
from leagues.errors import Refused
from leagues.lasting import lasting
from leagues.models import Board, Faction, League, Region
from leagues.names.search import matches
from ratings.choosing import season_after, seasons_in
from ratings.models import SeasonStanding
from ratings.systems import SYSTEMS
from ratings.systems.base import System
from ratings.tables import Choice

PER_PAGE = 50
LONGEST_MENU = 60  # With more boards than this, the board is typed.
NEAR_MATCHES = 6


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
        selection = Selection.of(contents(request), table, request.GET)
    except Refused as refusal:
        return no_such_table(request, league, table, refusal)
    found = find(selection, request.GET.get("find", ""))
    board = Leaderboard(selection, "rank" if found.listed else sort_in(request, table))
    board.turn_to(request.GET.get("page") or found.position // PER_PAGE + 1, PER_PAGE)
    season = selection.choice.season if table.by_faction else None  # The notes and the notice are about events.
    is_usual_season = season and not request.GET.keys() & {"season", "as_of"}
    return show(
        request,
        "ranking.html",
        selection=selection,
        board=board,
        found=found,
        tabs=tabs(request),
        menus=menus(contents(request), table, selection.choice),
        season_notes=season
        and not selection.choice.region
        and season_notes(selection.ratings, selection.choice, board.lines),
        next_season=season_after(league, season) if season and is_usual_season else None,
    )


def sort_in(request: HttpRequest, table: System) -> str:
    sort = request.GET.get("sort", "")
    return sort if sort.removeprefix("-") in ("rank", "name", *figures_of(table)) else "rank"


def no_such_table(request: HttpRequest, league: League, table: System, refusal: Refused) -> HttpResponse:
    field = refusal.faults[0].field
    is_named = {"board": table.by_board, "faction": table.by_faction}.get(field)
    near = matches(league, field, request.GET[field], NEAR_MATCHES) if is_named else []
    # A league that has no seasons yet is no fault of the address.
    status = 404 if request.GET.get(field) else 200
    plain_tabs = [(each, url("ranking", league.slug, each.name)) for each in contents(request).tables]
    context = {"table": table, "tabs": plain_tabs, "reason": str(refusal), "field": field, "near": near}
    return show(request, "no_ranking.html", status=status, **context)


def tabs(request: HttpRequest) -> list[tuple[System, str]]:
    """Each table's address, with whichever of this page's choices apply to it."""
    shown = contents(request)
    return [
        (table, url("ranking", shown.league.slug, table.name, **kept_for(table, request))) for table in shown.tables
    ]


def kept_for(table: System, request: HttpRequest) -> dict[str, str | None]:
    names = (
        ["board"] * table.by_board
        + ["faction", "region"] * table.by_faction
        + ["season"] * table.has_seasons_in(contents(request).league)
    )
    names += ["as_of", *filters_for(table).get_filters()]  # type: ignore[no-untyped-call]
    sort = sort_in(request, table)
    return {**{name: request.GET.get(name) for name in names}, "sort": None if sort == "rank" else sort}


def menus(shown: Contents, table: System, choice: Choice) -> dict[str, list[tuple[str, str]] | None]:
    """Each picker's values and labels. None for boards where there are too many to list."""
    league = shown.league
    found: dict[str, list[tuple[str, str]] | None] = {}
    if table.by_board and not choice.season:
        boards = some_boards(league.pk)
        found["board"] = [board[1:] for board in sorted(boards)] if len(boards) <= LONGEST_MENU else None
    if table.has_seasons_in(league) and not choice.board:
        seasons = [(season.name, season.name) for season in reversed(seasons_in(league))]
        found["season"] = seasons if table.by_season else [("", _("All time")), *seasons]
    if table.by_faction and choice.season:
        factions = partial(factions_in, must_be_public=True) if shown.is_updating else lasting_factions_in
        found["faction"] = factions(league.pk, choice.season.pk)
        found["region"] = regions_of(league.pk) if shown.has_regions else []
    return found


@prepared
def regions_of(league_id: int) -> QuerySet[Region, tuple[str, str]]:
    return Region.objects.public().filter(league=league_id).order_by("plain_name").values_list("slug", "name")


@prepared
def some_boards(league_id: int) -> QuerySet[Board, tuple[str, str, str]]:
    return Board.objects.public().filter(league=league_id).values_list("plain_name", "slug", "name")[: LONGEST_MENU + 1]


@prepared
def factions_in(league_id: int, season_id: int, *, must_be_public: bool = False) -> QuerySet[Faction, tuple[str, str]]:
    """Once the tables have caught up, a faction that has one is public by its placings."""
    has_table = Exists(SeasonStanding.objects.filter(season=season_id, faction=OuterRef("pk")))
    factions = Faction.objects.public() if must_be_public else Faction.objects.all()
    return factions.filter(has_table, league=league_id).order_by("plain_name").values_list("slug", "name")


lasting_factions_in = lasting(factions_in)


@league_page
@costly
def download(request: HttpRequest, league: League, name: str) -> StreamingHttpResponse:
    table = table_named(league, name)
    selection = Selection.of(contents(request), table, request.GET)
    rows = table.sheet(selection.ratings, selection.choice, selection.ranking, sort_in(request, table))
    return table_response(rows, league.slug, name, *selection.choice, selection.ratings.as_of)


@xframe_options_exempt
@league_page
def embed(request: HttpRequest, league: League, name: str) -> HttpResponse:
    top = request.GET.get("top", "")
    count = min(max(int(top), 1), 100) if top.isdecimal() else 10
    meter(request)
    selection = Selection.of(contents(request), table_named(league, name), request.GET)
    board = Embed(selection, sort_in(request, selection.table))
    board.turn_to(1, count)
    return show(request, "embed.html", selection=selection, board=board)
