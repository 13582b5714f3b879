"""How ranking works, from the league's own settings and the formulas' own numbers."""

from django.http import HttpRequest, HttpResponse

from laurels.public.games.explanations.steps import plainly
from laurels.public.rendering import league_page, show
from leagues import limits
from leagues.models import League
from ratings import titles
from ratings.engine import reading
from ratings.formulas import championship, elo, pgp, score, season


@league_page
def how(request: HttpRequest, league: League) -> HttpResponse:
    current = league.seasons.filter(first_day__lte=league.today()).last()
    return show(
        request,
        "games/how.html",
        score=score,
        championship=championship,
        elo=elo,
        pgp=pgp,
        masters=season,
        titles=titles,
        usual_turns=limits.USUAL_TURNS,
        recent_days=reading.RECENT_DAYS,
        even_win=elo.play(float(league.elo_k), [elo.START] * 2, [elo.success(place, 1, 2) for place in (1, 2)])[0],
        season=current,
        rules=current or league,
        plainly=plainly,
    )
