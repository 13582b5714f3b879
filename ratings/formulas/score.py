"""WarGear's score: every loser pays the winner."""

from collections.abc import Sequence

START = 1000
STAKE = 20


def payment(loser: int, winner: int, winners: int) -> int:
    """STAKE × loser / winner / winners, rounded half up, but never so much that the loser could fall below 1."""
    share = winner * winners
    due = (STAKE * loser + share // 2) // share
    return due if due * winners < loser else (loser - 1) // winners


def play(scores: Sequence[int], winners: int) -> list[int]:
    """Scores after a game. The winners come first."""
    after = list(scores)
    for winner in range(winners):
        for loser in range(winners, len(scores)):
            paid = payment(scores[loser], scores[winner], winners)
            after[winner] += paid
            after[loser] -= paid
    return after
