"""Byes and walkovers. One in an event is kept, since it helps to place that event. Any other is skipped."""

import re
from collections.abc import Iterable, Sequence
from itertools import compress

from leagues.files.contents import Contents, FileGame
from leagues.files.sheets import cells
from leagues.models import Bye

# Of the first side: +/-, 1-0 FF and 1F-0F are its wins, and their reverses its losses.
GIVEN = re.compile(r"\+ ?[-/:]? ?-|1f? ?[-:] ?0 ?\(?(ff?|def|d|wo|w/o|k|forfeit)\.?\)?|1f-0f?")
CONCEDED = re.compile(r"- ?[-/:]? ?\+|0f? ?[-:] ?1 ?\(?(ff?|def|d|wo|w/o|k|forfeit)\.?\)?|0f-1f?")
WALKOVER = ("walkover", "walk over", "w/o", "wo")


def says_walkover(row: Iterable[str]) -> bool:
    """People write that beside the winner as often as beside the loser."""
    return any(cells.word(cell) in WALKOVER for cell in row)


def keep_bye(game: FileGame, kind: str, contents: Contents, seats: Sequence[bool] = ()) -> bool:
    """Returns whether it is kept. `seats` says which of the game's are given it, if not all."""
    entry, seats = game.entry, seats or [True] * len(game.entry.seats)
    kept = list(compress(entry.seats, seats))
    if not (game.event or entry.bye) or not game.has_date or len({seat.team or id(seat) for seat in kept}) != 1:
        return False
    entry.seats, entry.bye = kept, entry.bye or str(kind)
    game.offsets, game.numbers = tuple(compress(game.offsets, seats)), tuple(compress(game.numbers, seats))
    game.winners, game.verdicts, game.tie_breaks = (), (), ()
    for seat in kept:
        seat.status = "finished"
    entry.normalise_places()
    contents.kept_byes.append(game)
    return True


def keep_walkover(game: FileGame, contents: Contents, is_unclear: bool = False) -> bool:
    """For a forfeited game, if it says who was given it: by its result, or else by who did not forfeit."""
    seats = game.entry.seats
    best = max((seat.score for seat in seats if seat.score is not None), default=0)
    stayed = [seat.status != cells.FORFEIT and not is_unclear for seat in seats]
    for given in game.winners, [seat.place == 1 for seat in seats], [seat.score == best > 0 for seat in seats], stayed:
        if any(given) and not all(given):
            teams = {seat.team for seat in compress(seats, given)} - {""}
            given = [is_given or seat.team in teams for is_given, seat in zip(given, seats, strict=True)]
            return keep_bye(game, Bye.WALKOVER, contents, given)
    return False
