import base64
import secrets

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from leagues.models import League
from leagues.models.league import new_token


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


class Webhook(models.Model):
    """Where a league's announcements go. Its address and its secret are never logged, exported or put in an error."""

    class Service(models.TextChoices):
        DISCORD = "discord", "Discord"
        SLACK = "slack", "Slack"
        JSON = "json", _("A program (signed JSON)")

    class Off(models.TextChoices):
        BY_STAFF = "staff", _("Staff switched it off.")
        RESTORED = "restored", _("The site was restored from a backup, and another copy may still be announcing.")
        GONE = "gone", _("The service says that the address no longer works.")

    league = models.ForeignKey(League, models.CASCADE, related_name="webhooks")
    name = models.CharField(_("name"), max_length=100, blank=True)
    service = models.CharField(_("service"), max_length=10, choices=Service)
    address = models.CharField(_("webhook address"), max_length=1000)
    secret = models.CharField(max_length=64, default=new_secret, editable=False)
    announces_games = models.BooleanField(_("results, with their rating changes"), default=True)
    announces_leaders = models.BooleanField(_("a new leader"), default=True)
    announces_events = models.BooleanField(_("an event’s podium"), default=True)
    announces_seasons = models.BooleanField(_("a closed season"), default=True)
    why_off = models.CharField(max_length=10, choices=Off, blank=True, editable=False)

    # The id of the last change in the history that has been read. It moves together with the deliveries that follow.
    read_to = models.PositiveIntegerField(default=0, editable=False)
    # Changes up to here were made while it was off. They are not news, but what they hid is still taken back.
    quiet_to = models.PositiveIntegerField(default=0, editable=False)
    # The main table, and the ids of those who led it, when it was last looked at.
    table = models.CharField(max_length=50, blank=True, editable=False)
    leaders = models.JSONField(default=list, editable=False)
    retry_at = models.DateTimeField(null=True, editable=False)

    def __str__(self) -> str:
        return self.name or self.get_service_display()

    @property
    def is_chat(self) -> bool:
        return self.service != self.Service.JSON


class Topic(models.TextChoices):
    GAME = "game", _("Game")
    EVENT = "event", _("Podium")
    SEASON = "season", _("Closed season")
    LEADER = "leader", _("New leader")
    RESULTS = "results", _("Several results")
    PLAYER = "player", _("Anonymised player")
    TEST = "test", _("Test")


class Verb(models.TextChoices):
    NEW = "new", _("New")
    CORRECTED = "corrected", _("Correction")
    WITHDRAWN = "withdrawn", _("Taking back")


class Delivery(models.Model):
    """One call to a webhook. It holds no names: its words are written as it is sent, from what is public by then."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        SENT = "sent", _("Sent")
        FAILED = "failed", _("Failed")

    id = models.BigAutoField(primary_key=True)
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries", db_index=False)
    uid = models.CharField(max_length=32, default=new_token)  # The same at every try, so a program can spot a repeat.
    topic = models.CharField(max_length=10, choices=Topic)
    # The record's id. For a new leader or several results, that of the change.
    subject = models.PositiveIntegerField(default=0)
    verb = models.CharField(max_length=10, choices=Verb, default=Verb.NEW)
    facts = models.JSONField(default=dict)  # Counts and ids that could not be worked out later.

    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    queued_at = models.DateTimeField(default=timezone.now)
    tried_at = models.DateTimeField(null=True)
    failures = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)

    # While its message stands in a channel: a keyed hash of the words, the ids of those named, and Discord's id for it.
    digest = models.CharField(max_length=65, blank=True)
    players = models.JSONField(default=list)
    message_id = models.CharField(max_length=32, blank=True)

    class Meta:
        indexes = [
            models.Index(name="delivery_in_order", fields=["webhook", "id"]),
            models.Index(name="delivery_by_subject", fields=["webhook", "topic", "subject"]),
            models.Index(name="delivery_waiting", fields=["webhook", "id"], condition=Q(state="waiting")),
            models.Index(name="delivery_failed", fields=["webhook", "id"], condition=Q(state="failed")),
        ]


def silence_restored_site() -> None:
    """The site that was backed up may have sent what was waiting, and may still be running."""
    Webhook.objects.filter(why_off="").update(why_off=Webhook.Off.RESTORED)
    error = str(_("It was waiting when the backup was taken, and may have been sent since."))
    Delivery.objects.filter(state=Delivery.State.WAITING).update(state=Delivery.State.FAILED, error=error)
