"""What each player would gain or lose in each place, and their chance of winning."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np
from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from laurels.hosting.throttle import costly
from laurels.public.games.changes import Shift, systems
from laurels.public.games.forecasts import current_fit
from laurels.public.games.picking import pick_from_menu, pick_players
from laurels.public.games.swings import NamedSwing, SwingNames, has_points_at_stake
from laurels.public.rendering import expire_at, league_page, show
from leagues import limits
from leagues.models import Board, Game, League, Player, Seat
from ratings.engine.reading import Ratings
from ratings.engine.records import Array
from ratings.formulas import chances
from ratings.moments import END, Point, moment_of
from ratings.stats.championship import NOTHING, Contest, Swing
from ratings.stats.what_if import imagine
from ratings.titles import pgp_title

# Every player is tried in every place, so the work grows with the cube of this.
MOST_SEATS = 12
KEYS = ascii_lowercase[:MOST_SEATS]
FIRST_BOXES = 4


class WhatIfForm(forms.Form):
    guests = forms.IntegerField(label=gettext_lazy("Guests"), required=False, min_value=0, max_value=MOST_SEATS - 1)
    turns = forms.IntegerField(label=gettext_lazy("Turns"), required=False, min_value=1, max_value=limits.TURNS)


class Finish(NamedTuple):
    place: int | None  # None for a draw.
    shifts: list[Shift]
    promotion: str
    points: Shift | None = None  # Championship Points held on the board.
    others: Sequence[NamedSwing] = ()  # Everyone else whose points change.


Prospects = list[tuple[Player, list[Finish]]]


@league_page
@costly
def what_if(request: HttpRequest, league: League) -> HttpResponse:
    ratings, form = Ratings(league), WhatIfForm(request.GET)
    form.fields["turns"].widget.attrs["placeholder"] = limits.USUAL_TURNS
    picks = pick_players(ratings, request.GET, KEYS)
    board = pick_from_menu(league, Board, request.GET.get("board", ""))
    players, answer = [pick.player for pick in picks if pick.player], {}
    if form.is_valid() and players and not board.problem and not any(pick.problem for pick in picks):
        guests, turns = form.cleaned_data["guests"] or 0, form.cleaned_data["turns"] or limits.USUAL_TURNS
        if len(players) + guests > MOST_SEATS:
            form.add_error("guests", _("There is room for %(most)s seats in all.") % {"most": MOST_SEATS})
        elif len(players) + guests > 1:
            answer = work_out(ratings_for_now(request, ratings), players, guests, board.chosen, turns)
    boxes = max([FIRST_BOXES, *(number for number, pick in enumerate(picks, 1) if pick.typed)])
    return show(request, "games/what_if.html", picks=picks, boxes=boxes, board=board, form=form, **answer)


def ratings_for_now(request: HttpRequest, ratings: Ratings) -> Ratings:
    """A game played now is rated before any that are dated later, so those are left out until their time comes."""
    to_come = ratings.league.games.counted().filter(played_at__gt=timezone.now()).in_order()
    later = to_come.values_list("played_at", flat=True).first()
    if later is None:
        return ratings
    expire_at(request, later)
    return Ratings(ratings.league, until=Point(moment_of(later)))


def work_out(ratings: Ratings, players: list[Player], guests: int, board: Board | None, turns: int) -> dict[str, Any]:
    size, league = len(players) + guests, ratings.league
    imagined = imagine(ratings, [*(player.pk for player in players), *[0] * guests], board, turns)
    shown, (before, after) = systems(league, imagined.played), imagined.played.overall

    def finish(seat: int, column: int) -> Finish:
        level = int(after["level"][seat, column])
        promotion = pgp_title(level) if league.uses_pgp and level > before["level"][seat, column] else ""
        return Finish(column + 1 if column < size else None, [each.shift((seat, column)) for each in shown], promotion)

    prospects = [(player, [finish(seat, column) for column in range(size + 1)]) for seat, player in enumerate(players)]
    if board and imagined.tables is not None and has_points_at_stake(league, imagined.played):
        prospects = with_points(ratings, Contest(ratings, board.pk, ratings.until), prospects, imagined.tables)
    fit, elos = current_fit(ratings), before["elo"][:, 0]
    odds = 100 * chances.of_winning(elos, np.array([0]), fit.scale)
    return {
        "systems": shown,
        "turns": turns,
        "has_first_rating": any(None in each.before[: len(players), 0] for each in shown),
        "has_later_games": ratings.until != END,
        "fit": fit,
        "odds": list(zip([*players, *[None] * guests], elos.tolist(), odds.tolist(), strict=True)),
        "prospects": prospects,
    }


def with_points(ratings: Ratings, contest: Contest, prospects: Prospects, tables: Array) -> Prospects:
    swings = [contest.swings(own) for own in tables[: len(prospects)]]
    names = SwingNames(ratings, (swing for own in swings for some in own for swing in some))

    def add(player: Player, finish: Finish, some: list[Swing]) -> Finish:
        held = contest.before.get(player.pk, NOTHING).points
        change = sum(swing.change for swing in some if swing.player == player.pk)
        others = names.of(swing for swing in some if swing.player != player.pk)
        return finish._replace(points=Shift(held, held + change), others=others)

    return [
        (player, [add(player, finish, some) for finish, some in zip(finishes, own, strict=True)])
        for (player, finishes), own in zip(prospects, swings, strict=True)
    ]


def rematch(game: Game, seats: list[Seat]) -> dict[str, Any]:
    """The query that seats a game's players again. Empty where this page cannot."""
    slugs = [seat.player.slug for seat in seats if seat.player]
    if game.has_teams or len(seats) > MOST_SEATS or not slugs:
        return {}
    table = {"board": game.board and game.board.slug, "guests": len(seats) - len(slugs) or None, "turns": game.turns}
    return dict(zip(KEYS, slugs, strict=False)) | table
