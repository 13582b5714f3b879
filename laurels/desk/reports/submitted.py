"""A submitted game in the queue: what its card shows, and answering it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from laurels.desk.access import DeskRequest
from laurels.desk.results.lines import basis_of, lines_of, require_as_shown
from laurels.desk.results.rows import cell_of, finishing_order
from laurels.models import Report
from laurels.reports import submissions
from laurels.reports.unknown_names import unknown_names
from leagues import text
from leagues.history.log import names_of
from leagues.models import Action, League
from leagues.results.entries import GameEntry, game_entries
from leagues.services.editing import Edit, editing

MOST_SHOWN = 12


class Details(NamedTuple):
    scores: str
    contradicts_scores: bool
    unknown: list[str]


def details(league: League, reports: Sequence[Report]) -> dict[int, Details]:
    """By the id of each report whose game is waiting, in the same few queries however many there are."""
    submitted = {report.game_id or 0: report for report in reports if report.is_submission}
    if not submitted or not (drafts := game_entries(league.games.filter(id__among=submitted, is_draft=True))):
        return {}
    unknown = unknown_names(list(submitted.values()), drafts)
    players = names_of("player", {seat.player_id for game in drafts.values() for seat in game.seats if seat.player_id})
    lowest = set(league.boards.filter(lowest_wins=True).values_list("pk", flat=True))
    return {
        submitted[pk].pk: Details(
            scores(game, players), game.contradicts_scores(game.board_id in lowest), unknown[pk].listed()
        )
        for pk, game in drafts.items()
    }


def scores(game: GameEntry, players: dict[int, str]) -> str:
    """“Ann 10, Bob 8”."""
    seats = [game.seats[row] for row in finishing_order(game.seats) if game.seats[row].score is not None]
    names = [players.get(seat.player_id or 0) or seat.guest_name or _("Guest") for seat in seats]
    pairs = [f"{name} {cell_of(seat, 'score')}" for name, seat in zip(names, seats, strict=True)]
    return text.first_few(pairs, MOST_SHOWN)


def answer_submission(request: DeskRequest, report: Report) -> HttpResponse | None:
    """The page to go on to, or None for the queue."""
    if "accept" in request.POST:
        return accept(request, report)
    if "dismiss" in request.POST:
        with as_shown(request, report, Action.DELETE) as edit:
            submissions.dismiss(edit, report)
        messages.success(request, _("The game is dismissed. You can undo that from the history."))
    elif "correct" in request.POST:
        with editing(request.league, request.actor) as edit:
            submissions.claim(edit, report)
        messages.info(request, _("To accept the game as you save it, untick “Keep as a draft”."))
        return redirect("desk:game_edit", request.league.slug, report.game_id)
    return None


@contextmanager
def as_shown(request: DeskRequest, report: Report, action: Action) -> Iterator[Edit]:
    """An edit that is refused if the draft has been corrected since its card was shown."""
    with editing(request.league, request.actor, action) as edit:
        require_as_shown(edit.league, "game", [report.game_id or 0], request.POST.get("basis"))
        yield edit


def accept(request: DeskRequest, report: Report) -> HttpResponse | None:
    try:
        with as_shown(request, report, Action.EDIT) as edit:
            game = submissions.accept(edit, report, is_another="another" in request.POST)
    except submissions.Repeated as repeated:
        sent, *twins = lines_of(request.league, "game", [report.game_id or 0, *repeated.twins[:MOST_SHOWN]])
        context = {"report": report, "sent": [sent], "twins": twins, "basis": basis_of([sent])}
        return render(request, "desk/queue/twice.html", context)
    if reason := game.why_uncounted():
        messages.warning(request, _("The game is accepted, but does not count. %(reason)s") % {"reason": reason})
    else:
        messages.success(request, _("The game is accepted, and now counts."))
    return None
