from collections.abc import Mapping
from typing import TypeVar

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm, UsernameField
from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from leagues import text
from leagues.models import League

F = TypeVar("F", bound=forms.BaseForm)


class UsernameForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean_username(self) -> str:
        """The history names people by it, so two may not differ only in case. SQL would miss “É” and “é”."""
        username: str = self.cleaned_data["username"]
        others = User.objects.exclude(pk=self.instance.pk).values_list("username", flat=True)
        if username != self.instance.username and text.name_key(username) in map(text.name_key, others):
            raise self.instance.unique_error_message(User, ["username"])
        return username


class NewAccountForm(UsernameForm, BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": UsernameField}


def with_short_help(form: F) -> F:
    """One line, in place of the list that Django puts under each field of its account forms."""
    for name, field in form.fields.items():
        field.help_text = _("At least 10 characters, and not a common one.") if name.endswith("password1") else ""
    return form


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
