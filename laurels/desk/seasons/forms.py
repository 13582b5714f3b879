"""The forms for a season's dates and rules."""

from collections.abc import Mapping

from django import forms
from django.db import models
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from laurels.seasons.fields import fields_of
from laurels.seasons.previews import SEASON_FIELDS
from laurels.web.editing import EditForm
from laurels.web.forms import DayInput
from leagues import limits
from leagues.models import Season
from leagues.services.basis import Basis, field_words


class SeasonForm(EditForm, forms.Form):
    def __init__(self, data: Mapping[str, object] | None, season: Season) -> None:
        super().__init__(data, initial=forms.model_to_dict(season, SEASON_FIELDS))
        self.fields.update(fields_of(Season, SEASON_FIELDS))


class EndForm(EditForm, forms.Form):
    last_day = forms.DateField(
        label=_("Last day"), widget=DayInput, help_text=_("An earlier day ends the season early.")
    )

    def __init__(self, data: Mapping[str, object], season: Season) -> None:
        super().__init__(data, initial={"last_day": season.last_day})
        self.track_changes()


class NextSeasonForm(SeasonForm):
    prefix = "next"

    def __init__(self, data: Mapping[str, object], offered: Season) -> None:
        super().__init__(data, offered)
        self.initial["first_day"] = None
        self.fields["first_day"].required = False
        self.fields["first_day"].help_text = _("Leave it blank, unless you want a break between the seasons.")
        self.track_changes()


class ReopenForm(forms.Form):
    reason = forms.CharField(
        label=_("Why is it being reopened?"),
        max_length=limits.NOTE_LENGTH,
        widget=forms.Textarea({"rows": 2}),
        help_text=_("This is kept in the history."),
    )


def changes_basis(record: models.Model, changes: Mapping[str, object]) -> Basis:
    """What was typed, and what it would replace."""
    return Basis().add("typed", _("What you typed"), sorted(changes.items())).add_fields(record, changes)


def field_changes(form: EditForm, record: models.Model) -> list[tuple[str, str, str]]:
    """Label, old value and new, for each field that the form would change."""
    return [
        (capfirst(str(form[name].label)), field_words(record, name, form.initial[name]), field_words(record, name, new))
        for name, new in form.changes().items()
    ]
