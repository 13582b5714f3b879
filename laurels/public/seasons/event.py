"""One event: its placings and points, awards, factions and games."""

from decimal import Decimal
from typing import NamedTuple

from django.db.models import Count, F, Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from pydantic_core import from_json

from laurels.public.paging import page_of
from laurels.public.rendering import league_page, show
from laurels.public.results import game_lines
from leagues.db import raw_rows
from leagues.models import Event, League
from ratings.formulas import season as formula
from ratings.seasons.explanation import Explanation
from ratings.seasons.totals import field_of

PLACINGS_ON_A_PAGE = 100
GAMES_ON_A_PAGE = 60
MOST_IN_A_LIST = 50


class Entrant(NamedTuple):
    player_id: int
    name: str
    slug: str
    place: int | None
    faction: str | None
    faction_slug: str | None
    score: float | None
    published: Decimal | None


ENTRANT = (
    *("player_id", "player__name", "player__slug", "place"),
    *("faction__name", "faction__slug", "score", "season_points"),
)


def public_event(league: League, slug: str) -> Event:
    return get_object_or_404(league.events.public().select_related("season"), slug=slug)


@league_page
def event(request: HttpRequest, league: League, slug: str) -> HttpResponse:
    event = public_event(league, slug)
    placings = event.placings.order_by(F("place").asc(nulls_last=True), "player__plain_name", "player_id")
    page = page_of(request, placings.values_list(*ENTRANT), PLACINGS_ON_A_PAGE)
    entrants = [Entrant(*row) for row in page]
    explanation = Explanation.of(
        event.season, field_of(page.paginator.count, event.attendance, event.rounds, event.days, event.weight)
    )
    worked_out = points_by_formula(explanation, entrants)
    points = points_on_record(event, entrants) if event.season.is_closed else worked_out
    factions = event.placings.exclude(faction=None).values_list("faction__name", "faction__slug")
    factions = factions.annotate(count=Count("*"), best=Min("place")).order_by("-count", "faction__plain_name")
    return show(
        request,
        "seasons/event.html",
        event=event,
        is_ahead=not page.paginator.count and (league.today() - event.date).days < event.days,
        entrants=entrants,
        page=page,
        explanation=explanation,
        points=points if league.uses_season else {},
        formula_has_changed=points != worked_out,
        awards=placings.exclude(award="").values_list("award", "player__name", "player__slug")[:MOST_IN_A_LIST],
        factions=factions[:MOST_IN_A_LIST],
        rounds=rounds_of(event),
        games=game_lines(league, event.games.order_by("round", "played_at", "id"), stop=GAMES_ON_A_PAGE),
    )


def points_by_formula(explanation: Explanation, entrants: list[Entrant]) -> dict[int, int]:
    """By player. Empty for an unranked event."""
    if not entrants or explanation.why_unranked:
        return {}
    earned = formula.points(explanation.rules, explanation.field, [(each.place, each.published) for each in entrants])
    return {each.player_id: points for each, points in zip(entrants, earned, strict=True)}


def points_on_record(event: Event, entrants: list[Entrant]) -> dict[int, int]:
    lines = event.season.standings.filter(faction=None, player__id__among=[each.player_id for each in entrants])
    return {
        player: points
        for player, scores in raw_rows(lines.values_list("player_id", "scores_json"))
        for event_id, _, points in from_json(scores)
        if event_id == event.pk
    }


def rounds_of(event: Event) -> dict[int, int]:
    """How many public games each round has."""
    return dict(event.games.public().values_list("round").annotate(count=Count("*")).order_by("round"))


@league_page
def event_games(request: HttpRequest, league: League, slug: str) -> HttpResponse:
    event = public_event(league, slug)
    rounds, games = rounds_of(event), event.games.order_by("round", "played_at", "id")
    chosen = next((round for round in rounds if str(round) == request.GET.get("round")), None)
    if chosen is not None:
        games = games.filter(round=chosen)
    page = page_of(request, range(sum(rounds.values()) if chosen is None else rounds[chosen]), GAMES_ON_A_PAGE)
    lines = game_lines(league, games, (page.number - 1) * GAMES_ON_A_PAGE, page.end_index())
    return show(request, "seasons/event_games.html", event=event, rounds=rounds, chosen=chosen, games=lines, page=page)
