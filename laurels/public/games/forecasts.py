"""The scale behind the chances of winning, and how well they have held up."""

from django.core.cache import caches
from django.http import Http404, HttpRequest, HttpResponse

from laurels.hosting.throttle import costly
from laurels.public.charts import calibration_chart
from laurels.public.rendering import league_page, show
from leagues.models import League
from ratings.engine.reading import Ratings
from ratings.formulas import chances
from ratings.stats import forecast
from ratings.stats.forecast import Fit
from ratings.systems.elo import ELO


def current_fit(ratings: Ratings) -> Fit:
    key = f"fit:{ratings.league.pk}:{ratings.league.revision}:{ratings.until.moment}"
    fit = caches["pages"].get_or_set(key, lambda: forecast.decided_games(ratings).fit(), timeout=None)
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
        fit=games.fit(),
        record=record,
        chart=calibration_chart(telling),
        worst=max(telling, key=lambda tenth: abs(tenth.gap), default=None),
        limits=forecast,
        usual_scale=chances.USUAL_SCALE,
    )
