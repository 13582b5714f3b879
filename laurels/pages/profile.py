"""A player's page."""

from typing import Any, NamedTuple

import numpy as np
from django.http import HttpRequest, HttpResponse

from laurels.pages import career as careers
from laurels.pages.history import Company, names_of, narrowed
from laurels.pages.listing import shown_values
from laurels.pages.outline import Outline
from laurels.pages.paging import Pager
from laurels.pages.seasons.parts import profile_seasons
from laurels.pages.shell import at_address, league_page, outline, show
from leagues.models import Board, Faction, League, Placing, Player
from leagues.prepared import prepared
from ratings.arrays import pick
from ratings.books import Books
from ratings.play import outcome_of
from ratings.ranking import Line
from ratings.records import Array, Outcome
from ratings.tables import TABLES, Choice, Table
from ratings.within_reach import nearest_points

GAMES_A_PAGE = 20
SHORT_LIST, LONG_LIST = 8, 2000


class Standing(NamedTuple):
    table: Table
    rank: int
    out_of: int
    value: Any
    title: str
    line: Line


@league_page
def profile(request: HttpRequest, league: League, slug: str) -> HttpResponse:
    player, books, shown = at_address(league, Player, slug), Books(league), outline(request)
    career = careers.public_career(books, player)
    most = LONG_LIST if request.GET.get("all") else SHORT_LIST
    standings = standings_of(books, shown, player) if len(career) else {}
    systems = [system for system in careers.SYSTEMS if system in standings]
    games = about_games(request, books, player, career, systems) if len(career) else {}
    return show(
        request,
        "profile.html",
        player=player,
        most=most,
        standings=standings,
        seasons=profile_seasons(books, player) if shown.shows("season") else None,
        events=placings_of(player.pk, most=most + 1),
        systems=systems,
        **games,
        **about_ratings(request, league, career, systems),
        **about_systems(books, player, career, standings),
    )


def standings_of(books: Books, shown: Outline, player: Player) -> dict[str, Standing]:
    found = {}
    for table in (table for table in shown.tables if not table.by_season):
        ranking, values = table.rank(books, Choice()), shown_values(table)
        if rank := ranking.rank_of(player.pk):
            (row,) = ranking.rows_of([player.pk])
            line = {name: column[row].item() for name, column in ranking.columns.items()}
            title = values["title"](line) if "title" in values else ""
            found[table.name] = Standing(table, rank, len(ranking), values["value"](line), title, line)
    return found


@prepared
def placings_of(player_id: int, *, most: int) -> Any:
    placings = Placing.objects.filter(player=player_id, event__is_draft=False).order_by("-event__date", "-event_id")
    return placings.values_list("event__name", "event__slug", "event__date", "place")[:most]


def about_games(
    request: HttpRequest, books: Books, player: Player, career: Array, systems: list[str]
) -> dict[str, Any]:
    league = books.league
    boards = names_of(Board, np.unique(career["board"]), must_be_public=books.is_updating)
    factions = names_of(Faction, np.unique(career["faction"]), must_be_public=books.is_updating)
    wanted = narrowed(career, request.GET, boards, factions)
    pager = Pager(request, len(wanted), GAMES_A_PAGE)
    company = Company(player, career, wanted[pager.start : pager.stop])
    return {
        "career": career,
        "wins": int((outcome_of(career) == Outcome.WIN).sum()),
        "first_day": careers.day_at(league, career["moment"][0]),
        "last_day": careers.day_at(league, career["moment"][-1]),
        "board_names": boards,
        "faction_names": factions,
        "boards": [tally for tally in careers.tallies(career, "board") if tally.key in boards],
        "board_values": {system: careers.board_values(career, system) for system in systems if system != "pgp"},
        "factions": [tally for tally in careers.tallies(career, "faction") if tally.key in factions],
        "sizes": [(size, size) for size in np.unique(career["size"]).tolist()],
        "pager": pager,
        "history": company.games(league, systems),
        "rivals": company.rivals(),
        "rival_games": len(company.latest),
    }


def about_ratings(request: HttpRequest, league: League, career: Array, systems: list[str]) -> dict[str, Any]:
    charted = next((system for system in (request.GET.get("chart"), *systems) if system in systems), None)
    return {
        "peaks": {system: careers.peak(league, career, system) for system in systems if system != "pgp"},
        "charted": charted,
        "chart": charted and careers.rating_chart(league, career, charted, TABLES[charted].label),
    }


def about_systems(books: Books, player: Player, career: Array, standings: dict[str, Standing]) -> dict[str, Any]:
    league = books.league
    found: dict[str, Any] = {}
    if "h-rating" in standings:
        found["table_sizes"] = careers.table_sizes(career)
    if "pgp" in standings:
        found |= {
            "next_rank": careers.next_rank(standings["pgp"].line),
            "promotions": careers.promotions(league, career),
        }
    if league.uses_championship and career["board"].any():
        own = (books.holders["player"] == player.pk) & np.isin(books.holders["board"], career["board"])
        held = pick(books.holders, own)[["points", "board", "rank", "score"]].tolist()
        found["holdings"] = sorted(held, key=lambda holding: (-holding[0], -holding[3]))
        found["reach"] = nearest_points(books.holders, career, player.pk)
    return found
