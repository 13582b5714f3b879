"""How a league looks and reads. None of it changes a result."""

from django.core.validators import RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from leagues.words import Words

USUAL_COLOUR = "#1a6547"
COLOUR = r"#[0-9a-fA-F]{6}"


class GameWord(models.TextChoices):
    GAME = "game", pgettext_lazy("a league's word", "Games")
    PLAY = "play", pgettext_lazy("a league's word", "Plays")
    MATCH = "match", pgettext_lazy("a league's word", "Matches")
    BATTLE = "battle", pgettext_lazy("a league's word", "Battles")
    RACE = "race", pgettext_lazy("a league's word", "Races")


class BoardWord(models.TextChoices):
    BOARD = "board", pgettext_lazy("a league's word", "Boards")
    GAME = "game", pgettext_lazy("a league's word", "Games")
    MAP = "map", pgettext_lazy("a league's word", "Maps")
    SCENARIO = "scenario", pgettext_lazy("a league's word", "Scenarios")
    TRACK = "track", pgettext_lazy("a league's word", "Tracks")


class FactionWord(models.TextChoices):
    FACTION = "faction", pgettext_lazy("a league's word", "Factions")
    ARMY = "army", pgettext_lazy("a league's word", "Armies")
    ROLE = "role", pgettext_lazy("a league's word", "Roles")
    CHARACTER = "character", pgettext_lazy("a league's word", "Characters")
    DECK = "deck", pgettext_lazy("a league's word", "Decks")
    CONSTRUCTOR = "constructor", pgettext_lazy("a league's word", "Constructors")


class Look(models.Model):
    # A system's name. Blank leaves the tables in their usual order, with none above the others.
    main_table = models.CharField(_("main table"), max_length=30, blank=True)
    game_word = models.CharField(_("results are of"), max_length=20, choices=GameWord, default=GameWord.GAME)
    board_word = models.CharField(_("what is played"), max_length=20, choices=BoardWord, default=BoardWord.BOARD)
    faction_word = models.CharField(
        _("what people play as"), max_length=20, choices=FactionWord, default=FactionWord.FACTION
    )
    colour = models.CharField(
        _("colour"),
        max_length=7,
        default=USUAL_COLOUR,
        validators=[RegexValidator(rf"\A{COLOUR}\Z", _("Write a colour as # and six hex digits, such as #8a1538."))],
        help_text=_("It is made darker or lighter wherever text needs that to be read."),
    )
    logo = models.CharField(max_length=32, blank=True, editable=False)  # A Logo's token.

    class Meta:
        abstract = True

    @property
    def words(self) -> Words:
        return Words(self.game_word, self.board_word, self.faction_word)

    @property
    def own_colour(self) -> str:
        """Its hex digits, unless it is the usual one."""
        return "" if self.colour == USUAL_COLOUR else self.colour.removeprefix("#")


class Logo(models.Model):
    """A PNG. One that was replaced is no longer served, but stays so that the change can be undone."""

    league = models.ForeignKey("leagues.League", models.CASCADE, related_name="logos")
    token = models.CharField(max_length=32, unique=True)
    image = models.BinaryField()
