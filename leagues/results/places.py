"""Turning places and scores, as people write them, into the places that are kept."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import ceil, inf


def game_places(places: Sequence[float | None]) -> list[int | None]:
    """Only the order matters: 1, 1, 2 and 1.5, 1.5, 3 are both 1, 1, 3."""
    return list(ranks(*places))


@lru_cache(1024)
def ranks(*places: float | None) -> tuple[int | None, ...]:
    given = sorted([place for place in places if place is not None])
    return tuple([None if place is None else given.index(place) + 1 for place in places])


def event_places(places: Sequence[float | None]) -> list[int | None]:
    """Gaps stand, and only ties are put right."""
    ties = sorted(Counter(place for place in places if place is not None).items())
    following = [place for place, _ in ties[1:]]
    settled: dict[float | None, int | None] = {None: None}
    free = 1
    for index, (typed, size) in enumerate(ties):
        is_mean = typed % 1 != 0
        fills_the_gap = size > 1 and following[index : index + 1] == [free + size]
        first = free if fills_the_gap else max(free, ceil(typed - (size - 1) / 2) if is_mean else int(typed))
        settled[typed] = first
        free = first + size
    return [settled[place] for place in places]


def team_event_places(places: Sequence[float | None], teams: Sequence[str], entrants: int) -> list[int | None]:
    """Among the teams. Three pairs placed 1, 1, 3, 3, 5, 5 are first, second and third."""
    sides = [team or row for row, team in enumerate(teams)]
    typed = dict(zip(sides, places, strict=True))
    settled = event_places(list(typed.values()))
    if max(filter(None, settled), default=0) > entrants and game_places(places) == list(places):
        settled = game_places(list(typed.values()))
    return list(map(dict(zip(typed, settled, strict=True)).get, sides))


def places_from_scores(
    scores: Sequence[float | None],
    lowest_wins: bool,
    winners: Sequence[bool] = (),
    teams: Sequence[str] = (),
    finished: Sequence[bool] = (),
) -> list[int | None]:
    """Named winners, then those who finished, then the rest, each by score. Team-mates share their best.

    With no scores the losers are level, and with no winner either, nobody is placed.
    """
    has_scores = any(score is not None for score in scores)
    if not has_scores and not any(winners):
        return [None] * len(scores)
    sign = 1 if lowest_wins else -1
    merits = [
        (0, 0.0) if won else (2 if has_scores and not stayed else 1, inf if score is None else sign * score)
        for score, won, stayed in zip(
            scores, winners or [False] * len(scores), finished or [True] * len(scores), strict=True
        )
    ]
    order = sorted(merits)
    places = [order.index(merit) + 1 for merit in merits]
    return game_places(team_places(places, teams)) if any(teams) else [*places]


def team_places(places: Sequence[float | None], teams: Sequence[str]) -> list[float | None]:
    """Team-mates all take the best place that any of them has."""
    placed = sorted((place, team) for place, team in zip(places, teams, strict=True) if team and place is not None)
    best = {team: place for place, team in reversed(placed)}
    return [best.get(team, place) for place, team in zip(places, teams, strict=True)]
