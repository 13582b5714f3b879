from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from leagues import limits
from leagues.models import Action, ChangeItem, Claim, Dispute, Event, Game, League, Player, PlayerGames, Seat


class Verdict(models.TextChoices):
    ACCEPTED = "accepted", _("Accepted")
    DISMISSED = "dismissed", _("Dismissed")


def edits_by_organisers() -> models.QuerySet[ChangeItem]:
    """Of games. After one, the game's players have no more say."""
    items = ChangeItem.objects.filter(kind="game", change__action__in=[Action.EDIT, Action.IMPORT])
    return items.filter(change__player=None, change__undone_by=None)


class ReportQuerySet(models.QuerySet["Report"]):
    def waiting(self) -> "ReportQuerySet":
        """A submitted game waits for as long as it is a draft, so undoing either verdict puts it back in the queue."""
        drafts = Game.objects.filter(pk=models.OuterRef("game"), is_draft=True)
        anonymised = Claim.objects.filter(pk=models.OuterRef("claim"), player__is_anonymised=True)
        unanswered = Q(~models.Exists(anonymised), is_submission=False, verdict="")
        return self.filter(unanswered | Q(models.Exists(drafts), is_submission=True))

    def for_organisers(self, league: League) -> "ReportQuerySet":
        """Those that wait, but for the games that their players may still settle among themselves."""
        if league.player_games != PlayerGames.CONFIRMATION:
            return self.waiting()
        game = models.OuterRef("game")
        is_due = Q(due_at=None) | Q(due_at__lte=timezone.now())
        is_disputed = models.Exists(Dispute.objects.filter(game=game))
        is_taken_up = models.Exists(edits_by_organisers().filter(object_id=game))
        seats = Seat.objects.filter(game=game, player__claims__in=Claim.objects.standing().filter(league=league))
        has_others = models.Exists(seats.filter(~Q(player=models.OuterRef("claim__player"))))
        return self.waiting().filter(is_due | is_disputed | is_taken_up | ~has_others)


class Report(models.Model):
    """What a visitor sent to the organisers: a mistake that they saw, or a game that they played.

    With a claim it is from a signed-in player: a game that they logged, or else their request to be anonymised.
    """

    league = models.ForeignKey(League, models.CASCADE, related_name="reports")
    at = models.DateTimeField(default=timezone.now)
    is_submission = models.BooleanField(default=False)
    # The database does not check these keys: what they point to may be deleted, and come back with an undo.
    game = models.ForeignKey(Game, models.DO_NOTHING, null=True, related_name="+", db_constraint=False)
    claim = models.ForeignKey(
        Claim, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )
    event = models.ForeignKey(
        Event, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )
    player = models.ForeignKey(
        Player, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )
    message = models.TextField(max_length=limits.NOTE_LENGTH, blank=True)
    sender = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    # What a submitted game names that the league does not have. None of it is made until the game is accepted.
    new_names = models.JSONField(default=dict)
    # Until then, a logged game is left to the other side to confirm.
    due_at = models.DateTimeField(null=True, blank=True)
    # An event that is proposed for the calendar, as its form was filled in. It is made only when accepted.
    proposal = models.JSONField(default=dict)
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)
    decided_by = models.CharField(max_length=200, blank=True)

    objects = ReportQuerySet.as_manager()

    @property
    def is_due(self) -> bool:
        return self.due_at is None or self.due_at <= timezone.now()
