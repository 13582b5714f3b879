"""Games that signed-in players log. Each is a submitted game whose report knows who sent it.

Whether it waits, and for whom, is read from the game, its disputes and the history, so an undo needs nothing more.
"""

import datetime as dt
from collections.abc import Collection
from dataclasses import dataclass, replace

from django.db.models import Exists, OuterRef
from django.utils import timezone

from laurels.reports import submissions
from laurels.reports.models import Report, edits_by_organisers
from laurels.reports.submissions import UnknownNames
from leagues.errors import NotAllowed, Refused, Stale
from leagues.models import Action, Claim, Dispute, League, PlayerGames, Seat
from leagues.results.entries import GameEntry, game_entries
from leagues.services import games
from leagues.services.claims import actor_of
from leagues.services.editing import Edit, editing
from leagues.words import gettext as _

WEEK = dt.timedelta(days=7)
MOST_READ = 50


@dataclass
class LoggedGame:
    pk: int
    version: int
    game: GameEntry
    report: Report
    logger: int | None  # A player's id.
    unknown: UnknownNames
    is_disputed: bool = False
    is_taken_up: bool = False  # By an organiser, whose word then stands.

    def seats(self, player: int | None) -> bool:
        return player is not None and any(seat.player_id == player for seat in self.game.seats)

    def needs_an_organiser(self, league: League) -> bool:
        """Only they add players, or change what is long past."""
        is_old = league.day_of(self.game.played_at) < league.day_of(self.report.at) - WEEK
        by_players = league.player_games in (PlayerGames.TRUST, PlayerGames.CONFIRMATION)
        return not by_players or is_old or any(self.unknown.players) or self.is_disputed or self.is_taken_up

    def confirmers(self, league: League) -> set[int]:
        """Those on another side. Where everyone was on one side, anyone else who played."""
        if not self.game.is_draft or self.needs_an_organiser(league) or not self.seats(self.logger):
            return set()
        team = next(seat.team for seat in self.game.seats if seat.player_id == self.logger)
        others = [seat for seat in self.game.seats if seat.player_id != self.logger]
        opponents = [seat for seat in others if not team or seat.team != team]
        return {seat.player_id for seat in opponents or others if seat.player_id}

    def may_be_disputed_by(self, player: int) -> bool:
        is_open = self.game.is_draft or timezone.now() < self.report.at + WEEK
        return is_open and self.seats(player) and player != self.logger and not (self.is_disputed or self.is_taken_up)

    def may_be_withdrawn_by(self, player: int) -> bool:
        return self.game.is_draft and player == self.logger and not (self.is_disputed or self.is_taken_up)


def logged_among(league: League, ids: Collection[int]) -> list[LoggedGame]:
    """Newest first, in the same few queries however many there are."""
    latest = Report.objects.filter(game__in=ids, is_submission=True, claim__isnull=False).order_by("-pk")[:MOST_READ]
    if not (found := {report.game_id or 0: report for report in latest}):
        return []
    stored = league.games.filter(id__among=found, is_private=False)
    # Read before the games, so that a change in between makes an answer stale and never the other way round.
    versions = dict(stored.values_list("pk", "version"))
    entries = game_entries(stored)
    unknown = submissions.unknown_names(list(found.values()), entries)
    senders = league.claims.filter(id__among=[each.claim_id for each in latest])
    loggers: dict[int | None, int] = dict(senders.values_list("pk", "player"))
    disputed = set(league.disputes.filter(game__in=found).values_list("game", flat=True))
    edited = edits_by_organisers().filter(object_id__among=found).values_list("object_id", flat=True)
    taken_up = set(edited) | {pk for pk, game in entries.items() if game.entered_by_id}
    return [
        LoggedGame(
            pk, versions[pk], entries[pk], each, loggers.get(each.claim_id), unknown[pk], pk in disputed, pk in taken_up
        )
        for pk, each in found.items()
        if pk in versions and pk in entries
    ]


def latest_game_ids(claim: Claim, most: int) -> list[int]:
    """The last that were entered, drafts included."""
    return list(Seat.objects.filter(player=claim.player_id).order_by("-game_id").values_list("game", flat=True)[:most])


