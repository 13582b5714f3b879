"""Where the desk opens: choosing a league. The owner also makes and deletes leagues here."""

import re

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from laurels.accounts.players import is_only_a_player
from laurels.configuring.form import time_zone_field
from laurels.configuring.presets import PRESETS, settings_of
from laurels.desk.access import DeskRequest, desk_view, leagues_of, refused
from laurels.desk.forms import basis_context, carried_basis
from laurels.desk.home import with_progress
from laurels.desk.waiting import waiting
from laurels.hosting import deleting
from laurels.hosting.backup.automatic import automatic_backups
from laurels.jobs import tasks
from laurels.models import Job
from laurels.web.forms import Values, refusals_on
from leagues import text
from leagues.errors import NotAllowed
from leagues.models import League, Role
from leagues.services.basis import Basis
from leagues.services.editing import Actor
from leagues.services.league import create_league
from ratings.engine.recompute import league_lock


def front_door(request: DeskRequest) -> HttpResponse:
    if is_only_a_player(request.user):
        return redirect("account")
    slugs = leagues_of(request.user).values_list("slug", flat=True)[:2]
    if len(slugs) == 1:
        return redirect("desk:home", slugs[0])
    return redirect("desk:league_add" if request.user.is_superuser and not slugs else "desk:leagues")


@never_cache
@login_required
def leagues(request: DeskRequest) -> HttpResponse:
    if is_only_a_player(request.user):
        return redirect("account")
    return render(request, "desk/leagues.html", {"leagues": with_progress(leagues_of(request.user))})


def described(label: object, summary: object) -> str:
    return format_html("<span><strong>{}</strong> <small>{}</small></span>", label, summary)


def preset_choices() -> list[tuple[str, str]]:
    other = described(_("Something else"), _("Six tables side by side, to choose from later."))
    return [*((name, described(each.label, each.summary)) for name, each in PRESETS.items()), ("", other)]


def visibility_choices() -> list[tuple[str, str]]:
    return [
        ("members", described(_("Members only"), _("People sign in to see its results."))),
        ("public", described(_("Public"), _("Anyone can see them, search engines included."))),
    ]


class LeagueForm(forms.Form):
    preset = forms.ChoiceField(
        label=gettext_lazy("What kind of league is it?"),
        choices=preset_choices,
        required=False,
        widget=forms.RadioSelect,
        help_text=gettext_lazy("This picks its tables and words. All of it can be changed in Settings."),
    )
    visibility = forms.ChoiceField(
        label=gettext_lazy("Who can see the club?"),
        choices=visibility_choices,
        required=False,
        widget=forms.RadioSelect,
    )
    name = League._meta.get_field("name").formfield()
    time_zone = time_zone_field()
    season_start = League._meta.get_field("season_start").formfield()
    slug = League._meta.get_field("slug").formfield(
        required=False, help_text=gettext_lazy("The league's part of every link. Leave it blank to follow the name.")
    )

    def clean(self) -> dict[str, object]:
        name = text.tidy(self.cleaned_data.get("name", ""))
        slug = self.cleaned_data.get("slug") or text.slug_of(name)[:50].strip("-") or "league"
        if self.cleaned_data.get("preset") != "club":  # Only a club is asked.
            self.cleaned_data.pop("visibility", None)
        elif not self.cleaned_data.get("visibility"):
            self.add_error("visibility", _("Choose who can see the club."))
        return self.cleaned_data | {"name": name, "slug": slug}

    def settings(self) -> Values:
        typed = dict(self.cleaned_data)
        return settings_of(typed.pop("preset")) | typed


@never_cache
@login_required
def league_add(request: DeskRequest) -> HttpResponse:
    if not request.user.is_superuser:
        return refused(request, NotAllowed(_("Only the site's owner can make a league.")))
    form = LeagueForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            league = create_league(Actor(request.user.username, request.user.pk, is_staff=True), **form.settings())
            messages.success(request, _("%(name)s is ready for its first results.") % {"name": league.name})
            return redirect("desk:home", league.slug)
    return render(request, "desk/league_add.html", {"form": form, "is_first": not League.objects.exists()})


def confirmation_form(request: DeskRequest, slug: str) -> forms.Form:
    form = forms.Form(request.POST if request.method == "POST" else None)
    form.fields["slug"] = forms.RegexField(
        re.compile(rf"\A{slug}\Z", re.IGNORECASE),
        strip=True,
        label=_("To confirm, type “%(slug)s”") % {"slug": slug},
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}),
        error_messages={"invalid": _("That is not “%(slug)s”. Nothing was deleted.") % {"slug": slug}},
    )
    return form


@desk_view(Role.STAFF)
def league_delete(request: DeskRequest, league: League) -> HttpResponse:
    if not request.user.is_superuser:
        raise deleting.not_the_owner()
    form = confirmation_form(request, league.slug)
    counts = {"games": league.games.count(), "events": league.events.count(), "players": league.players.count()}
    shown = basis_context(deleting_basis(league, counts), carried_basis(request))
    if shown["outdated"] or not form.is_valid():
        context = {"league": league, "form": form, "backups": automatic_backups(), **counts, **shown}
        return render(request, "desk/league_delete.html", context)
    if deleting.is_large(league) or is_being_recomputed(league):
        return redirect("desk:league_deleting", tasks.start(league, request.user, deleting.in_the_worker).pk)
    deleting.delete_league(league)
    return deleted(request)


def deleting_basis(league: League, counts: dict[str, int]) -> Basis:
    """A page left open must not delete newer results, or a new league that has taken the address."""
    basis = Basis().add("league", _("The league at this address"), league.pk, league.name)
    for key, label in (("games", _("Games")), ("events", _("Events")), ("players", _("Players"))):
        basis.add(key, label, counts[key], counts[key])
    return basis


def is_being_recomputed(league: League) -> bool:
    with league_lock(league.pk, wait=False) as is_free:
        return not is_free


@never_cache
@login_required
def league_deleting(request: DeskRequest, job_id: int) -> HttpResponse:
    """Not below the league's own address, which is about to go."""
    if not request.user.is_superuser:
        return refused(request, deleting.not_the_owner())
    if not (job := Job.objects.select_related("league").filter(pk=job_id).first()):
        return deleted(request)
    if job.finished_at is None:
        return waiting(request, job, _("Deleting %(name)s…") % {"name": job.league.name})
    messages.error(request, _("The league was not deleted. %(reason)s") % {"reason": job.error})
    return redirect("desk:leagues")


def deleted(request: DeskRequest) -> HttpResponse:
    messages.success(request, _("The league has been deleted."))
    return redirect("desk:leagues")
