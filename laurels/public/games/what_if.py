"""What each player would gain or lose in each place, their chance of winning, and how such chances have held up."""

from string import ascii_lowercase
from typing import NamedTuple

from django import forms
from django.core.cache import caches
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from laurels.hosting.throttle import costly
from laurels.public.charts import calibration_chart
from laurels.public.games.picking import pick_from_menu, pick_players
from laurels.public.rendering import contents, expire_at, league_page, show
from leagues import limits
from leagues.models import Board, Game, League, Player, Seat
from ratings.engine.reading import Ratings
from ratings.moments import END, Point, moment_of
from ratings.stats import forecast
from ratings.stats.forecast import Fit
from ratings.stats.what_if import ImaginedGame
from ratings.systems.elo import Elo

# Every player is tried in every place, so the work grows with the cube of this.
MOST_SEATS = 12
KEYS = ascii_lowercase[:MOST_SEATS]
FIRST_BOXES = 4


class WhatIfForm(forms.Form):
    guests = forms.IntegerField(label=gettext_lazy("Guests"), required=False, min_value=0, max_value=MOST_SEATS - 1)
    turns = forms.IntegerField(label=gettext_lazy("Turns"), required=False, min_value=1, max_value=limits.TURNS)


class Answer(NamedTuple):
    players: list[Player]
    game: ImaginedGame
    turns: int
    has_later_games: bool
    fit: Fit | None  # None where the league has no forecasts.


@league_page
@costly
def what_if(request: HttpRequest, league: League) -> HttpResponse:
    ratings, form = contents(request).ratings(), WhatIfForm(request.GET)
    form.fields["turns"].widget.attrs["placeholder"] = limits.USUAL_TURNS
    if not any(system.uses_turns for system in ratings.systems):
        del form.fields["turns"]
    picks = pick_players(ratings, request.GET, KEYS)
    board = pick_from_menu(league, Board, request.GET.get("board", ""))
    players, answer = [pick.player for pick in picks if pick.player], None
    if form.is_valid() and players and not board.problem and not any(pick.problem for pick in picks):
        guests, turns = form.cleaned_data["guests"] or 0, form.cleaned_data.get("turns") or limits.USUAL_TURNS
        if len(players) + guests > MOST_SEATS:
            form.add_error("guests", _("There is room for %(most)s seats in all.") % {"most": MOST_SEATS})
        elif len(players) + guests > 1:
            answer = work_out(ratings_for_now(request, ratings), players, guests, board.chosen, turns)
    boxes = max([FIRST_BOXES, *(number for number, pick in enumerate(picks, 1) if pick.typed)])
    return show(
        request,
        "games/what_if.html",
        picks=picks,
        boxes=boxes,
        board=board,
        form=form,
        answer=answer,
        forecaster=forecast.forecaster(league),
    )


def ratings_for_now(request: HttpRequest, ratings: Ratings) -> Ratings:
    """A game played now is rated before any that are dated later, so those are left out until their time comes."""
    to_come = ratings.league.games.counted().filter(played_at__gt=timezone.now()).in_order()
    later = to_come.values_list("played_at", flat=True).first()
    if later is None:
        return ratings
    expire_at(request, later)
    return Ratings(ratings.league, until=Point(moment_of(later)))


def work_out(ratings: Ratings, players: list[Player], guests: int, board: Board | None, turns: int) -> Answer:
    game = ImaginedGame(ratings, [player.pk for player in players], guests, board, turns)
    system = forecast.forecaster(ratings.league)
    fit = current_fit(ratings, system) if system and ratings.has(system) else None
    return Answer(players, game, turns, ratings.until != END, fit)


def rematch(game: Game, seats: list[Seat]) -> dict[str, object]:
    """The query that seats a game's players again. Empty where this page cannot."""
    slugs = [seat.player.slug for seat in seats if seat.player]
    if game.has_teams or len(seats) > MOST_SEATS or not slugs:
        return {}
    table = {"board": game.board and game.board.slug, "guests": len(seats) - len(slugs) or None, "turns": game.turns}
    return {**dict(zip(KEYS, slugs, strict=False)), **table}


def current_fit(ratings: Ratings, system: Elo) -> Fit:
    key = f"fit:{ratings.league.pk}:{ratings.league.revision}:{ratings.until.moment}"
    fit = caches["pages"].get_or_set(key, lambda: forecast.decided_games(ratings, system).fit(), timeout=None)
    assert isinstance(fit, Fit)
    return fit


@league_page
@costly
def forecasts(request: HttpRequest, league: League) -> HttpResponse:
    if not (system := forecast.forecaster(league)):
        raise Http404
    games = forecast.decided_games(contents(request).ratings(), system)
    record = forecast.track_record(games)
    telling = [tenth for tenth in record.tenths if tenth.is_telling] if record else []
    return show(
        request,
        "games/forecasts.html",
        fit=games.fit(),
        record=record,
        chart=calibration_chart(telling),
        worst=max(telling, key=lambda tenth: abs(tenth.gap), default=None),
        limits=forecast,
        system=system,
    )
