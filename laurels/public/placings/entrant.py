"""One entrant of an event: their rounds, and the working behind each of their tie-breaks."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from laurels.hosting.throttle import costly
from laurels.public.placings.lines import COLUMNS, PlacingLine
from laurels.public.rendering import league_page, show
from laurels.public.results import names_of
from laurels.web.wording import tie_break
from leagues.models import League, Player
from leagues.placings.following import as_float, standings_of
from leagues.placings.method import TIE_BREAKS, Method
from leagues.placings.standings import WON, Entrant, Number

MOST_TERMS = 40


class Sum(NamedTuple):
    label: object
    meaning: object
    working: str
    value: str


@league_page
@costly
def entrant(request: HttpRequest, league: League, slug: str, player: str) -> HttpResponse:
    event = get_object_or_404(league.events.public().exclude(game_points="").select_related("season"), slug=slug)
    line = next(map(PlacingLine._make, event.placings.filter(player__slug=player).values_list(*COLUMNS)), None)
    if not (line and (working := line.working)):
        raise Http404
    method = Method.of(event)
    own = standings_of(event.pk, method).by_player.get(line.player_id)
    # A closed season's placings stay, though its games may still be corrected.
    if own and [*map(as_float, [own.points, *own.tie_breaks])] != [line.score, *working.tie_breaks]:
        own = None
    sums = [
        Sum(TIE_BREAKS[name].label, TIE_BREAKS[name].meaning, WORKINGS[name](own) if own else "", tie_break(value))
        for name, value in zip(method.ties, working.tie_breaks, strict=False)
    ]
    ids = [player for each in [own, *own.opponents] for player in each.players] if own else []
    names, page = names_of(Player, ids), "placings/entrant.html"
    return show(request, page, event=event, method=method, line=line, own=own, sums=sums, names=names, shown=shown)


def shown(number: Number | None) -> str:
    return tie_break(as_float(number or 0))


def added(terms: Iterable[str]) -> str:
    listed = list(terms)
    return " + ".join([*listed[:MOST_TERMS], *["…"] * (len(listed) > MOST_TERMS)])


def averaged(terms: Iterable[str]) -> str:
    listed = list(terms)
    return f"({added(listed)}) ÷ {len(listed)}" if listed else ""


WORKINGS: dict[str, Callable[[Entrant], str]] = {
    "sos": lambda own: averaged(f"{shown(each.points)}/{each.rounds}" for each in own.opponents),
    "extended-sos": lambda own: averaged(shown(each.sos) for each in own.opponents),
    "buchholz": lambda own: added(shown(each.points) for each in own.opponents),
    "wins": lambda own: added(str(int(game.result == WON)) for game in own.games if not game.bye),
    "score-for": lambda own: added(shown(game.score) for game in own.games if not game.bye),
    "score-difference": lambda own: added(
        f"({shown(game.score)} − {shown(game.against)})" for game in own.games if not game.bye
    ),
    "second-score": lambda own: added(shown(game.second_score) for game in own.games if not game.bye),
}
