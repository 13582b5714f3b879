"""Settings that suit each kind of league. A preset is only where a league starts: it is not remembered."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from laurels.configuring.form import table_settings
from laurels.web.forms import Values


class Preset(NamedTuple):
    label: object
    summary: object
    tables: list[str]  # The main one first.
    settings: Values


PRESETS = {
    "club": Preset(
        _("Club"),
        _("Friends who play many different games. One rating, and win rates."),
        ["elo", "h-rating"],
        # Its members' names and evenings are not for everyone, unless it says so.
        {
            "visibility": "members",
            "minimum_games": 3,
            "game_word": "play",
            "board_word": "game",
            "faction_word": "role",
        },
    ),
    "circuit": Preset(
        _("Circuit"),
        _("Events that add up to a season table, with armies and qualifiers."),
        ["season", "classic-elo"],
        {"minimum_games": 5, "board_word": "scenario", "faction_word": "army", "accepts_proposals": True},
    ),
    "ladder": Preset(
        _("Ladder"),
        _("Matches one against one. Chess-style Elo and a league table, season by season."),
        ["classic-elo", "league-table"],
        {"minimum_games": 5, "game_word": "match", "season_ladders": True, "carry_over": 50},
    ),
    "server": Preset(
        _("Game server"),
        _("Online games on many maps. Scores, Championship Points and ranks to earn."),
        ["score", "h-rating", "championship", "pgp"],
        {"minimum_games": 10, "board_word": "map"},
    ),
}


def settings_of(name: str | None) -> Values:
    """With no preset, a league has the usual tables and words."""
    return table_settings(PRESETS[name].tables) | PRESETS[name].settings if name else {}
