"""A league's games, newest first. Each page starts from a game, so the last is as quick as the first."""

from typing import NamedTuple

from django import forms
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from laurels.hosting.throttle import costly
from laurels.public.games.picking import pick_from_menu, pick_players
from laurels.public.rendering import contents, league_page, show
from laurels.public.results import GameLine, game_lines
from laurels.web.forms import DayInput
from leagues.db import whole_numbers
from leagues.models import Board, Faction, League, Seat
from leagues.models.games import GameQuerySet
from leagues.models.league import IN_RANGE

PER_PAGE = 25
# A player or faction with so many seats is sooner met among the next games than all of those seats are read.
MANY_SEATS, GAMES_TRIED = 5_000, 5_000


class Span(forms.Form):
    since = forms.DateField(label=_("From"), required=False, validators=IN_RANGE, widget=DayInput)
    until = forms.DateField(label=_("To"), required=False, validators=IN_RANGE, widget=DayInput)
    before = forms.IntegerField(required=False)
    after = forms.IntegerField(required=False)


class GamesPage(NamedTuple):
    games: list[GameLine]
    has_newer: bool = False
    has_older: bool = False


@league_page
@costly
def games(request: HttpRequest, league: League) -> HttpResponse:
    (pick,) = pick_players(contents(request).ratings(), request.GET, ["player"])
    board = pick_from_menu(league, Board, request.GET.get("board", ""))
    faction = pick_from_menu(league, Faction, request.GET.get("faction", ""))
    span = Span(request.GET)
    span.full_clean()
    found = league.games.public().between(league, span.cleaned_data.get("since"), span.cleaned_data.get("until"))
    if kind := request.GET.get("kind"):
        found = found.cooperative() if kind == "cooperative" else found.filter(cooperative="")
    if board.chosen:
        found = found.filter(board=board.chosen)
    seat = Q(*((name, each) for name, each in (("player", pick.player), ("faction", faction.chosen)) if each))
    in_doubt, edges = pick.problem or board.problem or faction.problem, map(span.cleaned_data.get, ("before", "after"))
    page = GamesPage([]) if in_doubt else one_page(league, found, seat, *edges)
    return show(request, "games/games.html", pick=pick, board=board, faction=faction, span=span, **page._asdict())


def one_page(league: League, found: GameQuerySet, seat: Q, before: int | None, after: int | None) -> GamesPage:
    edge_id = after or before
    edge = league.games.public().filter(pk=edge_id).values_list("played_at", "round", "id").first() if edge_id else None
    if edge and after:
        lines = first_lines(league, found.beyond("gt", *edge).in_order(), seat)
        if len(lines) > PER_PAGE:
            return GamesPage(lines[:PER_PAGE][::-1], has_newer=True, has_older=True)
        edge = None  # Nothing is newer than these, so they are the first page.
    older = found.beyond("lt", *edge) if edge else found
    lines = first_lines(league, older.newest_first(), seat)
    return GamesPage(lines[:PER_PAGE], has_newer=edge is not None, has_older=len(lines) > PER_PAGE)


def first_lines(league: League, games: GameQuerySet, seat: Q) -> list[GameLine]:
    """One more than a page, of the games that have such a seat."""
    if not seat:
        return game_lines(league, games, stop=PER_PAGE + 1)
    seats, times = Seat.objects.filter(seat), games.values_list("played_at", flat=True)
    if seats[MANY_SEATS:].exists():
        nearest = games.filter(Exists(seats.filter(game=OuterRef("pk"))))
        if furthest := times[GAMES_TRIED : GAMES_TRIED + 1]:
            nearest = nearest.filter(played_at__range=sorted([times[0], *furthest]))
        if len(lines := game_lines(league, nearest, stop=PER_PAGE + 1)) > PER_PAGE or not furthest:
            return lines
    (ids,) = whole_numbers(seats, "game_id")  # Until it has them, PostgreSQL can only guess how many there are.
    return game_lines(league, games.filter(id__among=ids), stop=PER_PAGE + 1)
