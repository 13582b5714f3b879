"""The list of seasons, and each one's dates and rules."""

from collections.abc import Mapping
from contextlib import suppress

from django import forms
from django.contrib import messages
from django.db.models import Count, F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.forms import basis_context, carried_basis, changes_basis, confirmed_basis, field_changes
from laurels.seasons import previews
from laurels.seasons.fields import RULES, fields_of
from laurels.seasons.previews import SEASON_FIELDS, PlannedTables
from laurels.web.editing import EditForm
from laurels.web.forms import refusals_on
from leagues import limits
from leagues.db import snapshot
from leagues.models import Action, League, Role, Season
from leagues.seasons.dates import holds_games, season_holding
from leagues.seasons.next_season import new_successor
from leagues.seasons.plans import delete_season, plan_season, save_season
from leagues.services.basis import Basis, Outdated
from leagues.services.editing import editing
from ratings.seasons.rollover import reopen


class SeasonForm(EditForm, forms.Form):
    def __init__(self, data: Mapping[str, object] | None, season: Season) -> None:
        super().__init__(data, initial=forms.model_to_dict(season, SEASON_FIELDS))
        self.fields.update(fields_of(Season, SEASON_FIELDS))


class ReopenForm(forms.Form):
    reason = forms.CharField(
        label=gettext_lazy("Why is it being reopened?"),
        max_length=limits.NOTE_LENGTH,
        widget=forms.Textarea({"rows": 2}),
        help_text=gettext_lazy("This is kept in the history."),
    )


@desk_view(Role.STAFF)
def seasons(request: DeskRequest, league: League) -> HttpResponse:
    every = league.seasons.annotate(held=Count("events"), reopened=F("reopening")).order_by("-first_day")
    rows = [(each, previews.dates(each), previews.in_words(each), each.held, each.reopened) for each in every]
    return render(request, "desk/seasons/list.html", {"league": league, "rows": rows, "today": league.today()})


@desk_view(Role.STAFF)
def season_add(request: DeskRequest, league: League) -> HttpResponse:
    every = list(league.seasons.all())
    offered = new_successor(league, every, every[-1]) if every else season_holding(league, league.today())
    form = SeasonForm(request.POST or None, offered)
    if form.is_valid():
        with refusals_on(form):
            with editing(league, request.actor, Action.ADD) as edit:
                season = save_season(edit, None, **form.cleaned_data)
            return saved(request, season)
    return render(request, "desk/seasons/season.html", {"league": league, "form": form})


@desk_view(Role.STAFF)
def season_edit(request: DeskRequest, league: League, id: int) -> HttpResponse:
    season = get_object_or_404(league.seasons, pk=id)
    if season.is_closed and request.method != "POST":
        return redirect("desk:season_reopen", league.slug, id)
    form, carried = SeasonForm(request.POST or None, season), confirmed_basis(request)
    form.track_changes()
    context: dict[str, object] = {"league": league, "season": season, "form": form}
    if form.is_valid():
        with refusals_on(form):
            if carried is not None:
                with suppress(Outdated):
                    return saved(request, save(request, id, form.changes(), carried))
            context |= preview(league, id, form, carried)
    elif not form.is_bound:
        context["reopened"] = previews.since_reopening(season)
    context["is_empty"] = not (season.events.exists() or holds_games(league, season))
    return render(request, "desk/seasons/season.html", context)


def saved(request: DeskRequest, season: Season) -> HttpResponse:
    messages.success(request, _("Season %(name)s is saved.") % {"name": season.name})
    return redirect("desk:seasons", request.league.slug)


def save(request: DeskRequest, season_id: int, changes: dict[str, object], carried: str) -> Season:
    with editing(request.league, request.actor) as edit:
        plan, season = plan_season(edit.league, season_id, **changes)
        if plan.changed:  # Nothing is, on a second click.
            plan_basis(PlannedTables(plan), season, changes).require(carried)
            plan.carry_out(edit)
        return season


@snapshot()
def preview(league: League, season_id: int, form: SeasonForm, carried: str | None) -> dict[str, object]:
    plan, season = plan_season(league, season_id, **form.changes())
    tables = PlannedTables(plan)
    return {
        **basis_context(plan_basis(tables, season, form.changes()), carried),
        "changes": field_changes(form, season),
        "consequences": previews.consequences(plan, season),
        "tables": tables.comparisons(),
        "moves_games": plan.redated_from,
    }


def plan_basis(tables: PlannedTables, season: Season, changes: dict[str, object]) -> Basis:
    plan = tables.plan
    basis = changes_basis(plan.stored[season.pk], changes)
    if plan.alters_table(season):
        basis.add_fields(plan.stored[season.pk], RULES)
    others = [(each.name, each.first_day, each.last_day) for each in plan.changed if each is not season]
    return tables.add_to(basis.add("others", _("What happens to other seasons"), others))


@desk_view(Role.STAFF)
@require_POST
def season_delete(request: DeskRequest, league: League, id: int) -> HttpResponse:
    season = get_object_or_404(league.seasons, pk=id)
    with editing(league, request.actor, Action.DELETE) as edit:
        delete_season(edit, id)
    messages.success(request, _("Season %(name)s is deleted.") % {"name": season.name})
    return redirect("desk:seasons", league.slug)


@desk_view(Role.STAFF)
def season_reopen(request: DeskRequest, league: League, id: int) -> HttpResponse:
    season = get_object_or_404(league.seasons, pk=id)
    if not season.is_closed:
        if request.method == "POST":
            messages.info(request, _("Season %(name)s is already open.") % {"name": season.name})
        return redirect("desk:season_edit", league.slug, id)
    form, carried = ReopenForm(request.POST or None), carried_basis(request)
    if form.is_valid():
        with refusals_on(form), suppress(Outdated):
            reason = form.cleaned_data["reason"]
            reopen(league, request.actor, id, reason, lambda stored: record_basis(stored).require(carried))
            message = _("Season %(name)s is open. Make your corrections, then close it again.")
            messages.success(request, message % {"name": season.name})
            return redirect("desk:seasons", league.slug)
        season.refresh_from_db()
    facts = {"dates": previews.dates(season), "rules": previews.in_words(season)}
    context = {"league": league, "season": season, "form": form, **basis_context(record_basis(season), carried)}
    return render(request, "desk/seasons/reopen.html", context | facts)


def record_basis(season: Season) -> Basis:
    """A colleague may have reopened it, made the correction and closed it again."""
    return Basis().add("closed", _("When it was closed"), season.closed_at).add_fields(season, SEASON_FIELDS)
