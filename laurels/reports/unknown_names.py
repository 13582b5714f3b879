"""The names in a submitted game that the league does not have yet, or has twice.

Its report keeps them, seat by seat as they were sent. A seat with no player is a guest's only if no name waits for it.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db.models import Min

from laurels.models import Report
from leagues.history.log import items_about, read
from leagues.models import Board, ChangeItem, Faction, Player
from leagues.names import matching
from leagues.results.entries import GameEntry
from leagues.services.editing import Edit


class UnknownNames(NamedTuple):
    # One for each seat, blank where nothing is unknown.
    players: list[str]
    factions: list[str]
    board: str

    def listed(self) -> list[str]:
        return list(filter(None, dict.fromkeys([*self.players, self.board, *self.factions])))


def unknown_names(reports: Sequence[Report], drafts: Mapping[int, GameEntry]) -> dict[int, UnknownNames]:
    """By game id, what each draft still lacks."""
    sent, reported = as_submitted(list(drafts)), {report.game_id: report for report in reports}
    return {pk: still_unknown(game, sent[pk], as_reported(reported[pk], sent[pk])) for pk, game in drafts.items()}


def as_submitted(ids: Sequence[int]) -> dict[int, GameEntry]:
    firsts = items_about("game", ids).values("object_id").annotate(first=Min("id")).values("first")
    items = ChangeItem.objects.filter(pk__in=firsts).values_list("object_id", "after")
    return {pk: read("game", logged) for pk, logged in items}


def as_reported(report: Report, sent: GameEntry) -> UnknownNames:
    unknown = UnknownNames(**report.new_names)
    if len(unknown.players) == len(sent.seats):
        return unknown
    # A report from the first release lists its players without saying which seats are theirs.
    players = [seat.guest_name if seat.guest_name in unknown.players else "" for seat in sent.seats]
    return unknown._replace(players=players)


def still_unknown(game: GameEntry, sent: GameEntry, unknown: UnknownNames) -> UnknownNames:
    """Whatever has been filled in meanwhile stays."""
    seats = list(zip(game.seats, rows_as_sent(game, sent), strict=True))
    return UnknownNames(
        [seat.guest_name if row is not None and unknown.players[row] else "" for seat, row in seats],
        [unknown.factions[row] if row is not None and not seat.faction_id else "" for seat, row in seats],
        "" if game.board_id else unknown.board,
    )


def rows_as_sent(game: GameEntry, sent: GameEntry) -> list[int | None]:
    """Which submitted seat each one is: by who sits in it, or else by its row, where only a name was corrected."""
    now, then = ([(seat.player_id, seat.guest_name) for seat in each.seats] for each in (game, sent))
    in_place = len(now) == len(then)
    return [
        row
        if in_place and (then[row] == who or (who not in then and then[row] not in now))
        else then.index(who)
        if who in then
        else None
        for row, who in enumerate(now)
    ]


def stop_waiting_for(report: Report, game: GameEntry) -> None:
    """An organiser's form showed every name, so what this game still lacks was left out on purpose.

    The other names stay in the report, for an undo to bring back.
    """
    (sent,) = as_submitted([report.game_id or 0]).values()
    unknown = as_reported(report, sent)
    for seat, row in zip(game.seats, rows_as_sent(game, sent), strict=True):
        if row is not None and not seat.player_id:
            unknown.players[row] = ""
        if row is not None and not seat.faction_id:
            unknown.factions[row] = ""
    report.new_names = unknown._replace(board=unknown.board if game.board_id else "")._asdict()
    report.save(update_fields=["new_names"])


def make_names(edit: Edit, game: GameEntry, unknown: UnknownNames) -> None:
    players = matching.find_or_add(edit, Player, list(filter(None, unknown.players)))
    factions = matching.find_or_add(edit, Faction, list(filter(None, unknown.factions)))
    for seat, player, faction in zip(game.seats, unknown.players, unknown.factions, strict=True):
        if player:
            seat.player_id, seat.guest_name = players[player], ""
        if faction:
            seat.faction_id = factions[faction]
    if unknown.board:
        game.board_id = matching.find_or_add(edit, Board, [unknown.board])[unknown.board]
