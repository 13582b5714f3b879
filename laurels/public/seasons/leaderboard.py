"""What a season's leaderboard shows besides its lines: scores, who qualifies, and the factions' leaders."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress, pairwise
from typing import NamedTuple

from django.db.models import QuerySet
from markupsafe import Markup
from pydantic_core import from_json

from laurels.public.results import names_of
from laurels.public.seasons.scores import event_names, split
from laurels.web.links import url
from leagues.db.prepared import prepared
from leagues.lasting import lasting
from leagues.models import Faction, Player, Season
from ratings.engine.reading import Ratings
from ratings.models import SeasonStanding
from ratings.ranking import Line
from ratings.seasons.explanation import team_limit
from ratings.seasons.honours import Outcome, Position
from ratings.seasons.scores import Score
from ratings.seasons.tables import counting_in, events_until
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
    scores: dict[int, tuple[Markup, int]]  # By player: the links to their best, and how many more there are.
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
    day, events_url = None if ratings.has_whole(season) else ratings.as_of, url("events", ratings.league.slug)
    listed = [(line.player, line["rank"], line["events"]) for line in lines]
    scores, is_final = scores_of(season, choice.faction, day, listed, events_url), not day and season.is_closed
    return SeasonNotes(season, ratings.as_of, is_final, not choice.faction, scores, routes, last, leaders)


@prepared
def stored_scores(
    season_id: int, faction_id: int | None, player_ids: list[int], highest: int | None, lowest: int | None
) -> QuerySet[SeasonStanding, object]:
    """Final ranks are the stored ones: they lead the index straight to these lines."""
    stored = SeasonStanding.objects.filter(season=season_id, faction=faction_id, player__id__among=player_ids)
    stored = stored if highest is None else stored.filter(rank__gte=highest, rank__lte=lowest)
    return stored.values_list("player_id", "scores_json", "counting")


lasting_names_of = lasting(names_of)


def faction_leaders(ratings: Ratings, season: Season, outcome: Outcome) -> list[Leader]:
    names = partial(names_of, must_be_public=True) if ratings.is_updating else lasting_names_of
    players = names(Player, [each.player_id for each in outcome.faction_leaders])
    factions = names(Faction, [each.faction_id or 0 for each in outcome.faction_leaders])
    leaders = []
    for each in outcome.faction_leaders:
        if each.faction_id and each.faction_id in factions and each.player_id in players:
            route = outcome.routes.get(each.player_id, "")
            route = route if route == "rank" or each.wins_a_place(season) else ""
            leaders.append(Leader(*factions[each.faction_id], *players[each.player_id], each, route))
    return sorted(leaders, key=lambda leader: (-leader.position.total, leader.faction, leader.player))


@lasting
def scores_of(
    season: Season, faction: Faction | None, day: dt.date | None, lines: list[tuple[int, int, int]], events_url: str
) -> dict[int, tuple[Markup, int]]:
    """Each line is a player, a rank and a number of events. No day means the whole season."""
    counting = counting_in(season).for_table(season, faction)
    most = min(IN_A_ROW, (counting.best or IN_A_ROW) + MOST_DROPPED_IN_A_ROW)
    ranks, sizes = [rank for _player, rank, _size in lines], {player: size for player, _rank, size in lines}
    span = (min(ranks), max(ranks)) if ranks and not day else (None, None)
    stored = stored_scores(season.pk, faction.pk if faction else None, list(sizes), *span)
    best: dict[int, list[Score]] = {player: from_json(text) for player, text, _count in stored}
    counts = {player: count for player, _text, count in stored}
    if day:
        held = set(events_until(season, day))
        best = {player: [score for score in own if score[0] in held] for player, own in best.items()}
        counts = {player: counting.arrange(own) for player, own in best.items()}
    events = event_names(score for own in best.values() for score in own[:most])
    shown = {player: split(own[:most], sizes[player], counts[player], events) for player, own in best.items()}
    return {player: (scores.links(events_url), scores.more) for player, scores in shown.items()}
