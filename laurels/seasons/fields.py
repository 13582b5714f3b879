"""The form fields for the rules that a season and its league both have."""

from django import forms
from django.db import models
from django.utils.translation import gettext_lazy as _

from laurels.web.forms import DayInput
from leagues.models import Scheme, SeasonRules

RULES = [field.name for field in SeasonRules._meta.fields]
SCHEMES = [
    (Scheme.MASTERS, _("Masters formula: bigger events are worth more, and every place scores")),
    (Scheme.TABLE, _("Points table: fixed points for first, second, third and so on")),
    (Scheme.PUBLISHED, _("Points as published: entered with each event's placings")),
]


def fields_of(model: type[models.Model], names: list[str]) -> dict[str, forms.Field]:
    """Without a model form's saving and checking, which are the services' job."""
    days = [field.name for field in model._meta.fields if isinstance(field, models.DateField)]
    fields = forms.fields_for_model(model, names, widgets=dict.fromkeys(days, DayInput))
    if "scheme" in fields:
        fields["scheme"] = forms.ChoiceField(label=_("How events score"), choices=SCHEMES, widget=forms.RadioSelect)
    return fields
