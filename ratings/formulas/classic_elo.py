"""The chess formula, for any number of sides."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from math import exp, fsum, log

SPREAD = 400  # A lead of this much is odds of ten to one.
SCALE = SPREAD / log(10)  # The same curve, as exp(rating / SCALE).

Seats = tuple[bytes, bytes]  # Each one's side, as the number of that side's first seat; and each one's place.


def result(ours: int, theirs: int) -> float:
    """From two places: 1, ½ or 0."""
    return 1.0 if ours < theirs else 0.5 if ours == theirs else 0.0


def expected(ours: float, theirs: float) -> float:
    return 1.0 / (1.0 + exp((theirs - ours) / SCALE))


@lru_cache(maxsize=128)
def meetings(places: bytes) -> list[tuple[int, int, float]]:
    """Each pair of sides, with the first one's result. Most games end in one of a few ways."""
    return [(one, other, result(places[one], places[other])) for one, other in combinations(range(len(places)), 2)]


def every_place(ratings: Sequence[float], places: bytes) -> list[float]:
    """Each side's gain. What one of a pair gains the other loses, so each pair is worked out once."""
    others, gained = len(ratings) - 1, [0.0] * len(ratings)
    for one, other, scored in meetings(places):
        gain = (scored - expected(ratings[one], ratings[other])) / others
        gained[one] += gain
        gained[other] -= gain
    return gained


def shares(ratings: Sequence[float]) -> list[float]:
    """Each side's expected share of the win."""
    best = max(ratings)
    weights = [10 ** ((rating - best) / SPREAD) for rating in ratings]
    total = fsum(weights)
    return [weight / total for weight in weights]


def winner_only(ratings: Sequence[float], places: bytes) -> list[float]:
    """Each side's gain."""
    winners = places.count(1)
    return [(place == 1) / winners - share for place, share in zip(places, shares(ratings), strict=True)]


def side_ratings(ratings: Sequence[float], sides: Sequence[int]) -> dict[int, float]:
    """A team is one side, at its members' mean."""
    members: dict[int, list[float]] = {}
    for side, rating in zip(sides, ratings, strict=True):
        members.setdefault(side, []).append(rating)
    return {side: fsum(own) / len(own) for side, own in members.items()}


def gains(counts_places: bool, levels: dict[int, float], places: Sequence[int]) -> dict[int, float]:
    """By side, from each side's rating and each seat's place."""
    gain = every_place if counts_places else winner_only
    return dict(zip(levels, gain(list(levels.values()), bytes(places[side] for side in levels)), strict=True))


def play(counts_places: bool, ks: Iterator[float], ratings: Sequence[float], seats: Seats) -> list[float]:
    """Ratings after a game. It takes the next K for each seat."""
    sides, places = seats
    if len(set(sides)) == len(sides):  # With no teams, as in most games, each seat is its own side.
        gained = (every_place if counts_places else winner_only)(ratings, places)
    else:
        by_side = gains(counts_places, side_ratings(ratings, sides), places)
        gained = [*map(by_side.__getitem__, sides)]
    for seat, rating in enumerate(ratings):
        gained[seat] = rating + next(ks) * gained[seat]
    return gained
