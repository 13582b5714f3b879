"""The chess formula, for any number of sides."""

from collections.abc import Sequence
from math import fsum, log

SPREAD = 400  # A lead of this much is odds of ten to one.
SCALE = SPREAD / log(10)  # The same curve, as exp(rating / SCALE).

Seat = tuple[int, int, float]  # Its side, as the number of that side's first seat; its place; and its K.


def result(ours: int, theirs: int) -> float:
    """From two places: 1, ½ or 0."""
    return 1.0 if ours < theirs else 0.5 if ours == theirs else 0.0


def expected(ours: float, theirs: float) -> float:
    return 1 / (1 + 10 ** ((theirs - ours) / SPREAD))


def every_place(ratings: Sequence[float], places: Sequence[int]) -> list[float]:
    """Each side's gain. Meeting itself adds nothing, and fsum gives the same answer in any order."""
    sides = list(zip(ratings, places, strict=True))
    return [
        fsum([result(place, other) - expected(ours, theirs) for theirs, other in sides]) / (len(sides) - 1)
        for ours, place in sides
    ]


def shares(ratings: Sequence[float]) -> list[float]:
    """Each side's expected share of the win."""
    best = max(ratings)
    weights = [10 ** ((rating - best) / SPREAD) for rating in ratings]
    total = fsum(weights)
    return [weight / total for weight in weights]


def winner_only(ratings: Sequence[float], places: Sequence[int]) -> list[float]:
    """Each side's gain."""
    winners = places.count(1)
    return [(place == 1) / winners - share for place, share in zip(places, shares(ratings), strict=True)]


def side_ratings(ratings: Sequence[float], sides: Sequence[int]) -> dict[int, float]:
    """A team is one side, at its members' mean."""
    if len(set(sides)) == len(sides):
        return dict(enumerate(ratings))
    members: dict[int, list[float]] = {}
    for side, rating in zip(sides, ratings, strict=True):
        members.setdefault(side, []).append(rating)
    return {side: fsum(own) / len(own) for side, own in members.items()}


def gains(counts_places: bool, levels: dict[int, float], places: Sequence[int]) -> dict[int, float]:
    """By side, from each side's rating and each seat's place."""
    gain = every_place if counts_places else winner_only
    return dict(zip(levels, gain(list(levels.values()), [places[side] for side in levels]), strict=True))


def play(counts_places: bool, ratings: Sequence[float], seats: Sequence[Seat]) -> list[float]:
    """Ratings after a game."""
    sides, places, ks = zip(*seats, strict=True)
    gained = gains(counts_places, side_ratings(ratings, sides), places)
    return [rating + k * gained[side] for rating, side, k in zip(ratings, sides, ks, strict=True)]
