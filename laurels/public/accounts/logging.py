"""Log a game: the form that needs no account, for someone whom the league knows."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from laurels.accounts.players import players_called
from laurels.public.accounts.cards import cards_of, in_a_line
from laurels.public.accounts.own_page import SAVES, player_page
from laurels.public.accounts.signing_in import show_own
from laurels.public.namesakes import about_players
from laurels.public.reports.submitting import COLUMNS, SubmissionForm
from laurels.public.results import game_lines, latest_games
from laurels.reports import logged_games, new_games
from laurels.reports.submissions import Repeated, UnknownNames
from laurels.web.forms import ANOTHER, SAME, Option, Question, mark_saved, refusals_on
from leagues import limits
from leagues.models import Claim, Player, PlayerGames
from leagues.names.search import Match
from leagues.words import gettext as _
from ratings.engine.reading import Ratings

GAMES_LOOKED_AT, PLAYERS_OFFERED, BOARDS_OFFERED = 20, 8, 4
WRONG = "wrong"
WITH_ADDRESS = re.compile(r"(.+) \(([-\w]+)\)")


class LogForm(SubmissionForm):
    def __init__(self, claim: Claim, data: QueryDict | None) -> None:
        super().__init__(claim.league, with_tap(data) if data else None)
        self.claim = claim
        self.other_games: list[int] = []
        self.earlier: new_games.Earlier | None = None  # The game that the player was asked about.
        self.answer = ANOTHER

    def known_players(self, names: Sequence[str]) -> dict[str, int]:
        """Namesakes are told apart by their addresses: “Sam (sam-2)”."""
        parts = {name: found.groups() for name in names if (found := WITH_ADDRESS.fullmatch(name))}
        called = players_called(self.league, {*names, *(bare for bare, _slug in parts.values())} - {""})
        for name, (bare, slug) in parts.items():
            called[name] = called[name] or [player for player in called[bare] if player.slug == slug]
        for index, name in zip(self.values, names, strict=True):
            if len(called.get(name, ())) > 1:
                self.ask_which(f"player-{index}", name, called[name])
        return {name: players[0].pk for name, players in called.items() if len(players) == 1}

    def ask_which(self, box: str, name: str, players: list[Player]) -> None:
        about = about_players(Ratings(self.league), [Match(each.pk, each.name, each.slug) for each in players])
        options = [Option(f"{name} ({each.slug})", each.name, about[each.pk]) for each in players]
        self.remarks.questions[box] = Question(f"{box}={name}", _("Which “%(name)s”?") % {"name": name}, options)

    def ask_about_twins(self) -> None:
        if all(seat.player_id != self.claim.player_id for seat in self.game.seats):
            message = _("You can log only games that you played in. Add yourself, %(name)s.")
            self.add_error(None, message % {"name": self.claim.player.name})
            return
        found = new_games.earlier_games(self.claim, self.league, self.game, self.submission.unknown.board)
        if found and not any(each.is_confirmed_by(self.submission) for each in found):
            self.earlier, self.other_games = found[0], [each.pk for each in found]
            self.answer = self.ask_if_same(found[0])

    def ask_if_same(self, earlier: new_games.Earlier) -> str:
        logged = earlier.logged
        same = (
            _("It is the same game: confirm that one")
            if earlier.confirmable
            else _("It is the same game: keep that one")
        )
        options = [Option(SAME, same), Option(ANOTHER, _("We played again: log this too"))]
        if not logged or logged.logger != self.claim.player_id or logged.is_disputed:
            options.insert(1, Option(WRONG, _("It is the same game, but that one is wrong: tell the organisers")))
        # Only a logged game's players may see its location.
        game = earlier.game if logged else replace(earlier.game, location="")
        line = in_a_line(self.league, game, logged.unknown if logged else UnknownNames.none_in(game))
        message = _("A game with these players is there already: %(game)s") % {"game": line}
        return self.remarks.ask("repeat", (self.other_games, logged and logged.version), message, options)


def with_tap(data: QueryDict) -> QueryDict:
    """Without JavaScript, tapping an offered name sends the form, which comes back with the name filled in."""
    data = data.copy()
    if board := data.get("tap_board"):
        data["board"], data["tapped"] = board, ""
    if player := data.get("tap_player"):
        row = next((index for index in range(limits.SEATS) if not data.get(f"player-{index}")), limits.SEATS)
        data[f"player-{row}"], data["tapped"] = player, ""
        data.setdefault(f"place-{row}", str(row + 1))
    return data


@player_page
def log(request: HttpRequest, claim: Claim) -> HttpResponse:
    if claim.league.player_games == PlayerGames.OFF:
        raise Http404
    form = LogForm(claim, request.POST or None)
    if form.is_valid():
        SAVES.take(str(claim.account_id))
        with refusals_on(form):
            try:
                messages.success(request, save(claim, form))
                return mark_saved(redirect("own_page", claim.league.slug), form)
            except Repeated:  # The other side logged it this very moment, which the form will now ask about.
                form = LogForm(claim, request.POST)
    waiting = [card for card in cards_of(claim, logged_games.waiting_games_of(claim)) if card.may_confirm]
    players, boards = recent_names(claim)
    return show_own(
        request, "log", form=form, columns=COLUMNS, most=limits.SEATS, waiting=waiting, players=players, boards=boards
    )


def save(claim: Claim, form: LogForm) -> str:
    earlier = form.earlier
    if earlier and form.answer == WRONG:
        theirs = _("Logged it as: %(game)s") % {"game": in_a_line(claim.league, form.game, form.submission.unknown)}
        if new_games.contest(claim, earlier, theirs):
            return _("The organisers have both versions. The game does not count until one of them decides.")
        return _("The organisers have your version of the game.")
    if earlier and form.answer == SAME:
        if not earlier.confirmable:
            return _("The game was there already, so nothing was added.")
        logged_games.confirm(claim, earlier.pk, earlier.confirmable.version)
        return _("The game is confirmed.")
    pk = new_games.log_game(claim, form.submission, form.other_games)
    if claim.league.games.filter(pk=pk, uid=form.game.uid).exists():
        return _("Your game is logged.")
    return _("The other side had logged this game, so yours confirms it. If you played twice, log it again.")


def recent_names(claim: Claim) -> tuple[list[str], list[str]]:
    """The player and those they last met, then the league's latest, so that a newcomer is offered some too."""
    league = claim.league
    own = league.games.filter(id__among=logged_games.latest_game_ids(claim, GAMES_LOOKED_AT))
    games = game_lines(league, own.newest_first())
    games += latest_games(league, league.games.all(), GAMES_LOOKED_AT)
    joined = league.claims.standing().order_by("-pk").values_list("player", flat=True)[:PLAYERS_OFFERED]
    ids = [claim.player_id, *(seat.player_id for game in games for seat in game.seats if seat.player_id), *joined]
    boards = list(dict.fromkeys(game.board for game in games if game.board))
    return labels_of(claim, list(dict.fromkeys(ids))[: 1 + PLAYERS_OFFERED]), boards[:BOARDS_OFFERED]


def labels_of(claim: Claim, ids: Collection[int]) -> list[str]:
    """What to type for each, in the order given."""
    found = {each.pk: each for each in claim.league.players.filter(id__among=ids, is_anonymised=False)}
    called = players_called(claim.league, {player.name for player in found.values()})
    players = (found[pk] for pk in ids if pk in found)
    return [each.name if len(called[each.name]) == 1 else f"{each.name} ({each.slug})" for each in players]
