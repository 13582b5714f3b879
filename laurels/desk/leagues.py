"""Where the desk opens: choosing a league, or making one."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from laurels.desk.access import DeskRequest, leagues_of, refused
from laurels.desk.forms import refusals_on
from laurels.desk.home import with_progress
from leagues import text
from leagues.errors import NotAllowed
from leagues.models import League
from leagues.models.league import time_zones
from leagues.services.editing import Actor
from leagues.services.league import create_league


def front_door(request: DeskRequest) -> HttpResponse:
    slugs = leagues_of(request.user).values_list("slug", flat=True)[:2]
    if len(slugs) == 1:
        return redirect("desk:home", slugs[0])
    return redirect("desk:league_add" if request.user.is_superuser and not slugs else "desk:leagues")


@never_cache
@login_required
def leagues(request: DeskRequest) -> HttpResponse:
    return render(request, "desk/leagues.html", {"leagues": with_progress(leagues_of(request.user))})


class LeagueForm(forms.Form):
    name = League._meta.get_field("name").formfield()
    time_zone = forms.ChoiceField(
        label=gettext_lazy("Time zone"),
        choices=lambda: [(name, name.replace("_", " ")) for name in sorted(time_zones())],
        initial="UTC",
        widget=forms.Select({"data-starts-local": True}),
        help_text=gettext_lazy("It decides which day a game was played on."),
    )
    season_start = League._meta.get_field("season_start").formfield()
    slug = League._meta.get_field("slug").formfield(
        required=False, help_text=gettext_lazy("The league's part of every link. Leave it blank to follow the name.")
    )

    def clean(self) -> dict[str, Any]:
        name = text.tidy(self.cleaned_data.get("name", ""))
        slug = self.cleaned_data.get("slug") or text.slug_of(name)[:50].strip("-") or "league"
        return self.cleaned_data | {"name": name, "slug": slug}


@never_cache
@login_required
def league_add(request: DeskRequest) -> HttpResponse:
    if not request.user.is_superuser:
        return refused(request, NotAllowed(_("Only the site's owner can make a league.")))
    form = LeagueForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            league = create_league(Actor(request.user.username, request.user.pk, is_staff=True), **form.cleaned_data)
            messages.success(request, _("%(name)s is ready for its first results.") % {"name": league.name})
            return redirect("desk:home", league.slug)
    return render(request, "desk/league_add.html", {"form": form, "is_first": not League.objects.exists()})
