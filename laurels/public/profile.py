"""A player's page."""

from typing import Any, NamedTuple

import numpy as np
from django.http import HttpRequest, HttpResponse

from laurels.public import career as careers
from laurels.public.contents import Contents
from laurels.public.history import TableMates, names_of, narrowed
from laurels.public.paging import page_of
from laurels.public.rendering import at_address, contents, league_page, show
from laurels.public.seasons.profile import profile_seasons
from leagues.db.prepared import prepared
from leagues.models import Board, Faction, League, Placing, Player
from ratings.engine.arrays import pick
from ratings.engine.reading import Ratings
from ratings.engine.records import Array
from ratings.outcomes import Outcome, outcome_of
from ratings.ranking import Line
from ratings.stats.within_reach import nearest_points
from ratings.systems import SYSTEMS
from ratings.systems.base import System
from ratings.systems.contenders import HOLDERS
from ratings.tables import Choice

GAMES_A_PAGE = 20
SHORT_LIST, LONG_LIST = 8, 2000


class Standing(NamedTuple):
    table: System
    rank: int
    out_of: int
    value: Any
    title: str
    line: Line


@league_page
def profile(request: HttpRequest, league: League, slug: str) -> HttpResponse:
    player, ratings, shown = at_address(league, Player, slug), Ratings(league), contents(request)
    career = careers.public_career(ratings, player)
    most = LONG_LIST if request.GET.get("all") else SHORT_LIST
    standings = standings_of(ratings, shown, player) if len(career) else {}
    systems = [system for system in careers.SYSTEMS if system in standings]
    games = about_games(request, ratings, player, career, systems) if len(career) else {}
    return show(
        request,
        "profile.html",
        player=player,
        most=most,
        standings=standings,
        seasons=profile_seasons(ratings, player) if shown.shows("season") else None,
        events=placings_of(player.pk, most=most + 1),
        systems=systems,
        **games,
        **about_ratings(request, league, career, systems),
        **about_systems(ratings, player, career, standings),
    )


def standings_of(ratings: Ratings, shown: Contents, player: Player) -> dict[str, Standing]:
    found = {}
    for table in (table for table in shown.tables if not table.by_season):
        ranking = table.rank(ratings, Choice())
        if line := ranking.line_of(player):
            value, title = table.columns[0].shown(line), table.title(line)
            found[table.name] = Standing(table, line.rank, len(ranking), value, title, line)
    return found


@prepared
def placings_of(player_id: int, *, most: int) -> Any:
    placings = Placing.objects.filter(player=player_id, event__is_draft=False).order_by("-event__date", "-event_id")
    return placings.values_list("event__name", "event__slug", "event__date", "place")[:most]


def about_games(
    request: HttpRequest, ratings: Ratings, player: Player, career: Array, systems: list[str]
) -> dict[str, Any]:
    league = ratings.league
    boards = names_of(Board, np.unique(career["board"]), must_be_public=ratings.is_updating)
    factions = names_of(Faction, np.unique(career["faction"]), must_be_public=ratings.is_updating)
    wanted = narrowed(career, request.GET, boards, factions)
    pager = page_of(request, range(len(wanted)), GAMES_A_PAGE)
    table_mates = TableMates(player, career, wanted[list(pager)])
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
        "history": table_mates.games(league, systems),
        "rivals": table_mates.rivals(),
        "rival_games": len(table_mates.latest),
    }


def about_ratings(request: HttpRequest, league: League, career: Array, systems: list[str]) -> dict[str, Any]:
    charted = next((system for system in (request.GET.get("chart"), *systems) if system in systems), None)
    return {
        "peaks": {system: careers.peak(league, career, system) for system in systems if system != "pgp"},
        "charted": charted,
        "chart": charted and careers.rating_chart(league, career, charted, SYSTEMS[charted].label),
    }


def about_systems(ratings: Ratings, player: Player, career: Array, standings: dict[str, Standing]) -> dict[str, Any]:
    league = ratings.league
    found: dict[str, Any] = {}
    if "h-rating" in standings:
        found["table_sizes"] = careers.table_sizes(career)
    if "pgp" in standings:
        found |= {
            "next_rank": careers.next_rank(standings["pgp"].line),
            "promotions": careers.promotions(league, career),
        }
    if league.uses_championship and career["board"].any():
        own = (ratings.summary(HOLDERS)["player"] == player.pk) & np.isin(
            ratings.summary(HOLDERS)["board"], career["board"]
        )
        held = pick(ratings.summary(HOLDERS), own)[["points", "board", "rank", "score"]].tolist()
        found["holdings"] = sorted(held, key=lambda holding: (-holding[0], -holding[3]))
        found["reach"] = nearest_points(ratings.summary(HOLDERS), career, player.pk)
    return found
