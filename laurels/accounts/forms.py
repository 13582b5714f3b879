from collections.abc import Mapping

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from leagues import text
from leagues.models import League


class TokenForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Name"),
        max_length=100,
        error_messages={"required": gettext_lazy("A name is needed.")},
        help_text=gettext_lazy(
            "What will use it, such as “Discord bot”. The history shows its changes under this name."
        ),
    )

    def __init__(self, league: League, data: Mapping[str, object] | None) -> None:
        super().__init__(data)
        self.league = league

    def clean_name(self) -> str:
        name = text.tidy(self.cleaned_data["name"])
        if not name:
            raise forms.ValidationError(_("A name is needed."))
        if self.league.tokens.filter(name=name, revoked_at=None).exists():  # Also stops a reload from making another.
            raise forms.ValidationError(_("A token of this name is in use. Revoke it, or choose another name."))
        return name
