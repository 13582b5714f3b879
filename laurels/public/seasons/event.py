"""One event: its placings and points, awards, factions and games."""

from django.db.models import Count, Min, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from pydantic_core import from_json

from laurels.public.paging import page_of
from laurels.public.placings.lines import COLUMNS, PlacingLine, by_team, byes_in, placings_in_order
from laurels.public.rendering import league_page, show
from laurels.public.results import GameLine, game_lines
from leagues.db import raw_rows
from leagues.models import Event, League
from leagues.models.games import GameQuerySet
from leagues.placings.method import TIE_BREAKS, Method
from ratings.formulas import season as formula
from ratings.seasons.explanation import Explanation
from ratings.seasons.totals import field_of

PLACINGS_ON_A_PAGE = 100
GAMES_ON_A_PAGE = 60
MOST_IN_A_LIST = 50


def public_event(league: League, slug: str) -> Event:
    return get_object_or_404(league.events.public().select_related("season"), slug=slug)


@league_page
def event(request: HttpRequest, league: League, slug: str) -> HttpResponse:
    event = public_event(league, slug)
    placings = placings_in_order(event)
    page = page_of(request, placings.values_list(*COLUMNS), PLACINGS_ON_A_PAGE)
    entrants = [PlacingLine(*row) for row in page]
    explanation = Explanation.of(
        event.season,
        field_of(
            page.paginator.count,
            event.attendance,
            event.rounds,
            event.days,
            event.weight,
            event.teams,
            event.final_of_id,
        ),
    )
    worked_out = points_by_formula(explanation, entrants)
    points = points_on_record(event, entrants) if event.season.is_closed else worked_out
    factions = event.placings.exclude(faction=None).values_list("faction__name", "faction__slug")
    factions = factions.annotate(count=Count("*"), best=Min("place")).order_by("-count", "faction__plain_name")
    method, is_not_over = Method.of(event), (league.today() - event.date).days < event.days
    rounds = rounds_of(event)
    latest = max(rounds) if is_not_over and len(rounds) > 1 else None  # While it is under way, that is all it lists.
    games = game_lines(league, games_in(event, latest), stop=GAMES_ON_A_PAGE)
    return show(
        request,
        "seasons/event.html",
        event=event,
        is_ahead=not page.paginator.count and is_not_over,
        is_under_way=is_not_over and event.date <= league.today() and not event.season.is_closed,
        method=method,
        ties=[TIE_BREAKS[name] for name in method.ties],
        teams=by_team(entrants),
        entrants=entrants,
        page=page,
        explanation=explanation,
        points=points if league.uses_season else {},
        formula_has_changed=points != worked_out,
        awards=placings.exclude(award="").values_list("award", "player__name", "player__slug")[:MOST_IN_A_LIST],
        factions=factions[:MOST_IN_A_LIST],
        rounds=rounds,
        games=games,
        byes=byes_beside(event, rounds, games, latest),
    )


def games_in(event: Event, round: int | None) -> GameQuerySet:
    games = event.games.order_by("round", "played_at", "id")
    return games if round is None else games.filter(round=round)


def byes_beside(event: Event, rounds: dict[int, int], games: list[GameLine], only: int | None) -> dict[int, object]:
    """Those of the rounds that are shown, or that have nothing else."""
    shown = {game.round for game in games}
    byes = byes_in(event, only) if rounds else {}
    return {round: own for round, own in byes.items() if round in shown or not rounds[round]}


def points_by_formula(explanation: Explanation, entrants: list[PlacingLine]) -> dict[int, int]:
    """By player. Empty for an unranked event."""
    if not entrants or explanation.why_unranked:
        return {}
    earned = formula.points(explanation.rules, explanation.field, [(each.place, each.published) for each in entrants])
    return {each.player_id: points for each, points in zip(entrants, earned, strict=True)}


def points_on_record(event: Event, entrants: list[PlacingLine]) -> dict[int, int]:
    lines = event.season.standings.filter(faction=None, player__id__among=[each.player_id for each in entrants])
    return {
        player: points
        for player, scores in raw_rows(lines.values_list("player_id", "scores_json"))
        for event_id, _, points in from_json(scores)
        if event_id == event.pk
    }


def rounds_of(event: Event) -> dict[int, int]:
    """How many public games each round has. One may have only byes so far."""
    rounds = event.games.not_hidden().values_list("round").order_by("round")
    return dict(rounds.annotate(count=Count("id", filter=Q(bye=""))))


@league_page
def event_games(request: HttpRequest, league: League, slug: str) -> HttpResponse:
    event = public_event(league, slug)
    rounds = rounds_of(event)
    chosen = next((round for round in rounds if str(round) == request.GET.get("round")), None)
    page = page_of(request, range(sum(rounds.values()) if chosen is None else rounds[chosen]), GAMES_ON_A_PAGE)
    lines = game_lines(league, games_in(event, chosen), (page.number - 1) * GAMES_ON_A_PAGE, page.end_index())
    byes, name = byes_beside(event, rounds, lines, chosen), "seasons/event_games.html"
    return show(request, name, event=event, rounds=rounds, chosen=chosen, games=lines, byes=byes, page=page)
