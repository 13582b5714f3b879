"""Games that visitors submit. Each is a draft that adds no name to the league until an organiser takes it up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from django.db.models import Min
from django.utils.translation import gettext as _

from laurels.models import Report, Verdict
from laurels.web.seats import lowest_wins_on
from leagues.errors import Refused, Stale
from leagues.history.log import items_about, read
from leagues.models import Action, Board, ChangeItem, Faction, League, Named, PlacesFrom, Player
from leagues.names import matching
from leagues.results.entries import GameEntry, game_entries
from leagues.results.repeats import same_games
from leagues.services import games
from leagues.services.editing import Actor, Edit, editing


class UnknownNames(NamedTuple):
    """What the league does not have yet, or has twice. The game's report keeps them, seat by seat as they were sent.

    A seat with no player is a guest's only if no name waits for it.
    """

    # One for each seat, blank where nothing is unknown.
    players: list[str]
    factions: list[str]
    board: str

    @classmethod
    def none_in(cls, game: GameEntry) -> "UnknownNames":
        return cls([""] * len(game.seats), [""] * len(game.seats), "")

    def listed(self) -> list[str]:
        return list(filter(None, dict.fromkeys([*self.players, self.board, *self.factions])))


class Repeated(Refused):
    """The game may be there already. Someone must say that it is another."""

    def __init__(self, twins: list[int]) -> None:
        self.twins = twins
        super().__init__(_("A game with the same day, players and places is there already."))


@dataclass
class Submission:
    game: GameEntry
    unknown: UnknownNames
    message: str
    sender: str


def look_up(league: League, game: GameEntry, typed: UnknownNames, players: Mapping[str, int]) -> UnknownNames:
    """Fills in the names that are beyond doubt. New ones, shared ones and a player's second name are left over."""
    factions = known(league, Faction, typed.factions)
    game.board_id = known(league, Board, [typed.board]).get(typed.board)
    seated = set()
    for seat, player, faction in zip(game.seats, typed.players, typed.factions, strict=True):
        seat.faction_id = factions.get(faction)
        if (pk := players.get(player)) and pk not in seated:
            seat.player_id = pk
            seated.add(pk)
        elif player:
            seat.guest_name = player  # What the draft is listed under meanwhile.
    if game.places_from != PlacesFrom.GIVEN:
        game.place_by_scores(lowest_wins_on(game.board_id))
    return UnknownNames(
        ["" if seat.player_id else name for seat, name in zip(game.seats, typed.players, strict=True)],
        ["" if name in factions else name for name in typed.factions],
        "" if game.board_id else typed.board,
    )


def known(league: League, model: type[Named], typed: Sequence[str]) -> dict[str, int]:
    return {name: ids[0] for name, ids in matching.find(league, model, set(typed) - {""}).items() if len(ids) == 1}


def sent_already(league: League, game: GameEntry) -> list[int]:
    """Its twins that a visitor may hear of: public or waiting ones. None must tell who an anonymised player was."""
    twins = league.games.filter(id__among=same_games(league, game)).exclude(uid=game.uid)
    found = twins.filter(pk__in=league.reports.waiting().filter(is_submission=True).values("game"))
    players = [seat.player_id for seat in game.seats if seat.player_id]
    if not league.players.filter(pk__in=players, is_anonymised=True).exists():
        found |= twins.public()
    return list(found.order_by("pk").values_list("pk", flat=True))


def submit(league: League, submission: Submission) -> None:
    """Whether a name is known makes no difference that the visitor can see, so nobody can fish for hidden ones."""
    game = replace(submission.game, is_draft=True)
    with editing(league, Actor(_("a visitor")), Action.ADD) as edit:
        if edit.league.games.filter(uid=game.uid).exists():  # A second tap.
            return
        games.time_if_today(edit.league, game)
        Report.objects.create(
            league=league,
            is_submission=True,
            game_id=games.add_games(edit, [game])[0],
            message=submission.message,
            sender=submission.sender,
            new_names=submission.unknown._asdict(),
        )


def waiting_report(league: League, game_id: int) -> Report | None:
    return league.reports.waiting().filter(is_submission=True, game=game_id).first()


def take_up(edit: Edit, report: Report) -> GameEntry:
    """A submitted game is nobody's until an organiser takes it up. Then it is theirs to correct, or to undo."""
    draft = edit.league.games.filter(pk=report.game_id or 0, is_draft=True)
    if not draft.update(entered_by=edit.actor.user_id):
        raise Stale(_("Someone has already dealt with that game."))
    return next(iter(game_entries(draft).values()))


def accept(edit: Edit, report: Report, is_another: bool = False) -> GameEntry:
    pk, game = report.game_id or 0, replace(take_up(edit, report), is_draft=False)
    report.refresh_from_db()
    make_names(edit, game, unknown_names([report], {pk: game})[pk])
    if not is_another and (twins := published_twins(edit.league, game, pk)):
        raise Repeated(twins)
    save_game(edit, pk, game)
    return game


def published_twins(league: League, game: GameEntry, pk: int) -> list[int]:
    """Of two copies that wait, the first can be accepted unasked."""
    twins = league.games.filter(id__among=same_games(league, game, but=pk, any_time=True), is_draft=False)
    return list(twins.order_by("-pk").values_list("pk", flat=True))


def save_game(edit: Edit, pk: int, game: GameEntry) -> None:
    """Saves any game just as it is given. Publishing a submitted one accepts it."""
    if report := waiting_report(edit.league, pk):
        if game.is_draft:
            stop_waiting_for(report, game)
        else:
            decide(report, edit.actor, Verdict.ACCEPTED)
    games.change_game(edit, pk, game)


def dismiss(edit: Edit, report: Report) -> None:
    take_up(edit, report)
    games.delete_games(edit, [report.game_id or 0])
    decide(report, edit.actor, Verdict.DISMISSED)


def decide(report: Report, actor: Actor, verdict: Verdict) -> None:
    Report.objects.filter(pk=report.pk).update(verdict=verdict, decided_by=actor.name[:200])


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