def waiting_games_of(claim: Claim) -> list[LoggedGame]:
    is_theirs = Exists(Seat.objects.filter(game=OuterRef("pk"), player=claim.player_id))
    is_logged = Exists(Report.objects.filter(game=OuterRef("pk"), claim__isnull=False))
    drafts = claim.league.games.filter(is_theirs, is_logged, is_draft=True).newest_first()
    return logged_among(claim.league, list(drafts.values_list("pk", flat=True)[:MOST_READ]))


def current_games_of(claim: Claim) -> list[LoggedGame]:
    """All that still wait, and then the last week's."""
    lately, since = logged_among(claim.league, latest_game_ids(claim, MOST_READ)), timezone.now() - WEEK
    return waiting_games_of(claim) + [each for each in lately if not each.game.is_draft and each.report.at > since]


def require_standing(edit: Edit, claim: Claim) -> None:
    if not edit.league.claims.standing().filter(pk=claim.pk, player=claim.player_id).exists():
        raise Stale(_("Your profile has just been changed by the league's staff. Nothing is saved: try again."))


def as_shown(edit: Edit, claim: Claim, pk: int, version: int | None) -> LoggedGame:
    require_standing(edit, claim)
    ids = list(edit.league.games.filter(pk=pk).values_list("pk", flat=True))
    logged = next((each for each in logged_among(edit.league, ids) if each.seats(claim.player_id)), None)
    if logged is None:
        raise Stale(_("That game is no longer there."))
    if logged.version != version:
        raise Stale(_("That game has changed since you saw it, so nothing was done. Here it is as it stands."))
    return logged


def confirm(claim: Claim, pk: int, version: int | None) -> None:
    with editing(claim.league, actor_of(claim.player)) as edit:
        logged = as_shown(edit, claim, pk, version)
        if claim.player_id not in logged.confirmers(edit.league):
            raise NotAllowed(_("That game is not waiting for your confirmation."))
        publish(edit, logged)


def was_entered_since(league: League, logged: LoggedGame) -> bool:
    """As by a file or a program. Another player who logs it is asked about this one instead."""
    later = [pk for pk in submissions.published_twins(league, logged.game, logged.pk) if pk > logged.pk]
    is_logged = Exists(Report.objects.filter(game=OuterRef("pk"), is_submission=True, claim__isnull=False))
    return bool(later) and league.games.public().filter(~is_logged, id__among=later).exists()


def publish(edit: Edit, logged: LoggedGame) -> int:
    if was_entered_since(edit.league, logged):
        message = _("The organisers have entered that game since, so it counts already.")
        raise Refused(f"{message} {_('If you played twice, dispute this one and say so.')}")
    edit.change.action = Action.CONFIRM
    game = replace(logged.game.copy(), is_draft=False)
    submissions.make_names(edit, game, logged.unknown)
    games.save_changes(edit, {logged.pk: game}, {logged.pk: logged.game})
    return logged.pk


def dispute(claim: Claim, pk: int, version: int | None, message: str) -> None:
    """A game that already counts stops counting until an organiser has decided."""
    with editing(claim.league, actor_of(claim.player), Action.DISPUTE) as edit:
        logged = as_shown(edit, claim, pk, version)
        if not logged.may_be_disputed_by(claim.player_id):
            raise NotAllowed(_("That game can no longer be disputed. You can report a mistake from its page."))
        games.save_changes(edit, {pk: replace(logged.game, is_draft=True)}, {pk: logged.game})
        edit.save(Dispute(league=edit.league, game=pk, player_id=claim.player_id, message=message))


def withdraw(claim: Claim, pk: int, version: int | None) -> None:
    with editing(claim.league, actor_of(claim.player), Action.DELETE) as edit:
        logged = as_shown(edit, claim, pk, version)
        if not logged.may_be_withdrawn_by(claim.player_id):
            raise NotAllowed(_("Only whoever logged a game can withdraw it, and only while it waits undisputed."))
        games.remove(edit, {pk: logged.game})
