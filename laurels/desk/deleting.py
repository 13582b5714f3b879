"""The owner deletes a league."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from laurels.desk.access import DeskRequest, desk_view, refused
from laurels.desk.forms import basis_context, carried_basis
from laurels.desk.waiting import waiting
from laurels.hosting import deleting
from laurels.hosting.backup.automatic import automatic_backups
from laurels.jobs import tasks
from laurels.models import Job
from leagues.models import League, Role
from leagues.services.basis import Basis
from ratings.engine.recompute import league_lock


class ConfirmationForm(forms.Form):
    slug = forms.CharField(widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}))

    def __init__(self, request: DeskRequest) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.expected = request.league.slug
        self.fields["slug"].label = _("To confirm, type “%(slug)s”") % {"slug": self.expected}

    def clean_slug(self) -> str:
        if self.cleaned_data["slug"].casefold() != self.expected.casefold():
            raise forms.ValidationError(
                _("That is not “%(slug)s”. Nothing was deleted."), params={"slug": self.expected}
            )
        return self.expected


@desk_view(Role.STAFF)
def league_delete(request: DeskRequest, league: League) -> HttpResponse:
    if not request.user.is_superuser:
        raise deleting.not_the_owner()
    form = ConfirmationForm(request)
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
