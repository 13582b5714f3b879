"""The points for every place at an event of any size, under any season's rules."""

from decimal import Decimal
from functools import partial

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from laurels.public.paging import page_of
from laurels.public.rendering import league_page, show
from laurels.public.seasons.archive import require_season_points
from laurels.public.seasons.events import season_options
from laurels.public.seasons.profile import USUAL_ENTRANTS
from leagues import limits
from leagues.models import League
from leagues.seasons.dates import season_holding
from ratings.choosing import season_after, season_named
from ratings.formulas.season import Field
from ratings.seasons.explanation import Explanation

PLACES_ON_A_PAGE = 100


class EventShape(forms.Form):
    players = forms.IntegerField(label=_("Players"), min_value=1, max_value=limits.ATTENDANCE)
    of = forms.ChoiceField(
        label=_("Counted as"), choices=[("", _("Single players")), ("teams", _("Teams"))], required=False
    )
    rounds = forms.IntegerField(label=_("Rounds"), min_value=1, max_value=limits.ROUNDS, required=False)
    days = forms.IntegerField(label=_("Days"), min_value=1, max_value=limits.DAYS, required=False)
    weight = forms.DecimalField(
        label=_("Weight"), min_value=0, max_value=limits.WEIGHT, decimal_places=3, required=False
    )

    def shape(self) -> Field:
        given = self.cleaned_data
        weight = Decimal(1) if given["weight"] is None else given["weight"]
        return Field(given["players"], given["rounds"], given["days"] or 1, weight, given["of"] == "teams")


@league_page
def calculator(request: HttpRequest, league: League) -> HttpResponse:
    require_season_points(league)
    name = request.GET.get("season")  # With none, the rules that an event held today would have.
    season = season_named(league, name) if name else season_holding(league, league.today())
    usual = {"players": USUAL_ENTRANTS, "rounds": max(season.minimum_rounds, 1), "days": 1, "weight": 1}
    given = request.GET.dict()
    form = EventShape(given if "players" in given else usual | given)
    following = season_after(league, season) if season.is_closed and not name else None
    seasons, template = season_options(league.pk), "seasons/calculator.html"
    shown = partial(show, request, template, season=season, seasons=seasons, form=form, next_season=following)
    if not form.is_valid():
        return shown(explanation=None)
    explanation = Explanation.of(season, form.shape())
    page = page_of(request, range(1, explanation.field.entrants + 1), PLACES_ON_A_PAGE)
    earned = list(zip(page, explanation.points(*page), strict=True))
    return shown(explanation=explanation, page=page, earned=earned)
