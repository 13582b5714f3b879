"""A season's club table and regional champions. Both follow from its overall table, and from who belongs where."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from leagues.history.kinds import values_of
from leagues.models import Belonging, Club, Season
from leagues.names.belonging import belongs_to, groups_of
from leagues.services.editing import Edit
from ratings.engine.arrays import first_of_run, run_starts
from ratings.engine.records import Array
from ratings.formulas.numbers import two_places
from ratings.ranking import Line, Ranking
from ratings.seasons.honours import Outcome, Position
from ratings.tables import Cell

# As every table's CSV begins, so “player” holds the club's name.
HEADER = ["rank", "player", "value", "members"]


class ClubTotal(NamedTuple):
    rank: int
    total: int
    members: int  # Those in the season's table.


class ClubLine(NamedTuple):
    club: Club
    rank: int
    value: Decimal
    members: int

    @property
    def row(self) -> list[Cell]:
        return [self.rank, self.club.name, self.value, self.members]


def club_totals(clubs: Array, totals: Array, best: int | None) -> dict[int, ClubTotal]:
    """By club, from each player's club, or 0, and total. Equal clubs share a rank."""
    order = np.lexsort((-totals, clubs))
    clubs, totals = (each[order[clubs[order] > 0]] for each in (clubs, totals))
    counts = True if best is None else np.arange(len(clubs)) - first_of_run(clubs) < best
    starts = np.flatnonzero(run_starts(clubs))
    sums = np.add.reduceat(totals * counts, starts)
    ranks = 1 + np.searchsorted(np.sort(-sums), -sums)
    lines = np.array([clubs[starts], ranks, sums, np.diff(starts, append=len(clubs))]).T.tolist()
    return {club: ClubTotal(*line) for club, *line in lines}


def club_table(season: Season, overall: Ranking) -> list[ClubLine]:
    found = club_totals(
        groups_of(overall.columns["player"], season, "club"), overall.columns["value"], season.best_per_club
    )
    clubs = sorted(Club.objects.filter(id__among=found), key=lambda club: (found[club.pk].rank, club.plain_name))
    return [ClubLine(club, own.rank, two_places(own.total), own.members) for club in clubs for own in [found[club.pk]]]


def members_lines(season: Season, overall: Ranking, club: Club, most: int) -> list[Line]:
    """With the ranks that they have in the whole table."""
    return replace(overall, passing=np.flatnonzero(belongs_to(overall.columns["player"], season, club))).lines(0, most)


def leads_a_region(regions: Array, ranks: Array, totals: Array) -> Array:
    """From each player's region, or 0, rank and total. Nobody leads on no points."""
    ids, rows = np.unique(regions, return_inverse=True)
    best = np.full(len(ids), ranks.max(initial=0))
    np.minimum.at(best, rows, ranks)
    return np.asarray((ranks == best[rows]) & (regions > 0) & (totals > 0))


def region_leaders(season: Season, overall: Ranking) -> dict[int, list[Line]]:
    """By region, with the ranks that they have in the whole table."""
    players = overall.columns["player"]
    regions = groups_of(players, season, "region")
    rows = np.flatnonzero(leads_a_region(regions, -overall.columns["merit"], overall.columns["value"]))
    region_of, leaders = dict(zip(players[rows].tolist(), regions[rows].tolist(), strict=True)), defaultdict(list)
    for line in replace(overall, passing=rows).lines():
        leaders[region_of[line.player]].append(line)
    return leaders


def belongings_in(season: Season, table: Sequence[Position]) -> list[Belonging]:
    """What closing the season would put on record. Nothing, if nobody in its table has a club or a region."""
    players, ranks, totals = np.array(sorted(each[1:] for each in table), int).reshape(-1, 3).T
    clubs, regions = groups_of(players, season, "club"), groups_of(players, season, "region")
    if not (clubs.any() or regions.any()):
        return []
    champions = {
        pk for pk, own in club_totals(clubs, totals, season.best_per_club).items() if own.rank == 1 and own.total
    }
    columns = (players, clubs, regions, leads_a_region(regions, ranks, totals))
    return [
        Belonging(
            season_id=season.pk,
            player_id=player,
            club_id=club or None,
            region_id=region or None,
            is_club_champion=club in champions,
            is_region_champion=leads,
        )
        for player, club, region, leads in zip(*(each.tolist() for each in columns), strict=True)
    ]


def record_belongings(edit: Edit, season: Season) -> None:
    """For a season that is about to close, whose lines are up to date. An earlier closing may have left some."""
    stored = {each.player_id: each for each in season.belongings.all()}
    new = []
    for fresh in belongings_in(season, Outcome.stored(season).table):
        if old := stored.pop(fresh.player_id, None):
            fresh.pk = old.pk
            if values_of(fresh) != values_of(old):
                edit.update([old], **values_of(fresh))
        else:
            new.append(fresh)
    for left_over in stored.values():
        edit.delete(left_over)
    edit.log("belonging", ((each.pk, None, values_of(each)) for each in Belonging.objects.bulk_create(new)))
