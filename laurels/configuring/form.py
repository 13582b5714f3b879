"""Every setting that staff can change. A field of League that is listed here is in Settings and in `configure`."""

from collections.abc import Mapping
from copy import copy

from django import forms
from django.forms import model_to_dict
from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from laurels.seasons.fields import RULES, fields_of
from laurels.web.editing import EditForm
from laurels.web.forms import refusals_on
from leagues import text
from leagues.models import League
from leagues.models.league import time_zones
from leagues.services.editing import check_fields
from ratings.systems import SYSTEMS

SWITCHES = [system.switch for system in SYSTEMS.values()]
RATING_RULES = [name for system in SYSTEMS.values() for name in system.settings]
GENERAL = ["name", "description", "time_zone", "season_start", "code_page", "accepts_submissions"]
SETTINGS = [*GENERAL, *RATING_RULES, *SWITCHES, *RULES]


def time_zone_field() -> forms.ChoiceField:
    return forms.ChoiceField(
        label=gettext_lazy("Time zone"),
        choices=lambda: [(name, name.replace("_", " ")) for name in sorted(time_zones())],
        initial="UTC",
        widget=forms.Select({"data-starts-local": True}),
        help_text=gettext_lazy("It decides which day a game was played on."),
    )


class SettingsForm(EditForm, forms.Form):
    switches, rating_rules = SWITCHES, RATING_RULES

    def __init__(self, league: League, data: Mapping[str, object] | None = None) -> None:
        super().__init__(data, initial=model_to_dict(league, SETTINGS))
        self.league = league
        self.fields.update(fields_of(League, SETTINGS), time_zone=time_zone_field())
        self.fields["description"].widget.attrs["rows"] = 3
        self.track_changes()

    def clean_name(self) -> str:
        return text.tidy(self.cleaned_data["name"])

    def clean(self) -> None:
        """The same checks as saving makes, so that what is previewed can be saved."""
        if not self.errors:
            trial = copy(self.league)
            for name, value in self.changes().items():
                setattr(trial, name, value)
            with refusals_on(self):
                check_fields(trial)

    def systems_with_rules(self) -> str:
        return str(get_text_list([system.label for system in SYSTEMS.values() if system.settings], _("and")))
