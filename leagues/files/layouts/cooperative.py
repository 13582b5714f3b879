"""Which of a sheet's games were won or lost by everyone: by a column of its own, by their board, or having one side."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from leagues import text
from leagues.files.contents import Contents, FileGame
from leagues.files.findings import READING
from leagues.files.sheets import cells
from leagues.files.sheets.values import Values
from leagues.models import Cooperative, League
from leagues.results.cooperative import shared_result

TOGETHER = "together"  # The answer that games which everybody won, or nobody, were co-operative.


def cooperative_boards(league: League) -> set[str]:
    """The keys of their names and aliases."""
    keys = league.boards.filter(is_cooperative=True).values_list("key", "aliases__key")
    return {key for pair in keys for key in pair if key}


def note_cooperative(game: FileGame, values: Values, contents: Contents) -> None:
    """What is known before its seats' own cells are weighed."""
    said = values.get("cooperative")
    if values.get("board_cooperative") and "board" in values:
        contents.cooperative_boards.add(text.name_key(values["board"]))
    if said in Cooperative.values:
        game.entry.cooperative = said
    if said or contents.is_an_export:
        game.is_cooperative = said not in (None, "no")
    elif "board" in values:
        game.is_usually_cooperative = text.name_key(values["board"]) in contents.cooperative_boards


def take_outcomes(game: FileGame, outcomes: Sequence[str], contents: Contents) -> bool:
    """Whether these, each as `seat_outcome` gives it, are one result for everyone. A blank agrees with the others."""
    said = set(outcomes) - {""}
    if game.is_cooperative is False or not said:
        return False
    result = "" if "draw" in said else shared_result(each == "yes" for each in said)
    if game.is_cooperative:
        if not result or game.entry.cooperative not in ("", result):
            message = _("A co-operative game is won by everyone or lost by everyone, but this one is not.")
            contents.findings.fault(message, game.line, contents.header_of("result", "winner", "cooperative"))
        game.entry.cooperative = result or Cooperative.LOST.value
    elif is_likely(game, contents) and len(set(game.entry.places)) == 1 and all(outcomes):
        game.entry.cooperative = result
    return bool(game.entry.cooperative)


def is_likely(game: FileGame, contents: Contents) -> bool:
    is_answered = contents.findings.options.answers.get(READING + "all-won") == TOGETHER
    return game.is_usually_cooperative or game.entry.sides == 1 or is_answered


def take_verdict(game: FileGame, cell: str) -> bool:
    """Whether a cell that speaks for the whole of a game that has no opponents, such as “Won”, settles it."""
    outcome = cells.OUTCOMES.get(cells.word(cell))
    if game.may_be_cooperative and outcome in ("yes", "no"):
        game.entry.cooperative = game.entry.cooperative or shared_result([outcome == "yes"])
    return bool(game.entry.cooperative)


def settle_result(game: FileGame, contents: Contents) -> None:
    """On a co-operative board, a game is contested only if something tells its seats apart. It is never a draw."""
    entry = game.entry
    scores = {seat.score for seat in entry.seats} - {None}
    is_contested = any(len(set(each)) > 1 for each in (entry.places, game.winners, scores))
    if game.is_cooperative or (game.is_usually_cooperative and not is_contested):
        entry.cooperative = entry.cooperative or (Cooperative.WON.value if set(entry.places) == {1} else "")
        if not entry.cooperative:
            message = _("This game is co-operative. Say if it was won or lost, in a Co-operative or a Result column.")
            contents.findings.fault(message, game.line, contents.header_of("cooperative", "result", "winner"))
    if entry.cooperative and len(set(entry.places)) == 1:  # Places that differ are a fault, which is found later.
        entry.normalise_places()
        game.verdicts = ()
