import datetime as dt
from typing import Literal

from django.db import models
from django.db.models import Q
from django.db.models.expressions import RawSQL
from django.utils.translation import gettext_lazy as _

from leagues import limits
from leagues.models.events import Event
from leagues.models.league import League
from leagues.models.result import Result


class Status(models.TextChoices):
    FINISHED = "finished", _("Finished")
    ELIMINATED = "eliminated", _("Eliminated")
    SURRENDERED = "surrendered", _("Surrendered")
    LEFT = "left", _("Left")


class Bye(models.TextChoices):
    """A round that one side is given unplayed. It is kept only to place its event, and is in no list of games."""

    PLAYED = "", _("Played")
    BYE = "bye", _("Bye")
    WALKOVER = "walkover", _("Walkover")


class PlacesFrom(models.TextChoices):
    """Places that came from scores are put right when their board's direction changes."""

    GIVEN = "", _("As given")
    SCORES = "scores", _("From scores")
    WINNERS_THEN_SCORES = "winners", _("Winners first, then from scores")


class Cooperative(models.TextChoices):
    """How a co-operative or solo game ended for everyone in it. Its seats have no places."""

    WON = "won", _("Won")
    LOST = "lost", _("Lost")


class GameQuerySet(models.QuerySet["Game"]):
    def public(self) -> "GameQuerySet":
        return self.not_hidden().filter(bye="")

    def not_hidden(self) -> "GameQuerySet":
        """Byes too. They have no board, so this also gives a board's public games, and from its index alone."""
        return self.filter(is_draft=False, is_private=False)

    def counted(self) -> "GameQuerySet":
        return self.filter(counts=True)

    def uncounted(self) -> "GameQuerySet":
        """Of those that are not hidden."""
        return self.not_hidden().filter(counts=False)

    def cooperative(self) -> "GameQuerySet":
        """Word for word as their indexes put it. With a parameter, a plan that PostgreSQL keeps could not use them."""
        return self.filter(cooperative__gt=RawSQL("''", []))

    def in_order(self) -> "GameQuerySet":
        """Ids rise with the order of entry."""
        return self.order_by("played_at", "round", "id")

    def newest_first(self) -> "GameQuerySet":
        return self.in_order().reverse()

    def beyond(self, way: Literal["gt", "lt"], time: dt.datetime, round: int, pk: int) -> "GameQuerySet":
        """Those later ("gt") or earlier ("lt") than a point in the order of games."""
        by_round = Q(**{f"round__{way}": round}) | Q(round=round, **{f"id__{way}": pk})
        return self.filter(Q(**{f"played_at__{way}": time}) | by_round, **{f"played_at__{way}e": time})

    def between(self, league: League, since: dt.date | None = None, until: dt.date | None = None) -> "GameQuerySet":
        """Both days are included, in the league's time zone."""
        games = self.filter(played_at__gte=league.start_of(since)) if since else self
        return games.filter(played_at__lt=league.start_of(until + dt.timedelta(days=1))) if until else games


