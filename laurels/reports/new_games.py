"""Logging a game, which may be there already: from another of its players, who may also remember it otherwise."""

import datetime as dt
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from laurels.reports import logged_games, submissions
from laurels.reports.logged_games import MOST_READ, WEEK, LoggedGame
from laurels.reports.models import Report
from laurels.reports.submissions import Repeated, Submission, UnknownNames
from leagues import limits
from leagues.errors import NotAllowed
from leagues.history.log import items_about
from leagues.models import Action, Claim, Dispute, Game, League, PlayerGames
from leagues.results.entries import GameEntry, game_entries
from leagues.services import games
from leagues.services.claims import actor_of
from leagues.services.editing import Edit, editing
from leagues.text import name_key
from leagues.words import gettext as _
from ratings.moments import EPOCH

# Two players who log one game on either side of midnight are offered different days.
SAME_EVENING = dt.timedelta(hours=3)
OVERNIGHT = dt.timedelta(hours=18)
# By then a settled game's report has no more use, and the queue need not read a row for every game ever played.
REPORTS_LAST = dt.timedelta(days=30)


class Earlier(NamedTuple):
    """A game that the one being logged may be."""

    pk: int
    game: GameEntry
    logged: LoggedGame | None
    is_twin: bool  # Nothing that both of them give differs.
    confirmable: LoggedGame | None  # If it waits for this player.

    def is_confirmed_by(self, submission: Submission) -> bool:
        """Only if they agree in every detail, so that logging a game confirms nothing that the player has not said."""
        if not (self.is_twin and self.confirmable):
            return False
        return as_told(submission.game, submission.unknown) == as_told(self.game, self.confirmable.unknown)


def as_told(game: GameEntry, unknown: UnknownNames) -> object:
    seats = sorted(
        zip(game.seats, map(name_key, unknown.factions), strict=True), key=lambda each: each[0].player_id or 0
    )
    bare = replace(game, played_at=EPOCH, has_time=False, seats=[], uid="", is_draft=False, places_from="")
    return bare, seats, name_key(unknown.board)


def earlier_games(claim: Claim, league: League, game: GameEntry, new_board: str) -> list[Earlier]:
    """Likeliest first. Of those that wait, that is the oldest, and of the others the newest.

    A board that the league lacks may be misspelt, so it rules no game out.
    """
    twins = set(twins_of(league, game))
    if not (ids := twins | rivals_of(claim, league, game)):
        return []
    logged = {each.pk: each for each in logged_games.logged_among(league, ids)}
    waiting = {pk: each for pk, each in logged.items() if claim.player_id in each.confirmers(league)}
    entries = game_entries(league.games.filter(id__among=ids - logged.keys()))
    entries |= {pk: each.game for pk, each in logged.items()}
    alike = {pk for pk, each in logged.items() if new_board and name_key(each.unknown.board) == name_key(new_board)}
    order = sorted(
        entries, key=lambda pk: (pk not in alike, pk not in waiting, pk not in twins, pk if pk in waiting else -pk)
    )
    return [Earlier(pk, entries[pk], logged.get(pk), pk in twins, waiting.get(pk)) for pk in order]


def twins_of(league: League, game: GameEntry) -> list[int]:
    day_before = replace(game, played_at=league.start_of(league.day_of(game.played_at) - dt.timedelta(days=1)))
    just_sent = league.reports.filter(at__gt=timezone.now() - SAME_EVENING, is_submission=True)
    last_night = just_sent.filter(game__in=submissions.sent_already(league, day_before))
    return [*last_night.values_list("game", flat=True), *submissions.sent_already(league, game)]


def rivals_of(claim: Claim, league: League, game: GameEntry) -> set[int]:
    """Games of these players at about that time, whatever the result, but for those that this one has vouched for."""
    now, day = timezone.now(), league.day_of(game.played_at)
    sent = Report.objects.filter(game=OuterRef("pk"), is_submission=True)
    theirs = league.games.filter(id__among=logged_games.latest_game_ids(claim, MOST_READ), is_private=False)
    is_disputed = Q(Exists(Dispute.objects.filter(game=OuterRef("pk"))), is_draft=True)
    is_own = Exists(sent.filter(claim__player=claim.player_id))
    theirs = theirs.filter(Q(is_draft=False) | Exists(sent), ~is_own | is_disputed)
    is_fresh = Q(Exists(sent.filter(at__gt=now - WEEK)), is_draft=True) | Exists(sent.filter(at__gt=now - OVERNIGHT))
    near = game_entries(theirs.between(league, day, day) | theirs.filter(is_fresh))
    if not (ids := {pk for pk, each in near.items() if could_be_one(game, each)}):
        return ids
    own = items_about("game", ids).filter(change__player=claim.player_id, change__undone_by=None)
    return ids - set(own.filter(change__action=Action.CONFIRM).values_list("object_id", flat=True))


def could_be_one(one: GameEntry, other: GameEntry) -> bool:
    """Either may have left out a player, or the board."""
    fewer, more = sorted(({seat.player_id for seat in each.seats} - {None} for each in (one, other)), key=len)
    return len(fewer) > 1 and fewer <= more and len({one.board_id, other.board_id} - {None}) < 2


def log_game(claim: Claim, submission: Submission, other_games: Collection[int] = ()) -> int:
    """Returns the game's id. Raises Repeated if it may be any game but those that the player knows to be others."""
    with editing(claim.league, actor_of(claim.player), Action.ADD) as edit:
        league, game = edit.league, replace(submission.game, is_draft=True)
        logged_games.require_standing(edit, claim)
        if league.player_games == PlayerGames.OFF:
            raise NotAllowed(_("Players do not log games in this league."))
        if sent := league.games.filter(uid=game.uid).first():  # A second tap.
            return sent.pk
        found = earlier_games(claim, league, game, submission.unknown.board)
        earlier = [each for each in found if each.pk not in other_games]
        for each in earlier:
            if each.confirmable and each.is_confirmed_by(submission):
                return logged_games.publish(edit, each.confirmable)
        if earlier:
            raise Repeated([each.pk for each in earlier])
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


def contest(claim: Claim, earlier: Earlier, message: str) -> bool:
    """Returns whether that is a dispute. Where it is too late for one, it is a reported mistake."""
    message = message[: limits.NOTE_LENGTH]
    if earlier.logged and earlier.logged.may_be_disputed_by(claim.player_id):
        logged_games.dispute(claim, earlier.pk, earlier.logged.version, message)
        return True
    said = {"game_id": earlier.pk, "message": message, "sender": claim.player.name}
    if not claim.league.reports.waiting().filter(**said).exists():
        claim.league.reports.create(**said)
    return False
