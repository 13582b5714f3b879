"""Everything here is derived from the results and can be rebuilt, except what a closed season has on record."""

from django.db import models

from leagues.models import Faction, League, Player, Season


class TableStatus(models.Model):
    """How a league's tables stand."""

    league = models.OneToOneField(League, models.CASCADE, primary_key=True, related_name="tables")
    # A rebuild writes the next generation of pages out of sight, then moves this on.
    generation = models.PositiveIntegerField(default=0)
    layout = models.CharField(max_length=16, blank=True)  # Of those pages, as ratings.engine.layout names it.
    systems = models.TextField(blank=True)  # The names of those that were replayed for them.
    updated_at = models.DateTimeField(null=True)
    recomputes = models.PositiveBigIntegerField(default=0)
    games_replayed = models.PositiveIntegerField(default=0)
    failures = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    retry_at = models.DateTimeField(null=True)

    class Meta:
        db_table = "ratings_tables"


class PackedPage(models.Model):
    """A run of packed records. ratings.engine.layout says what each kind holds."""

    id = models.BigAutoField(primary_key=True)
    league = models.ForeignKey(League, models.CASCADE, related_name="+", db_index=False, db_constraint=False)
    generation = models.PositiveIntegerField()
    kind = models.PositiveSmallIntegerField()
    owner = models.PositiveIntegerField()
    # Where the page's last record comes in the order of games, once the page is full.
    moment = models.BigIntegerField()
    game = models.PositiveIntegerField()
    # Random. With the id it names these bytes for good, even after a restore has handed the id out again.
    stamp = models.BigIntegerField(default=0)
    data = models.BinaryField()

    class Meta:
        db_table = "ratings_page"
        indexes = [
            models.Index(name="page_in_order", fields=["league", "generation", "kind", "owner", "moment", "game"])
        ]


class SeasonStanding(models.Model):
    """A player's line in a season's table, or in one faction's.

    The database does not check these keys: a player may be deleted while the lines that name them await a recompute.
    """

    id = models.BigAutoField(primary_key=True)
    season = models.ForeignKey(Season, models.CASCADE, related_name="standings", db_index=False, db_constraint=False)
    faction = models.ForeignKey(
        Faction, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    player = models.ForeignKey(Player, models.DO_NOTHING, related_name="season_standings", db_constraint=False)
    rank = models.PositiveIntegerField()
    total = models.PositiveBigIntegerField()  # In hundredths.
    events = models.PositiveIntegerField()
    # JSON: every [event, place, points], highest first. The first `counting` of them make the total.
    scores_json = models.TextField()
    counting = models.PositiveIntegerField()

    class Meta:
        indexes = [models.Index(name="season_table", fields=["season", "faction", "rank", "player", "total", "events"])]


class SeasonRecord(models.Model):
    """How a season's game tables stood when it was last closed. ratings.engine.seasons reads it."""

    season = models.OneToOneField(Season, models.CASCADE, primary_key=True, related_name="record")
    systems = models.TextField()  # Their names.
    settings = models.JSONField()  # The league's, as far as these tables depend on them.
    fields = models.JSONField()  # Of its pages' records, as NumPy describes them. The layout may change; these do not.


class RecordPage(models.Model):
    """The final standings of a block of players, each with their ranks."""

    record = models.ForeignKey(SeasonRecord, models.CASCADE, related_name="pages", db_index=False)
    block = models.PositiveIntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_page_per_block", fields=["record", "block"])]


class Medal(models.Model):
    """One of the first three in a closed season's game table."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="medals")
    system = models.CharField(max_length=30)
    player = models.ForeignKey(Player, models.DO_NOTHING, related_name="medals", db_constraint=False)
    rank = models.PositiveSmallIntegerField()
    value = models.CharField(max_length=30)  # As the table showed it.
