"""Rolling over: a preview, one click, and a job."""

import datetime as dt
from collections.abc import Mapping
from contextlib import suppress

from django.contrib import messages
from django.forms import DateField, Form
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic_core import to_jsonable_python

from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.forms import basis_context, confirmed_basis
from laurels.desk.seasons.editor import SeasonForm
from laurels.desk.waiting import job_of, report_back
from laurels.jobs import tasks
from laurels.models import Job
from laurels.seasons import previews
from laurels.seasons.rollover import Preview, close, what_happened
from laurels.web.editing import EditForm
from laurels.web.forms import DayInput, Values, add_refusal
from leagues.db import snapshot
from leagues.errors import Refused
from leagues.models import League, Role, Season
from leagues.progress import collector_paused
from leagues.seasons.next_season import Rollover, plan_rollover
from leagues.seasons.plans import Plan
from leagues.services.editing import actor_for


class EndForm(EditForm, Form):
    last_day = DateField(
        label=gettext_lazy("Last day"), widget=DayInput, help_text=gettext_lazy("An earlier day ends the season early.")
    )

    def __init__(self, data: Mapping[str, object], season: Season) -> None:
        super().__init__(data, initial={"last_day": season.last_day})
        self.track_changes()


class NextSeasonForm(SeasonForm):
    prefix = "next"

    def __init__(self, data: Mapping[str, object], offered: Season) -> None:
        super().__init__(data, offered)
        self.initial["first_day"] = None
        self.fields["first_day"].required = False
        self.fields["first_day"].help_text = _("Leave it blank, unless you want a break between the seasons.")
        self.track_changes()


class RolloverForms:
    """This season's end and, unless it is closed itself, the next season. What is left alone follows the offer."""

    def __init__(self, data: Mapping[str, object], league: League, season: Season) -> None:
        self.end = EndForm(data, season)
        offered = plan_rollover(league, season.pk)
        if self.end.is_valid() and self.end.changes():
            with suppress(Refused):  # Said later, unless what is typed for the next season puts it right.
                offered = plan_rollover(league, season.pk, **self.end.changes())
        self.next = None if offered.following.is_closed else NextSeasonForm(data, offered.following)

    def is_valid(self) -> bool:
        return all([self.end.is_valid(), self.next is None or self.next.is_valid()])

    def values(self) -> Values:
        return {"last_day": self.end.cleaned_data["last_day"], "following": self.next.changes() if self.next else None}

    def refuse(self, refusal: Refused) -> None:
        for fault in refusal.faults:
            form = self.next if self.next and fault.field != "last_day" and fault.field else self.end
            add_refusal(form, Refused(fault._replace(field=fault.field.removeprefix("next-"))))


@desk_view(Role.STAFF)
def rollover(request: DeskRequest, league: League, id: int) -> HttpResponse:
    season = get_object_or_404(league.seasons, pk=id)
    if season.is_closed:
        messages.info(request, what_happened(season))
        return redirect("desk:seasons", league.slug)
    carried = confirmed_basis(request)
    forms, context = preview(request.POST, league, season, carried)
    if carried is not None and forms.is_valid() and not context["outdated"]:
        values = to_jsonable_python(forms.values())
        job = tasks.start(league, request.user, close_season, season_id=id, basis=carried, **values)
        return redirect("desk:rollover_job", league.slug, job.pk)
    return render(request, "desk/seasons/rollover.html", context)


@snapshot()
@collector_paused()
def preview(
    data: Mapping[str, object], league: League, season: Season, carried: str | None
) -> tuple[RolloverForms, dict[str, object]]:
    forms = RolloverForms(data, league, season)
    context: dict[str, object] = {"league": league, "season": season, "forms": forms}
    if forms.is_valid():
        try:
            context |= described(plan_rollover(league, season.pk, **forms.values()), carried)
        except Refused as refusal:
            forms.refuse(refusal)
    return forms, context


def described(planned: Rollover, carried: str | None) -> dict[str, object]:
    final, closing, following = Preview(planned), planned.closing, planned.following
    return {
        **basis_context(final.basis, carried),
        "final": final,
        "dates": previews.dates(closing),
        "unfinished": list(planned.unfinished()[: previews.MOST_LISTED]),
        "more_unfinished": planned.unfinished()[previews.MOST_LISTED :].count(),
        "reopened": previews.since_reopening(closing, final.outcome),
        "following": following,
        "following_dates": previews.dates(following),
        "following_rules": previews.in_words(following),
        "consequences": previews.consequences(planned.plan, closing, following),
        "tables": final.others.comparisons(),
    }


@tasks.registered("rollover")
def close_season(job: Job) -> str:
    assert job.user is not None
    season_id, last_day = job.arguments["season_id"], dt.date.fromisoformat(job.arguments["last_day"])
    actor, season = actor_for(job.user, job.league), Plan(job.league).season(season_id)
    return close(season, actor, last_day, job.arguments["following"], job.arguments.get("basis"))


@desk_view(Role.STAFF)
def rollover_job(request: DeskRequest, league: League, id: int) -> HttpResponse:
    job = job_of(league, close_season, id)
    asked = job.arguments
    if job.error and (season := league.seasons.filter(pk=asked["season_id"], closed_at=None).first()):
        typed = {f"next-{name}": value for name, value in (asked["following"] or {}).items()}
        _forms, context = preview(typed | {"last_day": asked["last_day"]}, league, season, asked.get("basis"))
        if context.get("outdated"):
            return render(request, "desk/seasons/rollover.html", context)
    onward, failure = reverse("desk:seasons", args=[league.slug]), _("The season was not closed. %(reason)s")
    return report_back(request, job, _("Closing the season…"), onward, failure)
