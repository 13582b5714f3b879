"""A game's page: who played, what each gained or lost, and why."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from laurels.hosting.throttle import costly
from laurels.public.games.what_if import rematch
from laurels.public.rendering import contents, league_page, show
from leagues.models import Game, League, Seat, Status
from leagues.results.cooperative import label_of
from leagues.results.entries import game_entries
from leagues.words import gettext as _
from ratings.formulas import championship
from ratings.stats.championship import swings_in
from ratings.stats.explain import explain, left_out_of, seats_in_order


@league_page
@costly
def game(request: HttpRequest, league: League, pk: int) -> HttpResponse:
    found = get_object_or_404(league.games.public().select_related("board", "event"), pk=pk)
    seats = seats_in_order(found)
    names = [seat.player.name if seat.player else seat.guest_name or _("Guest") for seat in seats]
    numbers = {seat.player.slug: number for number, seat in enumerate(seats) if seat.player}
    ratings, opened = contents(request).ratings(), request.GET.get("player", "")
    explained = explain(ratings, found, names, numbers.get(opened)) if found.counts else None
    parts = [explained.parts(number) if explained and seat.player else [] for number, seat in enumerate(seats)]
    return show(
        request,
        "games/game.html",
        game=found,
        played_at=found.played_at.astimezone(league.zone),
        event=found.event if found.event and not found.event.is_draft else None,
        seats=list(zip(seats, names, parts, strict=True)),
        winners=[name for seat, name in zip(seats, names, strict=True) if seat.place == 1],
        shared_result=found.cooperative and label_of(found.cooperative, len(seats)),
        opened=opened,
        explained=explained,
        remarks=remarks(league, found, seats, names),
        swings=explained and swings_in(ratings, explained),
        championship=championship,
        rematch=explained and rematch(found, seats),
    )


def remarks(league: League, game: Game, seats: list[Seat], names: list[str]) -> list[str]:
    """Why the game did not count, in whole or in a system."""
    if game.cooperative:
        return [_("A co-operative or solo game moves no rating.")]
    if not game.counts:
        reason = game_entries(league.games.filter(pk=game.pk))[game.pk].why_uncounted()
        return [_("This game does not count in any ranking. %(reason)s") % {"reason": reason}]
    leavers = [name for seat, name in zip(seats, names, strict=True) if seat.status == Status.LEFT]
    return list(left_out_of(league, game, leavers))
