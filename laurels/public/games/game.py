"""A game's page: who played, what each gained or lost, and why."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from laurels.hosting.throttle import costly
from laurels.public.games.changes import Shift, System, systems
from laurels.public.games.explanations.elo import elo_working
from laurels.public.games.explanations.pgp import pgp_working
from laurels.public.games.explanations.score import h_working, score_working
from laurels.public.games.explanations.steps import Explanation
from laurels.public.games.swings import NamedSwing, SwingNames, has_points_at_stake
from laurels.public.games.what_if import rematch
from laurels.public.rendering import league_page, show
from leagues.models import Game, League, Seat, Status
from leagues.results.entries import game_entries
from ratings.engine.reading import Ratings
from ratings.engine.seats import UNPLACED
from ratings.formulas import championship, elo
from ratings.formulas.numbers import half_up
from ratings.moments import Point, moment_of
from ratings.stats.championship import Contest
from ratings.stats.explain import Played, explain
from ratings.titles import pgp_title

# Many joint winners at a big table make thousands of payments. Past this, they are listed for one seat at a time.
MOST_PAYMENTS = 200


class Part(NamedTuple):
    system: System
    shift: Shift
    working: Explanation


class Explainer:
    def __init__(self, league: League, played: Played, names: list[str]) -> None:
        self.league, self.played, self.names, self.systems = league, played, names, systems(league, played)

    def parts(self, seat: int, is_opened: bool = False) -> list[Part]:
        return [Part(each, each.shift(seat), self.working(each, seat, is_opened)) for each in self.systems]

    def working(self, system: System, seat: int, is_opened: bool) -> Explanation:
        seats = self.played.seats
        if system.name == "score":
            winners = int(seats["winners"][seat])
            in_full = is_opened or winners * (len(seats) - winners) <= MOST_PAYMENTS
            return score_working(seats, system.moved, seat, self.names, in_full)
        if system.name == "h-rating":
            return h_working(seats, system.moved, seat)
        if system.name == "elo":
            return elo_working(seats, system.moved, seat, self.league.elo_k)
        return pgp_working(self.played, seat)


@league_page
@costly
def game(request: HttpRequest, league: League, pk: int) -> HttpResponse:
    found = get_object_or_404(league.games.public().select_related("board", "event"), pk=pk)
    # In the replay's order, so that a seat here is the same seat there.
    seats = sorted(
        found.seats.select_related("player", "faction").order_by("id"),
        key=lambda seat: (seat.place or UNPLACED, seat.player_id or 0),
    )
    names = [seat.player.name if seat.player else seat.guest_name or _("Guest") for seat in seats]
    ratings = Ratings(league)
    played, opened = explain(ratings, found) if found.counts else None, request.GET.get("player")
    explainer = Explainer(league, played, names) if played else None
    parts = [
        explainer.parts(number, seat.player.slug == opened) if explainer and seat.player else []
        for number, seat in enumerate(seats)
    ]
    return show(
        request,
        "games/game.html",
        game=found,
        played_at=found.played_at.astimezone(league.zone),
        event=found.event if found.event and not found.event.is_draft else None,
        seats=list(zip(seats, names, parts, strict=True)),
        winners=[name for seat, name in zip(seats, names, strict=True) if seat.place == 1],
        opened=opened,
        is_waiting=found.counts and not played,
        remarks=list(remarks(league, found, seats, names)),
        swings=swings_in(ratings, found, played) if played and has_points_at_stake(league, played) else None,
        championship=championship,
        table=played and strength(played),
        rematch=played and rematch(found, seats),
    )


def swings_in(ratings: Ratings, game: Game, played: Played) -> list[NamedSwing]:
    assert game.board_id and played.board
    contest = Contest(ratings, game.board_id, Point(moment_of(game.played_at, game.round), game.pk))
    (swings,) = contest.swings(played.board.after[None])
    return SwingNames(ratings, swings).of(swings)


def remarks(league: League, game: Game, seats: list[Seat], names: list[str]) -> Iterator[str]:
    """Why the game did not count, in whole or in a system."""
    if not game.counts:
        reason = game_entries(league.games.filter(pk=game.pk))[game.pk].why_uncounted()
        yield _("This game does not count in any ranking. %(reason)s") % {"reason": reason}
        return
    if game.has_teams and (league.uses_score or league.uses_h_rating or league.uses_championship):
        yield _("This was a team game, and those do not count for score, H rating or Championship Points.")
    left = [name for seat, name in zip(seats, names, strict=True) if seat.status == Status.LEFT]
    if left and league.uses_elo:
        yield _("This game is not rated for Elo, because %(names)s left it.") % {"names": ", ".join(left)}


def strength(played: Played) -> dict[str, Any]:
    """The means of the seats' overall values before the game."""
    before = played.overall.before
    return {
        "elo": elo.table_level(before["elo"].tolist()),
        "score": half_up(int(before["score"].sum()), len(before)),
        "rank": pgp_title(half_up(int(before["level"].sum()), len(before))),
        "level": before["level"].mean(),
        "difficulty": int(played.seats["difficulty"][0]),
    }
