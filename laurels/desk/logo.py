"""Choosing a league's logo. It is apart from Settings, since a file would not outlast their preview."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from laurels.configuring.logo import as_png, set_logo
from laurels.desk.access import DeskRequest, desk_view
from laurels.web.forms import refusals_on
from leagues.models import League, Role
from leagues.services.editing import editing
from leagues.services.league import change_settings


class LogoForm(forms.Form):
    picture = forms.FileField(
        label=gettext_lazy("Picture"),
        help_text=gettext_lazy("A PNG, JPEG, WebP or GIF of up to 3 MB. It is shown small, on white."),
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp,image/gif"}),
    )


@desk_view(Role.STAFF)
def logo(request: DeskRequest, league: League) -> HttpResponse:
    if "remove" in request.POST:
        with editing(league, request.actor, note=_("Logo removed")) as edit:
            change_settings(edit, logo="")
        messages.success(request, _("The logo is removed."))
        return redirect(request.path)
    form = LogoForm(request.POST, request.FILES) if request.method == "POST" else LogoForm()
    if form.is_valid():
        with refusals_on(form):
            png = as_png(form.cleaned_data["picture"])
            with editing(league, request.actor, note=_("New logo")) as edit:
                set_logo(edit, png)
            messages.success(request, _("The logo is saved."))
            return redirect(request.path)
    return render(request, "desk/logo.html", {"form": form, "league": league})
