"""The league's settings, with a preview of what they would do to its tables."""

from contextlib import suppress
from functools import partial

from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from pydantic_core import to_jsonable_python

from laurels.configuring.consequences import consequences
from laurels.configuring.form import SETTINGS, SettingsForm
from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.forms import basis_context, changes_basis, confirmed_basis, field_changes
from laurels.desk.waiting import job_of, perform, size_of, waiting
from laurels.jobs import tasks
from laurels.models import Job
from laurels.seasons.previews import Comparison
from laurels.web.forms import refusals_on
from leagues.db import snapshot
from leagues.models import League, Role
from leagues.progress import collector_paused
from leagues.services.basis import Basis, Outdated
from leagues.services.editing import Actor, editing
from leagues.services.league import change_settings, games_without_a_time
from ratings.previews import Differences, affected_systems, rating_differences, settings_of
from ratings.systems import SYSTEMS

# A longer history is replayed by the worker.
MOST_GAMES_WHILE_WAITING = 3_000


@desk_view(Role.STAFF)
def settings(request: DeskRequest, league: League) -> HttpResponse:
    form, carried = SettingsForm(league, request.POST or None), confirmed_basis(request)
    if form.is_valid() and carried is not None:
        with refusals_on(form), suppress(Outdated):
            return save(request, league, form.changes(), carried)
    return preview(request, carried) if form.is_valid() else page(request, form)


def preview(request: DeskRequest, carried: str | None) -> HttpResponse:
    with snapshot():
        league = League.objects.get(pk=request.league.pk)  # As it is in this snapshot.
        form = SettingsForm(league, request.POST)
        if not form.is_valid():
            return page(request, form)
        changes = form.changes()
        basis = basis_context(settings_basis(league, changes), carried)
        if not (affected_systems(league, changes) and is_large(league)):
            return page(request, form, rating_differences(league, changes), **basis)
    job = tasks.start(league, request.user, try_settings, typed=to_jsonable_python(changes), **basis)
    return redirect("desk:settings_job", league.slug, job.pk)


def is_large(league: League) -> bool:
    return league.games.counted()[MOST_GAMES_WHILE_WAITING:].exists()


def settings_basis(league: League, changes: dict[str, object]) -> Basis:
    """Games matter only to a previewed table. A large league is never still, so there only many games do."""
    basis, systems = changes_basis(league, changes), affected_systems(league, changes)
    if not systems:
        return basis
    basis.add_fields(league, [name for system in systems for name in settings_of(system, league)])
    if is_large(league):
        roughly = int(float(f"{league.games.counted().count():.2g}"))
        return basis.add("games", _("Games"), roughly, _("about %(count)s") % {"count": f"{roughly:,}"})
    games = sorted(league.games.counted().values_list("id", "version", "board__difficulty"))
    return basis.add("games", _("Games"), games, len(games))


def save(request: DeskRequest, league: League, changes: dict[str, object], carried: str) -> HttpResponse:
    size = size_of(games_without_a_time(league)) if "time_zone" in changes else 0
    if changes:  # There are none on a second click.
        settings_basis(league, changes).require(carried)
    return perform(request, save_settings, size, request.path, typed=to_jsonable_python(changes), basis=carried)


@tasks.registered("save_settings")
def save_settings(league: League, actor: Actor, typed: dict[str, object], basis: str) -> str:
    with editing(league, actor) as edit, collector_paused():
        changes = {
            field.name: field.to_python(typed[field.name]) for field in League._meta.fields if field.name in typed
        }
        if any(getattr(edit.league, name) != value for name, value in changes.items()):
            settings_basis(edit.league, changes).require(basis)
            change_settings(edit, **changes)
    return _("The settings are saved.")


def form_of(job: Job) -> SettingsForm:
    """A job holds only the changes, and a missing box would read as unticked."""
    return SettingsForm(job.league, model_to_dict(job.league, SETTINGS) | job.arguments["typed"])


@tasks.registered("try_settings")
def try_settings(job: Job) -> dict[str, Differences]:
    with snapshot():
        form, progress = form_of(job), partial(tasks.report_progress, job, "replay")
        return rating_differences(job.league, form.changes(), progress) if form.is_valid() else {}


@desk_view(Role.STAFF)
def settings_job(request: DeskRequest, league: League, id: int) -> HttpResponse:
    job = job_of(league, try_settings, id)
    if job.finished_at is None:
        return waiting(request, job, _("Trying the new settings on every game…"))
    form = form_of(job)
    if job.error:
        form.add_error(None, job.error)
    if not form.is_valid():
        return page(request, form)
    differences = {table: Differences.from_json(values) for table, values in (job.result or {}).items()}
    basis, outdated = job.arguments.get("basis") or Basis(), job.arguments.get("outdated")
    return page(request, form, differences, basis=basis, outdated=outdated)


def page(
    request: DeskRequest, form: SettingsForm, differences: dict[str, Differences] | None = None, **basis: object
) -> HttpResponse:
    context: dict[str, object] = {"league": form.league, "form": form, **basis}
    if differences is not None:
        context |= {
            "changes": field_changes(form, form.league),
            "consequences": consequences(form.league, form.changes()),
            "comparisons": [(table_label(key), Comparison(each)) for key, each in differences.items()],
        }
    return render(request, "desk/seasons/settings.html", context)


def table_label(key: str) -> str:
    name, _space, season = key.partition(" ")
    facts = {"system": SYSTEMS[name].label, "season": season}
    return (_("%(system)s in season %(season)s") if season else "%(system)s") % facts
