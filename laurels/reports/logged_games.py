"""Games that signed-in players log. Each is a submitted game whose report knows who sent it.

Whether it waits, and for whom, is read from the game, its disputes and the history, so an undo needs nothing more.
"""

import datetime as dt
from collections.abc import Collection
from dataclasses import dataclass, replace

from django.db.models import Exists, OuterRef
from django.utils import timezone

from laurels.reports import submissions
from laurels.reports.models import Report
from laurels.reports.submissions import Repeated, Submission, UnknownNames
from leagues.errors import NotAllowed, Stale
from leagues.history.log import items_about
from leagues.models import Action, Claim, Dispute, Game, League, PlayerGames, Seat
from leagues.results.entries import GameEntry, game_entries
from leagues.services import games
from leagues.services.claims import actor_of
from leagues.services.editing import Edit, editing
from leagues.words import gettext as _
from ratings.moments import EPOCH

WEEK = dt.timedelta(days=7)
# Two players who log one game on either side of midnight are offered different days.
SAME_EVENING = dt.timedelta(hours=3)
# By then a settled game's report has no more use, and the queue need not read a row for every game ever played.
REPORTS_LAST = dt.timedelta(days=30)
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
        return self.game.is_draft and player == self.logger and not self.is_taken_up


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
    taken_up = changed_by_organisers(found) | {pk for pk, game in entries.items() if game.entered_by_id}
    return [
        LoggedGame(
            pk, versions[pk], entries[pk], each, loggers.get(each.claim_id), unknown[pk], pk in disputed, pk in taken_up
        )
        for pk, each in found.items()
        if pk in versions and pk in entries
    ]


def changed_by_organisers(ids: Collection[int]) -> set[int]:
    items = items_about("game", ids).filter(change__action__in=[Action.EDIT, Action.IMPORT], change__player=None)
    return set(items.filter(change__undone_by=None).values_list("object_id", flat=True))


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


def twins_of(league: League, game: GameEntry) -> list[int]:
    """The games that this one may be."""
    day_before = replace(game, played_at=league.start_of(league.day_of(game.played_at) - dt.timedelta(days=1)))
    just_sent = league.reports.filter(at__gt=timezone.now() - SAME_EVENING, is_submission=True)
    last_night = just_sent.filter(game__in=submissions.sent_already(league, day_before))
    return [*last_night.values_list("game", flat=True), *submissions.sent_already(league, game)]


def waiting_for(claim: Claim, league: League, ids: Collection[int]) -> list[LoggedGame]:
    """Oldest first."""
    return [each for each in reversed(logged_among(league, ids)) if claim.player_id in each.confirmers(league)]


def says_the_same(submission: Submission, logged: LoggedGame) -> bool:
    """In every detail, so that logging it confirms nothing that the player has not said."""
    return as_told(submission.game, submission.unknown) == as_told(logged.game, logged.unknown)


def as_told(game: GameEntry, unknown: UnknownNames) -> object:
    seats = sorted(zip(game.seats, unknown.factions, strict=True), key=lambda each: each[0].player_id or 0)
    bare = replace(game, played_at=EPOCH, has_time=False, seats=[], uid="", is_draft=False, places_from="")
    return bare, seats, unknown.board


def log_game(claim: Claim, submission: Submission, other_games: Collection[int] = ()) -> int:
    """Returns the game's id. Raises Repeated if it has twins besides those that the player knows to be other games."""
    with editing(claim.league, actor_of(claim.player), Action.ADD) as edit:
        league, game = edit.league, replace(submission.game, is_draft=True)
        require_standing(edit, claim)
        if league.player_games == PlayerGames.OFF:
            raise NotAllowed(_("Players do not log games in this league."))
        if sent := league.games.filter(uid=game.uid).first():  # A second tap.
            return sent.pk
        twins = [pk for pk in twins_of(league, game) if pk not in other_games]
        for twin in waiting_for(claim, league, twins):
            if says_the_same(submission, twin):
                return publish(edit, twin)
        if twins:
            raise Repeated(twins)
        forget_settled_reports(league)
        return add(edit, claim, game, submission)


def add(edit: Edit, claim: Claim, game: GameEntry, submission: Submission) -> int:
    league = edit.league
    report = Report(league=league, at=timezone.now(), is_submission=True, claim=claim, message=submission.message)
    logged = LoggedGame(0, 1, game, report, claim.player_id, submission.unknown)
    if not logged.seats(claim.player_id):
        raise NotAllowed(_("You can log only games that you played in."))
    games.time_if_today(league, game)
    if league.player_games == PlayerGames.TRUST and not logged.needs_an_organiser(league):
        submissions.make_names(edit, game, submission.unknown)
        game.is_draft = False
    elif league.claims.standing().filter(player__in=logged.confirmers(league)).exists():
        report.due_at = report.at + WEEK
    report.game_id, report.new_names = games.add_games(edit, [game])[0], submission.unknown._asdict()
    report.save()
    return report.game_id


def forget_settled_reports(league: League) -> None:
    old = league.reports.filter(claim__isnull=False, is_submission=True, at__lt=timezone.now() - REPORTS_LAST)
    old.filter(~Exists(Game.objects.filter(pk=OuterRef("game"), is_draft=True))).delete()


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


def publish(edit: Edit, logged: LoggedGame) -> int:
    edit.change.action = Action.CONFIRM
    game = replace(logged.game, is_draft=False, seats=[replace(seat) for seat in logged.game.seats])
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
            raise NotAllowed(_("Only whoever logged a game can withdraw it, and only while it waits."))
        games.remove(edit, {pk: logged.game})