class Game(Result):
    played_at = models.DateTimeField(_("played"))
    # Without a time, played_at is the start of the day in the league's time zone.
    has_time = models.BooleanField(default=False)
    round = models.PositiveSmallIntegerField(_("round"), default=0)
    board = models.ForeignKey("Board", models.RESTRICT, null=True, blank=True, related_name="games", db_index=False)
    event = models.ForeignKey(Event, models.RESTRICT, null=True, blank=True, related_name="games", db_index=False)
    reference = models.CharField(_("reference"), max_length=limits.NAME_LENGTH, blank=True)
    is_private = models.BooleanField(_("private"), default=False)
    turns = models.PositiveSmallIntegerField(_("turns"), null=True, blank=True)
    difficulty = models.PositiveSmallIntegerField(_("difficulty"), null=True, blank=True)
    bye = models.CharField(_("not played"), max_length=8, choices=Bye, blank=True)
    places_from = models.CharField(max_length=10, choices=PlacesFrom, blank=True)
    cooperative = models.CharField(_("co-operative or solo"), max_length=4, choices=Cooperative, blank=True)
    minutes = models.PositiveIntegerField(_("length in minutes"), null=True, blank=True)
    location = models.CharField(_("location"), max_length=limits.NAME_LENGTH, blank=True)
    # These follow from the flags and the seats; see GameEntry.
    high_score = models.FloatField(null=True, blank=True)
    low_score = models.FloatField(null=True, blank=True)
    counts = models.BooleanField()
    has_teams = models.BooleanField()

    objects = GameQuerySet.as_manager()

    class Meta(Result.Meta):
        indexes = [
            models.Index(name="game_in_order", fields=["league", "played_at", "round", "id"]),
            # With the flags, the index alone can count a board's public games.
            models.Index(
                name="game_by_board",
                fields=["board", "played_at", "round", "id", "is_draft", "is_private"],
                condition=Q(board__isnull=False),
            ),
            models.Index(name="game_by_event", fields=["event"], condition=Q(event__isnull=False)),
            models.Index(
                name="game_cooperative", fields=["league", "played_at", "round", "id"], condition=Q(cooperative__gt="")
            ),
            models.Index(
                name="game_cooperative_by_board",
                fields=["board", "played_at", "round", "id"],
                condition=Q(cooperative__gt=""),
            ),
            models.Index(
                name="game_uncounted",
                fields=["league", "board", "played_at"],
                condition=Q(counts=False, is_draft=False, is_private=False),
            ),
            # A board's record is the first entry, whichever way it counts.
            models.Index(
                name="game_high_score",
                fields=["board", "counts", "-high_score", "played_at"],
                condition=Q(high_score__isnull=False),
            ),
            models.Index(
                name="game_low_score",
                fields=["board", "counts", "low_score", "played_at"],
                condition=Q(low_score__isnull=False),
            ),
            models.Index(name="game_with_text", fields=["id"], condition=~Q(note="", reference="", location="")),
            models.Index(name="game_byes", fields=["league", "played_at", "round", "id"], condition=~Q(bye="")),
            models.Index(name="game_drafts", fields=["league", "played_at", "round", "id"], condition=Q(is_draft=True)),
            models.Index(
                name="game_private", fields=["league", "played_at", "round", "id"], condition=Q(is_private=True)
            ),
        ]
        constraints = [
            *Result.Meta.constraints,
            models.CheckConstraint(
                name="game_numbers_in_range",
                condition=Q(
                    round__lte=limits.ROUNDS, turns__range=(1, limits.TURNS), difficulty__range=(1, limits.DIFFICULTY)
                ),
            ),
            models.CheckConstraint(
                name="hidden_games_never_count", condition=Q(counts=False) | Q(is_draft=False, is_private=False)
            ),
        ]


class Seat(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="seats", db_index=False)
    # A guest has no player.
    player = models.ForeignKey("Player", models.RESTRICT, null=True, blank=True, related_name="seats", db_index=False)
    guest_name = models.CharField(_("guest"), max_length=limits.NAME_LENGTH, blank=True)
    place = models.PositiveSmallIntegerField(_("place"), null=True, blank=True)
    score = models.FloatField(_("score"), null=True, blank=True)
    second_score = models.FloatField(_("second score"), null=True, blank=True)
    status = models.CharField(_("status"), max_length=12, choices=Status, default=Status.FINISHED)
    faction = models.ForeignKey("Faction", models.RESTRICT, null=True, blank=True, related_name="seats", db_index=False)
    team = models.CharField(_("team"), max_length=limits.NAME_LENGTH, blank=True)
    turns_submitted = models.PositiveSmallIntegerField(_("turns submitted"), null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(name="seat_by_player", fields=["player", "faction"]),
            models.Index(name="seat_by_faction", fields=["faction"], condition=Q(faction__isnull=False)),
            models.Index(name="seat_with_text", fields=["id"], condition=~Q(guest_name="", team="")),
            # Finds a player's co-operative games without reading their others.
            models.Index(name="seat_unplaced", fields=["player", "game"], condition=Q(place__isnull=True)),
        ]
        constraints = [
            models.UniqueConstraint(name="one_seat_per_player", fields=["game", "player"]),
            models.CheckConstraint(name="seat_place_in_range", condition=Q(place__range=(1, limits.SEATS))),
            # Not `in`, for which SQLite builds a look-up table at every insert.
            models.CheckConstraint(
                name="seat_status_is_known", condition=Q(*(("status", each) for each in Status.values), _connector=Q.OR)
            ),
        ]
