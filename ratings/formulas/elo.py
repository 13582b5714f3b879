"""Board Game Arena's Elo of 2012. It is not on the chess scale."""

from collections.abc import Iterator, Sequence
from math import fsum

from ratings.formulas.numbers import Numbers

START = 1500.0
SPREAD = 470


def success(place: Numbers, tied: Numbers, size: Numbers) -> Numbers:
    """From +470 for first to −470 for last. The `tied` seats on one place take the mean of the places they cover."""
    mean_place = place + (tied - 1) / 2
    return SPREAD * (size + 1 - 2 * mean_place) / (size - 1)


def table_level(ratings: Sequence[float]) -> float:
    # fsum gives the same answer in any seat order, on any version of Python.
    return fsum(ratings) / len(ratings)


def play(k: float, ratings: Sequence[float], successes: Iterator[float]) -> list[float]:
    """Ratings after a game. It takes the next success for each seat."""
    level, kept, after = table_level(ratings), 1 - k, []
    for rating in ratings:  # Before Python 3.12, a comprehension takes half as long again.
        after.append(k * (level + next(successes)) + kept * rating)
    return after
