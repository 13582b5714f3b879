"""Logged games as their players see them. A card shows all that confirming it would publish."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from laurels.reports.logged_games import LoggedGame
from laurels.reports.submissions import UnknownNames
from laurels.web import wording
from leagues import text
from leagues.history.log import names_of
from leagues.models import Claim, League
from leagues.results.cooperative import label_of
from leagues.results.entries import GameEntry, SeatEntry

Names = dict[str, dict[int, str]]  # By kind and id.


class SeatLine(NamedTuple):
    place: int
    name: str
    facts: str


class Card(NamedTuple):
    logged: LoggedGame
    facts: str
    seats: list[SeatLine]
    logger: str
    status: str
    may_confirm: bool
    may_dispute: bool
    may_withdraw: bool


def cards_of(claim: Claim, games: Sequence[LoggedGame]) -> list[Card]:
    if not games:
        return []
    league, player, names = claim.league, claim.player_id, names_in([each.game for each in games])
    return [
        Card(
            each,
            facts_of(league, each.game, each.unknown, names),
            seat_lines(each.game, each.unknown, names),
            names["player"].get(each.logger or 0, ""),
            status_of(league, each, names),
            player in each.confirmers(league),
            each.may_be_disputed_by(player),
            each.may_be_withdrawn_by(player),
        )
        for each in games
    ]


def in_a_line(league: League, game: GameEntry, unknown: UnknownNames) -> str:
    names = names_in([game])
    lines = seat_lines(game, unknown, names)
    seats = (f"{wording.place(place) if place else ''} {name} {facts}".strip() for place, name, facts in lines)
    return f"{', '.join(seats)} ({facts_of(league, game, unknown, names)})"


def names_in(games: Sequence[GameEntry]) -> Names:
    seats = [seat for each in games for seat in each.seats]
    ids = {
        "player": [seat.player_id for seat in seats],
        "faction": [seat.faction_id for seat in seats],
        "board": [each.board_id for each in games],
    }
    return {kind: names_of(kind, set(filter(None, each))) if any(each) else {} for kind, each in ids.items()}


def facts_of(league: League, game: GameEntry, unknown: UnknownNames, names: Names) -> str:
    board = names["board"].get(game.board_id or 0) or unknown.board
    together = game.cooperative and label_of(game.cooperative, len(game.seats))
    length = game.minutes and _("%(minutes)s minutes") % {"minutes": game.minutes}
    facts = [board, wording.day(league.day_of(game.played_at)), together, length, game.location]
    return " · ".join(str(fact) for fact in facts if fact)


def seat_lines(game: GameEntry, unknown: UnknownNames, names: Names) -> list[SeatLine]:
    rows = zip(game.seats, unknown.players, unknown.factions, strict=True)
    lines = [seat_line(seat, player, faction, names) for seat, player, faction in rows]
    return sorted(lines, key=lambda line: (not line.place, line.place))


def seat_line(seat: SeatEntry, new_player: str, new_faction: str, names: Names) -> SeatLine:
    guest = _("%(name)s (guest)") % {"name": seat.guest_name} if seat.guest_name else _("Guest")
    faction = names["faction"].get(seat.faction_id or 0) or new_faction
    facts = [wording.figure(seat.score), faction, seat.team and _("team %s") % seat.team]
    name = names["player"].get(seat.player_id or 0) or new_player or guest
    return SeatLine(int(seat.place or 0), name, " · ".join(filter(None, facts)))


def status_of(league: League, logged: LoggedGame, names: Names) -> str:
    if not logged.game.is_draft:
        return _("Published")
    if logged.is_disputed:
        return _("Disputed: an organiser will decide")
    if new := list(filter(None, logged.unknown.players)):
        return _("Waiting for an organiser, because the league does not know %(names)s") % {
            "names": text.first_few(new, 3)
        }
    if others := sorted(names["player"][pk] for pk in logged.confirmers(league)):
        words = _("Waiting for %(names)s, or an organiser") if logged.report.is_due else _("Waiting for %(names)s")
        return words % {"names": text.first_few(others, 3)}
    return _("Waiting for an organiser")
