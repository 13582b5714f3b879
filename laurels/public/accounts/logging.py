"""Log a game: the form that needs no account, for someone whom the league knows."""

import re
from collections.abc import Collection, Sequence

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from laurels.accounts.players import players_called
from laurels.public.accounts.cards import cards_of
from laurels.public.accounts.own_page import SAVES, player_page
from laurels.public.accounts.signing_in import show_own
from laurels.public.namesakes import about_players
from laurels.public.reports.submitting import COLUMNS, SubmissionForm
from laurels.public.results import game_lines, latest_games
from laurels.reports import logged_games
from laurels.reports.submissions import Repeated
from laurels.web.forms import ANOTHER, SAME, Option, Question, mark_saved, refusals_on
from leagues import limits
from leagues.models import Claim, Player, PlayerGames
from leagues.names.search import Match
from leagues.words import gettext as _
from ratings.engine.reading import Ratings

GAMES_LOOKED_AT, PLAYERS_OFFERED, BOARDS_OFFERED = 20, 8, 4
WITH_ADDRESS = re.compile(r"(.+) \(([-\w]+)\)")


class LogForm(SubmissionForm):
    def __init__(self, claim: Claim, data: QueryDict | None) -> None:
        super().__init__(claim.league, with_tap(data) if data else None)
        self.claim = claim
        self.other_games: list[int] = []
        self.confirms: logged_games.LoggedGame | None = None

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
        twins = logged_games.twins_of(self.league, self.game)
        waiting = logged_games.waiting_for(self.claim, self.league, twins)
        self.is_repeat = False
        if twins and not any(logged_games.says_the_same(self.submission, each) for each in waiting):
            self.confirms = waiting[0] if waiting else None
            self.is_repeat, self.other_games = self.ask_if_same(twins) == SAME, twins

    def ask_if_same(self, twins: list[int]) -> str:
        same = Option(SAME, _("It is the same game: keep that one"))
        if self.confirms:
            (card,) = cards_of(self.claim, [self.confirms])
            same = Option(SAME, _("It is the same game: confirm that one"), card.in_a_line())
        about = twins, self.confirms and (self.confirms.pk, self.confirms.version)
        message = _("A game with these players and these places is there already.")
        return self.remarks.ask("repeat", about, message, [same, Option(ANOTHER, _("We played again: log this too"))])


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
    if form.is_repeat and form.confirms:
        logged_games.confirm(claim, form.confirms.pk, form.confirms.version)
        return _("The game is confirmed.")
    if form.is_repeat:
        return _("The game was there already, so nothing was added.")
    pk = logged_games.log_game(claim, form.submission, form.other_games)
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
