"""A season's game tables: as they would go on record, putting them there, and keeping the record through a merge."""

import datetime as dt
from hashlib import blake2b

import numpy as np
from django.utils.translation import gettext as _
from pydantic_core import to_jsonable_python

from leagues.db import delete_rows, insert_rows
from leagues.errors import SeasonClosed
from leagues.models import League, Season, Seat
from leagues.seasons.dates import DAY
from leagues.seasons.games import Replacement
from leagues.seasons.plans import Plan
from leagues.services.editing import Edit
from ratings.engine.arrays import packed_runs
from ratings.engine.reading import NO_PAGES, Ratings, Trial
from ratings.engine.records import Array
from ratings.engine.scopes import BY_SEASON
from ratings.engine.seasons import PLAYERS_IN_A_RECORD_PAGE, Record, Seasons, rank_field
from ratings.models import Medal, RecordPage, SeasonRecord
from ratings.systems import season_tables
from ratings.tables import Choice

PODIUM = 3
# Besides each system's own, the league's settings that a closed season keeps.
KEPT_SETTINGS = ("carry_over", "minimum_games")


class FinalTables:
    """Of an open season, with its dates as planned. Make it inside `snapshot()` or an edit."""

    def __init__(self, plan: Plan, season: Season) -> None:
        self.season, self.ratings = season, planned_ratings(plan, season)
        self.rankings = {each: each.rank(self.ratings, Choice(season=season)) for each in season_tables(plan.league)}

    @property
    def digest(self) -> str:
        """Of every figure in them."""
        digest = blake2b()
        for ranking in self.rankings.values():
            for column in ranking.columns.values():
                digest.update(column.tobytes())
        return digest.hexdigest()

    def save(self) -> None:
        league, systems = self.ratings.league, self.ratings.kept_in(BY_SEASON)
        standings = self.ratings.standings(BY_SEASON, self.season.pk)
        fields = [*standings.dtype.descr, *((rank_field(system), "<i4") for system in self.rankings)]
        recorded, medals = np.zeros(len(standings), fields), []
        recorded[list(standings.dtype.names or ())] = standings
        for system, ranking in self.rankings.items():
            lines = ranking.lines()
            rows = np.searchsorted(standings["player"], [line.player for line in lines])
            recorded[rank_field(system)][rows] = [line.rank or 0 for line in lines]
            medals += [
                (self.season.pk, system.name, line.player, line.rank, f"{system.columns[0].shown(line)}{system.unit}")
                for line in lines
                if line.rank and line.rank <= PODIUM
            ]
        names = [*KEPT_SETTINGS, *(name for system in systems for name in system.settings)]
        settings = to_jsonable_python({name: getattr(league, name) for name in names})
        named = " ".join(system.name for system in systems)
        SeasonRecord.objects.create(season=self.season, systems=named, settings=settings, fields=fields)
        write_pages(self.season, recorded)
        insert_rows(Medal, ["season_id", "system", "player_id", "rank", "value"], medals)


def planned_ratings(plan: Plan, season: Season) -> Ratings:
    """The stored tables serve, unless they are behind or the plan moves games."""
    league, systems = plan.league, season_tables(plan.league)
    stored = Ratings(league)
    is_behind = (
        stored.store.generation == NO_PAGES
        or not set(systems) <= set(stored.kept_in(BY_SEASON))
        or league.pending.filter(played_at__lt=league.start_of(season.last_day + DAY)).exists()
    )
    if not (is_behind or plan.redated_from):
        return stored
    seasons = Seasons(league, plan.seasons)
    return Trial(league, systems, season.last_day, seasons=seasons, since=first_day_that_matters(seasons, season))


def first_day_that_matters(seasons: Seasons, season: Season) -> dt.date:
    """A carry-over reaches back through every season that has no record to read."""
    carried = [system for system in season_tables(seasons.league) if system.figure and seasons.league.carry_over]
    unrecorded = (it for pk, it in seasons.by_id.items() if not all(seasons.record_of(pk, each) for each in carried))
    return min(each.first_day for each in (season, *unrecorded))


def write_pages(season: Season, standings: Array) -> None:
    delete_rows(RecordPage.objects.filter(record=season.pk))
    blocks = packed_runs(standings["player"] // PLAYERS_IN_A_RECORD_PAGE, standings)
    insert_rows(RecordPage, ["record_id", "block", "data"], ((season.pk, *each) for each in blocks), binary=True)


def put_on_record(plan: Plan, season: Season) -> None:
    """Before the plan is carried out. Any record from before a reopening goes."""
    SeasonRecord.objects.filter(season=season.pk).delete()
    if season_tables(plan.league):
        FinalTables(plan, season).save()


def take_off_record(edit: Edit, season: Season) -> None:
    """The record stays to compare with, but the season is played under today's settings again."""
    delete_rows(Medal.objects.filter(season=season))
    if edit.league.has_game_seasons:
        edit.replay(edit.league.start_of(season.first_day))


def as_last_closed(league: League, season: Season) -> Ratings | None:
    """Ratings in which a reopened season's tables are those that it had on record."""
    if not (stored := SeasonRecord.objects.filter(season=season.pk).first()):
        return None
    ratings = Ratings(league)
    ratings.seasons.records[season.pk] = Record(stored)
    return ratings


def follow_replacement(edit: Edit, replacement: Replacement, **signal: object) -> None:
    """Refuses unless the line passes whole to someone who has none, so that no figure changes."""
    season, old, new = replacement
    if not (stored := SeasonRecord.objects.filter(season=season).first()):
        return
    standings = Record(stored).standings.copy()
    span = (edit.league.start_of(season.first_day), edit.league.start_of(season.last_day + DAY))
    left = Seat.objects.filter(player=old, game__counts=True, game__played_at__gte=span[0], game__played_at__lt=span[1])
    if new in standings["player"] or left.exists():
        message = _("That would change the tables of season %(name)s, which is closed. Reopen it under Seasons first.")
        raise SeasonClosed(message % {"name": season.name})
    standings["player"][standings["player"] == old] = new
    write_pages(season, standings.take(np.argsort(standings["player"])))
    Medal.objects.filter(season=season, player=old).update(player=new)
