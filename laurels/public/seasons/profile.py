"""What a profile shows of seasons: results, titles, the latest scores, and what result would improve the total."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from pydantic_core import from_json

from laurels.public.seasons.scores import Scores, event_names, split
from laurels.web.wording import day, figure, place
from leagues.db.prepared import prepared
from leagues.models import Event, League, Player, Scheme, Season
from ratings.choosing import season_after
from ratings.formulas import season as formula
from ratings.models import SeasonStanding
from ratings.seasons.explanation import team_limit
from ratings.seasons.honours import Position, qualifies_by_rank
from ratings.seasons.scores import Counting, Score
from ratings.seasons.totals import rules_of

USUAL_ENTRANTS = 20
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


def routes_of(lines: Sequence[SeasonResult]) -> dict[int, str]:
    overall = [line for line in lines if not line.faction and line.events >= line.season.minimum_events]
    eligible = {line.season.pk for line in overall}
    led = {line.season.pk for line in lines if line.faction and line.position.wins_a_place(line.season)}
    by_rank = {line.season.pk: "rank" for line in overall if qualifies_by_rank(line.season, line.position)}
    return dict.fromkeys(led & eligible, "faction") | by_rank


def profile_seasons(league: League, player: Player) -> ProfileSeasons | None:
    """None for a player with no season results."""
    lines = own_lines(player)
    if not lines:
        return None
    titles = [line for line in lines if line.season.is_closed and line.position.leads]
    routes = routes_of(lines)
    today = league.today()
    begun = next((line for line in lines if line.season.first_day <= today), None)
    latest, scores = (begun.season, from_json(begun.scores_json)) if begun else (None, [])
    counting = Counting.of(latest, Event.objects.filter(season=latest)) if latest else Counting(None)
    count = counting.arrange(scores)
    shown = split(scores[:ON_A_PROFILE], len(scores), count, event_names(scores[:ON_A_PROFILE]))
    advice = advice_for(league, latest, scores[:count], counting) if latest else ""
    return ProfileSeasons([line for line in lines if not line.faction], routes, titles, latest, shown, advice)


def advice_for(league: League, played: Season, scores: Sequence[Score], counting: Counting) -> str:
    """From a player's latest season and their counting scores in it, highest first. Play may have moved on since."""
    today, following = league.today(), season_after(league, played)
    if following is None:
        return "" if played.is_closed else what_would_help(played, scores, today, counting.of_teams(scores))
    facts = {"name": following.name, "day": day(following.first_day)}
    if following.first_day > today:
        return _("Season %(name)s starts on %(day)s.") % facts
    if following.is_closed or following.last_day < today:
        return _("You have no scores in season %(name)s.") % facts
    return _("You have no scores in season %(name)s yet, so your next is added in full.") % facts


def what_would_help(season: Season, scores: Sequence[Score], today: dt.date, of_teams: Sequence[Score] = ()) -> str:
    best = season.best_overall
    if best is None:
        advice = _("Every result counts this season, so any points you score are added to your total.")
    elif len(scores) < best:
        message = _("You have %(count)s of your %(best)s counting scores, so your next is added in full.")
        advice = message % {"count": len(scores), "best": best}
    else:
        lowest = scores[best - 1][2]
        message = _("Your lowest counting score is %(lowest)s; %(remedy)s.")
        advice = message % {"lowest": figure(lowest / 100), "remedy": remedy(rules_of(season), lowest)}
    if season.best_team_events is not None and len(of_teams) >= season.best_team_events:
        advice = f"{advice} {_('That is for an event of single players.')} {team_limit(season.best_team_events)}"
        if of_teams:
            message = _("Another would have to beat your %(lowest)s, and would take its place.")
            advice += " " + message % {"lowest": figure(of_teams[-1][2] / 100)}
    if season.last_day < today:
        return advice + " " + _("The season has ended, so only a result not yet entered can change it.")
    return advice


def remedy(rules: formula.Rules, lowest: int) -> str:
    if rules.scheme == Scheme.PUBLISHED:
        return _("any result worth more improves your total")
    for field, event in examples(rules):
        if (places := formula.places_beating(rules, field, lowest)) == 1:
            return _("winning %(event)s improves your total") % {"event": event}
        if places:
            return _("%(place)s or better at %(event)s improves your total") % {"place": place(places), "event": event}
    return _("no event of ordinary weight can beat it")


def examples(rules: formula.Rules) -> Iterator[tuple[formula.Field, str]]:
    """Events worth ever more, from the most common kind."""
    if rules.scheme == Scheme.TABLE:
        yield formula.Field(len(rules.table)), _("any event")
        return
    usual = max(USUAL_ENTRANTS, rules.minimum_players)
    largest = max(usual, rules.attendance_cap)
    for size in (usual, largest):
        yield formula.Field(size), _("a %(size)s-player one-day event") % {"size": size}
    rounds = max(formula.WEEKEND_ROUNDS, rules.minimum_rounds)
    weekend = _("a %(size)s-player two-day event of %(rounds)s rounds") % {"size": largest, "rounds": rounds}
    yield formula.Field(largest, rounds, formula.WEEKEND_DAYS), weekend
