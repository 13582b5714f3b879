"""What a season's leaderboard shows besides its lines: scores, who qualifies, and the factions' leaders."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from django.db.models import QuerySet
from django.db.models.functions import Left
from pydantic_core import from_json

from laurels.public.seasons.scores import Scores, event_names, split
from leagues.db.prepared import prepared
from leagues.models import Faction, Player, Season
from ratings.engine.reading import Ratings
from ratings.formulas import season as formula
from ratings.models import SeasonStanding
from ratings.ranking import Line
from ratings.seasons.honours import Outcome, Position, faction_winners
from ratings.seasons.totals import lines_as_of
from ratings.tables import Choice

# A busy player can have hundreds of scores in a season. A row shows this many of the best.
IN_A_ROW = 16
MOST_DROPPED_IN_A_ROW = 4
LONGEST_SCORE = 36  # Characters of JSON, so that a row's scores can be read without the hundreds after them.


class Leader(NamedTuple):
    faction: str
    faction_slug: str
    player: str
    player_slug: str
    position: Position
    route: str  # As SeasonNotes.routes, or blank.


@dataclass
class SeasonNotes:
    season: Season
    as_of: dt.date | None
    is_final: bool
    is_overall: bool
    scores: dict[int, Scores]  # By player.
    # By player: "rank" or "faction", the way in which they qualify.
    routes: dict[int, str]
    # The player under whom the qualification line is drawn, if it is on this page.
    last_qualifier: int | None
    leaders: list[Leader]


def season_notes(ratings: Ratings, choice: Choice, lines: Sequence[Line]) -> SeasonNotes:
    """For the lines on one page of a season's table, or of a faction's."""
    season = choice.season
    assert season is not None
    is_stored = ratings.has_whole(season)
    leaders = faction_leaders(ratings, season) if is_stored else faction_leaders_as_of(ratings, season)
    if choice.faction:
        leaders = [leader for leader in leaders if leader.position.faction_id == choice.faction.pk]
    routes = {leader.position.player_id: leader.route for leader in leaders if leader.route}
    inside = [
        not choice.faction and formula.qualifies_overall(line.rank, line["value"], season.qualifiers) for line in lines
    ]
    routes |= {line.player: "rank" for line, is_in in zip(lines, inside, strict=True) if is_in}
    is_in_order = all(above.rank <= below.rank for above, below in pairwise(lines))
    last = lines[sum(inside) - 1].player if is_in_order and 0 < sum(inside) < len(lines) else None
    scores, is_final = scores_of(ratings, choice, lines, is_stored), is_stored and season.is_closed
    return SeasonNotes(season, ratings.as_of, is_final, not choice.faction, scores, routes, last, leaders)


@prepared
def leading_lines(league_id: int, season_id: int, *, must_be_public: bool) -> QuerySet[SeasonStanding, object]:
    winners = faction_winners(league_id).filter(season=season_id)
    if must_be_public:
        winners = winners.filter(player__in=Player.objects.public().filter(league=league_id))
        winners = winners.filter(faction__in=Faction.objects.public().filter(league=league_id))
    return winners.values_list("faction__name", "faction__slug", "player__name", "player__slug", *Position._fields)


@prepared
def top_players(season_id: int, qualifiers: int) -> QuerySet[SeasonStanding, object]:
    overall = SeasonStanding.objects.filter(season=season_id, faction=None)
    return overall.filter(rank__lte=qualifiers, total__gt=0).values_list("player_id")


@prepared
def stored_scores(
    season_id: int, faction_id: int | None, player_ids: list[int], ranks: set[int] | None, *, most: int
) -> QuerySet[SeasonStanding, object]:
    """Final ranks are the stored ones: they lead the index straight to these lines, whose first scores are enough."""
    stored = SeasonStanding.objects.filter(season=season_id, faction=faction_id, player__id__among=player_ids)
    if ranks is None:
        return stored.values_list("player_id", "scores_json")
    return stored.filter(rank__among=ranks).values_list("player_id", Left("scores_json", most * LONGEST_SCORE))


def faction_leaders(ratings: Ratings, season: Season) -> list[Leader]:
    stored = leading_lines(season.league_id, season.pk, must_be_public=ratings.is_updating)
    rows = [(row[:4], Position(*row[4:])) for row in stored]
    by_rank = {player for (player,) in top_players(season.pk, season.qualifiers)} if rows else set()
    return with_routes(season, rows, by_rank)


def faction_leaders_as_of(ratings: Ratings, season: Season) -> list[Leader]:
    assert ratings.as_of
    positions = (Position(*line[:4]) for line in lines_as_of(season, season.standings.all(), ratings.as_of))
    outcome = Outcome.of(positions, season)
    players = {row[0]: row[2:] for row in ratings.names([each.player_id for each in outcome.faction_leaders])}
    named = Faction.objects.public().filter(id__among=[each.faction_id for each in outcome.faction_leaders])
    factions = {row[0]: row[1:] for row in named.values_list("id", "name", "slug")}
    rows = [
        (factions[each.faction_id] + players[each.player_id], each)
        for each in outcome.faction_leaders
        if each.faction_id in factions and each.player_id in players
    ]
    return with_routes(season, rows, {each.player_id for each in outcome.table if each.qualifies(season)})


def with_routes(season: Season, rows: Iterable[tuple[Sequence[str], Position]], by_rank: set[int]) -> list[Leader]:
    """Each row is a Leader's names and slugs, and position."""
    leaders = []
    for names, position in rows:
        route = "rank" if position.player_id in by_rank else "faction" if position.qualifies(season) else ""
        leaders.append(Leader._make((*names, position, route)))
    return sorted(leaders, key=lambda leader: (-leader.position.total, leader.faction, leader.player))


def scores_of(ratings: Ratings, choice: Choice, lines: Sequence[Line], is_stored: bool) -> dict[int, Scores]:
    season = choice.season
    assert season is not None
    best = season.best_per_faction if choice.faction else season.best_overall
    most = min(IN_A_ROW, (best or IN_A_ROW) + MOST_DROPPED_IN_A_ROW)
    ranks, faction_id = {line.rank for line in lines} if is_stored else None, getattr(choice.faction, "pk", None)
    stored = stored_scores(season.pk, faction_id, [line.player for line in lines], ranks, most=most)
    if is_stored:
        every = {player: from_json(text, allow_partial=True) for player, text in stored}
    else:
        held = set(season.events.filter(date__lte=ratings.as_of).values_list("id", flat=True))
        every = {player: [score for score in from_json(text) if score[0] in held] for player, text in stored}
    events = event_names(score for own in every.values() for score in own[:most])
    counts = {line.player: line["events"] for line in lines}
    return {player: split(own[:most], counts[player], best, events) for player, own in every.items()}
