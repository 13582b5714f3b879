"""Who is in the field for a season's final, as places pass down from those who decline."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import TypeAlias

# The ways to a place.
RANK, FACTION, PASSED, WILDCARD = "rank", "faction", "passed", "wildcard"
# The rank and player of everyone who could qualify, in rank order.
Contenders: TypeAlias = Sequence[tuple[int, int]]


def level_groups(contenders: Iterable[tuple[int, int]]) -> Iterator[list[int]]:
    return ([player for _rank, player in group] for _rank, group in groupby(contenders, itemgetter(0)))


def qualifiers(contenders: Contenders, leaders: Iterable[int], places: int) -> dict[int, str]:
    """Each with their way. Everyone level on the line goes through."""
    routes: dict[int, str] = {}
    for group in level_groups(contenders):
        if len(routes) >= places:
            break
        routes |= dict.fromkeys(group, RANK)
    return routes | {player: FACTION for player in leaders if player not in routes}


def field(
    contenders: Contenders, qualified: Mapping[int, str], wildcards: Iterable[int], declined: Collection[int]
) -> dict[int, str]:
    """All who are offered a place, those who declined it too. Only a place from the top of the table passes down."""
    routes = {**qualified, **{player: WILDCARD for player in wildcards if player not in qualified}}
    free = sum(route == RANK and player in declined for player, route in routes.items())
    for group in level_groups([each for each in contenders if each[1] not in routes] if free else []):
        routes |= dict.fromkeys(group, PASSED)
        free -= sum(player not in declined for player in group)
        if free <= 0:
            break
    return routes
