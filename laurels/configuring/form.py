"""Every setting that staff can change. A field of League that is listed here is in Settings and in `configure`."""

from collections.abc import Iterator, Mapping, Sequence

from django import forms
from django.forms import model_to_dict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from laurels.seasons.fields import RULES, fields_of
from laurels.web.editing import EditForm
from laurels.web.forms import Values, refusals_on
from leagues import text
from leagues.models import League
from leagues.models.league import time_zones
from leagues.models.look import USUAL_COLOUR
from leagues.services.editing import check_fields
from leagues.words import worded
from ratings.systems import SYSTEMS

SWITCHES = [system.switch for system in SYSTEMS.values()]
RATING_RULES = list(dict.fromkeys(name for system in SYSTEMS.values() for name in system.settings))
# The page's sections.
GENERAL = ["name", "description", "time_zone", "code_page"]
RESULTS = [
    "visibility",
    "shows_locations",
    "player_games",
    "accepts_submissions",
    "accepts_proposals",
    "approves_links",
]
RANKING = ["main_table", "minimum_games", "season_ladders", "carry_over"]
LOOK = ["game_word", "board_word", "faction_word", "colour"]
SETTINGS = list(dict.fromkeys([*GENERAL, *RESULTS, *SWITCHES, *RANKING, *RATING_RULES, *LOOK, "season_start", *RULES]))


def table_settings(names: Sequence[str]) -> Values:
    """For a league that uses just these tables, the main one first."""
    return {system.switch: name in names for name, system in SYSTEMS.items()} | {"main_table": names[0]}


def time_zone_field() -> forms.ChoiceField:
    return forms.ChoiceField(
        label=gettext_lazy("Time zone"),
        choices=lambda: [(name, name.replace("_", " ")) for name in sorted(time_zones())],
        initial="UTC",
        widget=forms.Select({"data-starts-local": True}),
        help_text=gettext_lazy("It decides which day a game was played on."),
    )


def main_table_field() -> forms.ChoiceField:
    return forms.ChoiceField(
        label=_("Main table"),
        required=False,
        choices=[("", _("None: all alike")), *((name, system.label) for name, system in SYSTEMS.items())],
        help_text=_("It leads the home page and the menu."),
    )


class SettingsForm(EditForm, forms.Form):
    def __init__(self, league: League, data: Mapping[str, object] | None = None) -> None:
        super().__init__(data, initial=model_to_dict(league, SETTINGS))
        self.league = league
        self.fields.update(fields_of(League, SETTINGS), time_zone=time_zone_field(), main_table=main_table_field())
        self.fields["description"].widget.attrs["rows"] = 3
        self.fields["colour"].widget, self.fields["colour"].required = forms.ColorInput({"list": "colours"}), False
        for field in self.fields.values():
            field.label, field.help_text = worded(field.label), worded(field.help_text)
            if isinstance(field, forms.DateField):  # 01/02/2025 could be either of two days.
                field.input_formats, field.error_messages["invalid"] = ["%Y-%m-%d"], _("Write a date as 2025-03-31.")
        self.track_changes()

    def clean_name(self) -> str:
        return text.tidy(self.cleaned_data["name"])

    def clean_colour(self) -> str:
        return str(self.cleaned_data["colour"]).lower() or USUAL_COLOUR

    def clean(self) -> None:
        """The same checks as saving makes, so that what is previewed can be saved."""
        if not self.errors:
            trial = self.league.with_settings(self.changes())
            with refusals_on(self):
                check_fields(trial)
            if trial.main_table and not SYSTEMS[trial.main_table].is_used_by(trial):
                self.add_error("main_table", _("The main table must be one that the league uses."))
            if trial.game_word == trial.board_word:
                self.add_error("board_word", _("The same word cannot name both the results and what is played."))

    def sections(self) -> dict[str, list[forms.BoundField]]:
        named = {"general": GENERAL, "results": RESULTS, "ranking": RANKING, "look": LOOK}
        return {section: [self[name] for name in names] for section, names in named.items()}

    def systems(self) -> Iterator[tuple[forms.BoundField, list[forms.BoundField]]]:
        """Each one's tick box, with the settings that matter to it alone."""
        for system in SYSTEMS.values():
            yield self[system.switch], [self[name] for name in system.settings if name not in RANKING]
