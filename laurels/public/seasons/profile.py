"""What a profile shows of seasons: results, titles and the latest scores."""

from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Q, QuerySet
from pydantic_core import from_json

from laurels.public.seasons.advice import advice_for
from laurels.public.seasons.scores import Scores, event_names, split
from leagues.db.prepared import prepared
from leagues.models import Player, Season
from ratings.engine.reading import Ratings
from ratings.models import SeasonStanding
from ratings.seasons.honours import Position

ON_A_PROFILE = 30  # The best of what may be hundreds of scores.


class SeasonResult(NamedTuple):
    """The player's line in a season's table, or in that of a faction which they lead."""

    season: Season
    position: Position
    events: int
    scores_json: str
    faction: str | None
    faction_slug: str | None


@dataclass
class ProfileSeasons:
    results: list[SeasonResult]  # Overall, latest first.
    routes: dict[int, str]  # By season, the way in which they qualify: "rank" or "faction".
    titles: list[SeasonResult]
    latest: Season | None  # Of those that have begun.
    scores: Scores  # In that season.
    advice: str


SEASON_FIELDS = [field.attname for field in Season._meta.concrete_fields]
PROFILE_COLUMNS = (
    *Position._fields,
    *("events", "scores_json", "faction__name", "faction__slug"),
    *(f"season__{name}" for name in SEASON_FIELDS),
)


@prepared
def lines_of(player_id: int) -> QuerySet[SeasonStanding, object]:
    return SeasonStanding.objects.filter(Q(faction=None) | Q(rank=1), player=player_id).values_list(*PROFILE_COLUMNS)


def own_lines(player: Player) -> list[SeasonResult]:
    """Latest season first: the overall line, then any faction tables that the player leads."""
    rows = lines_of(player.pk)
    seasons = {row[8]: Season(*row[8:]) for row in rows if row[0] is None}
    lines = [SeasonResult._make((seasons[row[8]], Position(*row[:4]), *row[4:8])) for row in rows]
    return sorted(lines, key=lambda line: (-line.season.first_day.toordinal(), line.faction or ""))


def profile_seasons(ratings: Ratings, player: Player) -> ProfileSeasons | None:
    """None for a player with no season results."""
    lines = own_lines(player)
    if not lines:
        return None
    titles = [line for line in lines if line.season.is_closed and line.position.leads]
    qualifying = (line for line in reversed(lines) if line.position.qualifies(line.season))
    routes = {line.season.pk: "faction" if line.faction else "rank" for line in qualifying}
    today = ratings.league.today()
    begun = next((line for line in lines if line.season.first_day <= today), None)
    latest, scores = (begun.season, from_json(begun.scores_json)) if begun else (None, [])
    best = latest.best_overall if latest else None
    shown = split(scores[:ON_A_PROFILE], len(scores), best, event_names(scores[:ON_A_PROFILE]))
    advice = advice_for(ratings.league, latest, scores) if latest else ""
    return ProfileSeasons([line for line in lines if not line.faction], routes, titles, latest, shown, advice)
