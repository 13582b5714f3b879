"""What the desk's forms and the public ones share."""

from django import forms
from django.http import HttpResponse

from leagues.models.league import new_token


def token_field() -> forms.CharField:
    """Tells one filling-in of a form from the next."""
    return forms.CharField(widget=forms.HiddenInput, required=False, initial=new_token, max_length=64)


def mark_saved(response: HttpResponse, form: forms.Form) -> HttpResponse:
    """static/web/typed.js keeps what is typed into a form until it hears that the form was saved."""
    response.set_cookie("saved_form", form.cleaned_data["token"], max_age=600, samesite="Lax")
    return response


class DayInput(forms.DateInput):
    input_type = "date"

    def __init__(self, attrs: dict[str, str] | None = None) -> None:
        super().__init__(attrs, format="%Y-%m-%d")
