"""A player's seasons of games: their value in each table, and what they carried into it."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from leagues.models import Player, Season
from ratings.engine.layout import carried_fields
from ratings.engine.reading import Ratings
from ratings.engine.records import Array
from ratings.engine.scopes import BY_SEASON
from ratings.engine.seasons import Seasons, lines_for, rank_field
from ratings.explanations import Step, plainly
from ratings.formulas import carry_over
from ratings.ranking import Line
from ratings.stats.career import Career
from ratings.systems import season_tables
from ratings.systems.base import System
from ratings.systems.elo import figure
from ratings.tables import Choice

# A closed season has its ranks on record. In an open one a rank takes the whole table, so only the latest have one.
OPEN_SEASONS_RANKED = 2


def carried_over(seasons: Seasons, system: System, standing: np.void) -> Iterator[Step]:
    """How a player came by the value on which they opened a season, unless that was simply the start."""
    if not system.figure:
        return
    final, season_id = (standing[name].item() for name in carried_fields(system))
    if earlier := seasons.by_id.get(season_id):
        league = seasons.league_in(int(standing["group"]))
        start, percent = system.field(system.figure).start_in(league), league.carry_over
        exact = carry_over.opening(start, final, percent, is_whole=False)
        whole = carry_over.opening(start, final, percent, is_whole=True) if isinstance(final, int) else exact
        words = _("A new season opens with %(percent)s%% carried over from season %(season)s")
        written = f"{figure(start)} + {plainly(Decimal(percent) / 100)} × ({figure(final)} − {figure(start)})"
        facts = {"percent": percent, "season": earlier.name}
        yield Step(words % facts, written, figure(exact), None if whole == exact else whole)


class Value(NamedTuple):
    shown: str
    rank: int | None  # None if provisional, or not worked out.
    games_to_go: int  # Until they have a rank, where that is worked out.
    opening: list[Step]


class SeasonPlayed(NamedTuple):
    season: Season
    games: int
    is_final: bool
    values: dict[System, Value]


def seasons_played(ratings: Ratings, player: Player, career: Career, most: int) -> list[SeasonPlayed]:
    """The latest so many, latest first."""
    systems = [system for system in season_tables(ratings.league) if system in ratings.kept_in(BY_SEASON)]
    if not (systems and career):
        return []
    ids, games = np.unique(ratings.seasons.holding(career.records["moment"]), return_counts=True)
    counts = dict(zip(ids.tolist(), games.tolist(), strict=True))
    latest = [season for season in reversed(ratings.seasons.by_id.values()) if season.pk in counts][:most]
    ranked = [season for season in latest if season.pk not in ratings.seasons.records][:OPEN_SEASONS_RANKED]
    replayed = ratings.seasons_of_player(player.pk, [season.pk for season in latest])
    return [
        SeasonPlayed(
            season,
            counts[season.pk],
            season.pk in ratings.seasons.records,
            dict(values_in(ratings, systems, season, player, replayed, season in ranked)),
        )
        for season in latest
    ]


def values_in(
    ratings: Ratings, systems: list[System], season: Season, player: Player, replayed: Array, with_ranks: bool
) -> Iterator[tuple[System, Value]]:
    who = np.array([player.pk])
    as_replayed = lines_for(replayed, season.pk, who)
    for system in systems:
        record = ratings.seasons.record_of(season.pk, system)
        own = lines_for(record.standings_with(who), season.pk, who) if record else as_replayed
        if not own[system.counted.games][0]:
            continue
        found = system.line_of(ratings, Choice(season=season), player) if with_ranks else None
        rank, to_go = (found.line.rank, found.line.figures.get("games_to_go", 0)) if found else (None, 0)
        if rank_field(system) in (own.dtype.names or ()):
            rank = own[rank_field(system)].item()
        figures = {name: each.item() for name, each in system.measures(own).items()}
        shown = system.columns[0].shown(Line(player.pk, player.name, player.slug, 0, figures))
        opening = carried_over(ratings.seasons, system, own[0])
        yield system, Value(f"{shown}{system.unit}", rank or None, to_go, [*opening])
