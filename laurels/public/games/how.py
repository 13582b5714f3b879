"""How ranking works. Each system gives its own part."""

from django.http import HttpRequest, HttpResponse

from laurels.public.rendering import contents, league_page, show
from leagues.models import League
from ratings.engine.reading import RECENT_DAYS
from ratings.systems import shown_by, with_sources


@league_page
def how(request: HttpRequest, league: League) -> HttpResponse:
    # A pure circuit is not told about games, nor a pure club about seasons. A new league could become either.
    games, events = contents(request).has_games, contents(request).has_events
    plays, holds_events = games or not events, events or not games
    systems = [each for each in with_sources(shown_by(league)) if (plays if each.is_replayed else holds_events)]
    return show(request, "games/how.html", systems=systems, recent_days=RECENT_DAYS)
