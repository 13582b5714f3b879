"""The scale behind the chances of winning, and how well they have held up."""

from typing import NamedTuple

from django.core.cache import caches
from django.http import Http404, HttpRequest, HttpResponse

from laurels.hosting.throttle import costly
from laurels.public.charts import calibration_chart
from laurels.public.rendering import league_page, show
from leagues.models import League
from ratings.engine.reading import Ratings
from ratings.formulas import chances
from ratings.stats import forecast
from ratings.systems.elo import ELO


class Fit(NamedTuple):
    scale: float
    games: int

    @classmethod
    def to(cls, games: forecast.Decided) -> "Fit":
        return cls(games.scale(), len(games))

    @property
    def doubling_lead(self) -> float:
        return chances.doubling_lead(self.scale)

    @property
    def is_rough(self) -> bool:
        return self.games < forecast.ENOUGH_GAMES


def current_fit(ratings: Ratings) -> Fit:
    key = f"fit:{ratings.league.pk}:{ratings.league.revision}:{ratings.until.moment}"
    fit = caches["pages"].get_or_set(key, lambda: Fit.to(forecast.decided_games(ratings)), timeout=None)
    assert isinstance(fit, Fit)
    return fit


@league_page
@costly
def forecasts(request: HttpRequest, league: League) -> HttpResponse:
    if not ELO.is_used_by(league):
        raise Http404
    games = forecast.decided_games(Ratings(league))
    record = forecast.track_record(games)
    telling = [tenth for tenth in record.tenths if tenth.is_telling] if record else []
    return show(
        request,
        "games/forecasts.html",
        fit=Fit.to(games),
        record=record,
        chart=calibration_chart(telling),
        worst=max(telling, key=lambda tenth: abs(tenth.gap), default=None),
        limits=forecast,
        usual_scale=chances.USUAL_SCALE,
    )
