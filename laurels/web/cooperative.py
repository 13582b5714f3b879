"""A co-operative or solo game's result, and any game's length and location, on the desk's form and the public one."""

from django import forms

from laurels.web.forms import Option, Remarks
from leagues import limits
from leagues.models import Board, Cooperative, League
from leagues.results.entries import GameEntry
from leagues.words import gettext
from leagues.words import gettext_lazy as _

NEITHER = "neither"


def result_field() -> forms.ChoiceField:
    choices = [("", _("No")), (Cooperative.WON.value, _("Yes, won")), (Cooperative.LOST.value, _("Yes, lost"))]
    return forms.ChoiceField(label=_("Co-operative or solo"), choices=choices, required=False, widget=forms.RadioSelect)


def minutes_field() -> forms.IntegerField:
    return forms.IntegerField(label=_("Length in minutes"), required=False, min_value=1, max_value=limits.MINUTES)


def location_field() -> forms.CharField:
    return forms.CharField(label=_("Location"), required=False, max_length=limits.NAME_LENGTH)


def who_sees_locations(league: League) -> str:
    return gettext("Shown on its page.") if league.shows_locations else gettext("Only organisers see it.")


def plays_together(league: League) -> bool:
    """Whether the choice is worth a place among a form's usual fields."""
    return league.games.public().cooperative().in_order().values("id").first() is not None


def ask_if_together(game: GameEntry, board: Board | None, remarks: Remarks) -> bool:
    """For a game on a co-operative board whose result was not given. Returns whether it needs no places."""
    if game.cooperative or not (board and board.is_cooperative):
        return bool(game.cooperative)
    options = [Option(value, str(label)) for value, label in Cooperative.choices]
    options += [Option(NEITHER, gettext("They played against each other"))] * (game.sides > 1)
    message = gettext("%(board)s is co-operative. Was this game won or lost?") % {"board": board.name}
    answer = remarks.ask("together", board.pk, message, options)
    game.cooperative = "" if answer == NEITHER else answer
    return answer != NEITHER
