"""A season's club table and regional champions. Both follow from its overall table, and from who belongs where."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from leagues.history.kinds import values_of
from leagues.models import Belonging, Club, Season
from leagues.names.belonging import who_belongs
from leagues.services.editing import Edit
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


def club_totals(totals: Iterable[tuple[int, int]], clubs: Mapping[int, int], best: int | None) -> dict[int, ClubTotal]:
    """By club, from each player's total. Equal clubs share a rank."""
    members = defaultdict(list)
    for player, total in totals:
        if player in clubs:
            members[clubs[player]].append(total)
    sums = {club: sum(sorted(own, reverse=True)[:best]) for club, own in members.items()}
    ranks: dict[int, int] = {}
    for place, total in enumerate(sorted(sums.values(), reverse=True), 1):
        ranks.setdefault(total, place)
    return {club: ClubTotal(ranks[total], total, len(members[club])) for club, total in sums.items()}


def club_table(season: Season, overall: Ranking) -> list[ClubLine]:
    totals = zip(overall.columns["player"].tolist(), overall.columns["value"].tolist(), strict=True)
    found = club_totals(totals, who_belongs(season, "club"), season.best_per_club)
    clubs = sorted(Club.objects.filter(id__among=found), key=lambda club: (found[club.pk].rank, club.plain_name))
    return [ClubLine(club, own.rank, two_places(own.total), own.members) for club in clubs for own in [found[club.pk]]]


def lines_among(overall: Ranking, players: Sequence[int], most: int | None = None) -> list[Line]:
    """With the ranks that they have in the whole table."""
    return replace(overall, passing=np.flatnonzero(np.isin(overall.columns["player"], players))).lines(0, most)


def region_leaders(table: Iterable[tuple[int, int, int]], regions: Mapping[int, int]) -> list[int]:
    """From each player's id, rank and total, in rank order. Nobody leads on no points."""
    best: dict[int, int] = {}
    return [
        player
        for player, rank, total in table
        if total and player in regions and best.setdefault(regions[player], rank) == rank
    ]


def belongings_in(season: Season, table: Sequence[Position]) -> list[Belonging]:
    """What closing the season would put on record. Nothing, if nobody in its table has a club or a region."""
    clubs, regions = who_belongs(season, "club"), who_belongs(season, "region")
    if not any(each.player_id in clubs or each.player_id in regions for each in table):
        return []
    totals = club_totals(((each.player_id, each.total) for each in table), clubs, season.best_per_club)
    champion_clubs = {club for club, own in totals.items() if own.rank == 1 and own.total}
    champions = set(region_leaders((each[1:] for each in table), regions))
    return [
        Belonging(
            season_id=season.pk,
            player_id=player,
            club_id=clubs.get(player),
            region_id=regions.get(player),
            is_club_champion=clubs.get(player) in champion_clubs,
            is_region_champion=player in champions,
        )
        for player in sorted(each.player_id for each in table)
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


def leading_lines(overall: Ranking, regions: Mapping[int, int]) -> list[Line]:
    """Those of each region's leaders."""
    player, merit, total = (overall.columns[name] for name in ("player", "merit", "value"))
    table = np.array([player, -merit, total])[:, np.argsort(-merit)]
    return lines_among(overall, region_leaders(zip(*table.tolist(), strict=True), regions))
