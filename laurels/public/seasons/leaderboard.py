"""What a season's leaderboard shows besides its lines: scores, who qualifies, and the factions' leaders."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, pairwise
from typing import NamedTuple

from django.db.models import QuerySet
from pydantic_core import from_json

from laurels.public.results import names_of
from laurels.public.seasons.scores import Scores, event_names, split
from leagues.db.prepared import prepared
from leagues.models import Faction, Player, Season
from ratings.engine.reading import Ratings
from ratings.models import SeasonStanding
from ratings.ranking import Line
from ratings.seasons.explanation import team_limit
from ratings.seasons.honours import Outcome, Position
from ratings.seasons.scores import Counting
from ratings.tables import Choice

# A busy player can have hundreds of scores in a season. A row shows this many of the best.
IN_A_ROW = 16
MOST_DROPPED_IN_A_ROW = 4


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

    @property
    def team_limit(self) -> str:
        return team_limit(self.season.best_team_events)


def season_notes(ratings: Ratings, choice: Choice, lines: Sequence[Line]) -> SeasonNotes:
    """For the lines on one page of a season's table, or of a faction's."""
    season = choice.season
    assert season is not None
    outcome = ratings.points_in(season).outcome()
    leaders = faction_leaders(ratings, season, outcome)
    if choice.faction:
        leaders = [leader for leader in leaders if leader.position.faction_id == choice.faction.pk]
    routes = {leader.position.player_id: leader.route for leader in leaders if leader.route}
    inside = [not choice.faction and outcome.routes.get(line.player) == "rank" for line in lines]
    routes |= {line.player: "rank" for line, is_in in zip(lines, inside, strict=True) if is_in}
    is_in_order = all(above["rank"] <= below["rank"] for above, below in pairwise(lines))
    qualifiers = list(compress(lines, inside))
    last = qualifiers[-1].player if is_in_order and qualifiers and not inside[-1] else None
    scores, is_final = scores_of(ratings, season, choice.faction, lines), ratings.has_whole(season) and season.is_closed
    return SeasonNotes(season, ratings.as_of, is_final, not choice.faction, scores, routes, last, leaders)


@prepared
def stored_scores(
    season_id: int, faction_id: int | None, player_ids: list[int], highest: int | None, lowest: int | None
) -> QuerySet[SeasonStanding, object]:
    """Final ranks are the stored ones: they lead the index straight to these lines."""
    stored = SeasonStanding.objects.filter(season=season_id, faction=faction_id, player__id__among=player_ids)
    stored = stored if highest is None else stored.filter(rank__gte=highest, rank__lte=lowest)
    return stored.values_list("player_id", "scores_json", "counting")


def faction_leaders(ratings: Ratings, season: Season, outcome: Outcome) -> list[Leader]:
    players = names_of(Player, [each.player_id for each in outcome.faction_leaders], ratings.is_updating)
    factions = names_of(Faction, [each.faction_id or 0 for each in outcome.faction_leaders], ratings.is_updating)
    leaders = []
    for each in outcome.faction_leaders:
        if each.faction_id in factions and each.player_id in players:
            route = outcome.routes.get(each.player_id, "")
            route = route if route == "rank" or each.wins_a_place(season) else ""
            leaders.append(Leader(*factions[each.faction_id], *players[each.player_id], each, route))
    return sorted(leaders, key=lambda leader: (-leader.position.total, leader.faction, leader.player))


def scores_of(ratings: Ratings, season: Season, faction: Faction | None, lines: Sequence[Line]) -> dict[int, Scores]:
    counting = Counting.of(season, season.events.all()).for_table(season, faction)
    most = min(IN_A_ROW, (counting.best or IN_A_ROW) + MOST_DROPPED_IN_A_ROW)
    is_whole, ranks = ratings.has_whole(season), [line["rank"] for line in lines]
    span = (min(ranks), max(ranks)) if is_whole and ranks else (None, None)
    stored = stored_scores(season.pk, faction.pk if faction else None, [line.player for line in lines], *span)
    if not is_whole:
        held = set(season.events.filter(date__lte=ratings.as_of).values_list("id", flat=True))
        best = {player: [score for score in from_json(text) if score[0] in held] for player, text, _count in stored}
        counts = {player: counting.arrange(own) for player, own in best.items()}
    else:
        best = {player: from_json(text) for player, text, _count in stored}
        counts = {player: count for player, _text, count in stored}
    sizes = {line.player: line["events"] for line in lines}
    events = event_names(score for own in best.values() for score in own[:most])
    return {player: split(own[:most], sizes[player], counts[player], events) for player, own in best.items()}
