"""A column per player: the names are the headers, over their scores, places or results."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from django.utils.translation import gettext as _

from leagues import text
from leagues.files.findings import Findings
from leagues.files.layouts.headers import GAME_FIELDS, SIDES, squeezed, vocabulary
from leagues.files.layouts.mapping import Column
from leagues.files.layouts.sides import FILLERS, OWNED, SIDE_WORDS, Owned, owned, words_of
from leagues.files.sheets import cells

# No player is called this.
NOT_NAMES = vocabulary(
    "total totals sum average avg mean median top best high highest low lowest margin spread diff difference gap "
    "duration length minutes mins minute seconds secs second hours clock time year month week season session night no"
    " nr num number id index count game games match round rounds turn turns generation generations player players "
    "location venue where host notes note comment comments expansion expansions variant version mode type first start"
    " starting starter dealer seat table winning losing winner loser rating elo check pot prize"
    " stake stakes fee cost hand deal leg frame set heat rubber hanchan spiel partie"
)
MOST_COMPARED = 10
PLAIN_NUMBER = re.compile(r"-?[0-9]{1,9}([.,][0-9]+)?")
NAME = re.compile(r"[^\W\d_][^\d?#%=]*")


def candidates(columns: list[Column], is_chosen: bool) -> Iterator[tuple[Column, Owned]]:
    for column in columns:
        stem, owner = owned(column.title)
        if column.is_chosen:
            if column.stem in OWNED.values() and column.seat:
                yield column, Owned(column.stem, owner)
        elif is_namesake(column):
            yield column, Owned("", owner)
        elif column.field in (*GAME_FIELDS, "remark") or not owner or NOT_NAMES.intersection(words_of(owner)):
            continue
        elif stem and (column.field in ("", stem) or is_chosen):
            yield column, Owned(stem, owner)
        elif not column.field or (is_chosen and column.stem == "player"):
            if not column.holds_names:
                yield column, Owned("", owner)
            elif is_chosen and not all(column.top):
                yield column, Owned("faction", owner)


def is_namesake(column: Column) -> bool:
    """Victor and Day are players' names as well as headers."""
    name = squeezed(column.title)
    return column.holds_numbers and (name == "victor" or (name == "day" and not all(column.top)))


def player_columns(columns: list[Column], is_chosen: bool) -> dict[Column, Owned]:
    """Where some headers name a field, as in “Ada score”, only their players count."""
    found = dict(candidates(columns, is_chosen))
    labelled = {text.name_key(owner) for stem, owner in found.values() if stem in ("score", "place", "result")}
    if len(labelled) > 1:
        return {column: own for column, own in found.items() if text.name_key(own.owner) in labelled and own.stem}
    return found


def is_plainly_so(columns: list[Column]) -> bool:
    """Whether the sheet can be taken for a column per player without asking."""
    found = player_columns(columns, is_chosen=False)
    owners = {text.name_key(owner) for column, (_stem, owner) in found.items() if column.samples}
    words = [word for owner in owners for word in words_of(owner)]
    others = [each for each in columns if each not in found and not each.field and each.holds_names]
    return (
        len(owners) > 1
        and all(NAME.fullmatch(owner) and (len(owner) > 1 or not owner.isascii()) for owner in owners)
        and not {*SIDES, *SIDE_WORDS, *FILLERS - {"s", "t", "p"}}.intersection(words)
        and all(NOT_NAMES.intersection(words_of(column.title)) for column in others)
        and not has_odd_one_out([column for column, own in found.items() if not own.stem])
    )


def numbers_in(column: Column) -> list[float]:
    return [float(cell.replace(",", ".")) for cell in column.samples if PLAIN_NUMBER.fullmatch(cell)]


def has_odd_one_out(columns: list[Column]) -> bool:
    """A column that counts the rows, or whose numbers are unlike the others, may be no player's."""
    numbers = [own for own in map(numbers_in, columns) if own]
    usual = median(map(median, numbers)) if numbers else 0
    is_counter = any(own[2:] and {b - a for a, b in pairwise(own)} == {1} and own[-1] > len(numbers) for own in numbers)
    full = [column for column in columns if len(numbers_in(column)) == len(column.top) > 1]
    is_apart = len(columns) > max(2, len(full)) and any(
        is_always_outside(column, columns) for column in full[:MOST_COMPARED]
    )
    is_out_of_scale = usual > 0 and any(not usual / 3 - 3 <= median(own) <= usual * 3 + 3 for own in numbers)
    return is_counter or is_apart or is_out_of_scale


def is_always_outside(column: Column, columns: list[Column]) -> bool:
    """Whether it is the highest of every row, or the lowest."""
    rows = zip(*(other.top for other in columns if other is not column), strict=True)
    others = ([float(cell) for cell in row if re.fullmatch("-?[0-9]{1,9}", cell)] for row in rows)
    ways = {(own > max(row)) - (own < min(row)) for own, row in zip(numbers_in(column), others, strict=True) if row}
    return ways in ({1}, {-1})


def seat_players(columns: list[Column], is_chosen: bool, findings: Findings) -> None:
    found = player_columns(columns, is_chosen)
    bare_stem = stem_of([column for column, own in found.items() if not own.stem], findings)
    seats: dict[str, int] = {}
    for column in columns:
        if column in found:
            stem, column.owner = found[column]
            column.field = f"{stem or bare_stem}_{seats.setdefault(text.name_key(column.owner), len(seats) + 1)}"
        elif column.seat and not column.is_chosen:
            column.field = ""


def stem_of(columns: list[Column], findings: Findings) -> str:
    """What is written under the bare names."""
    written = {cells.word(cell) for column in columns for cell in column.samples} - {*cells.NOTHING}
    figures = {cell for cell in written if not cells.status_word(cell) or cell in cells.OUTCOMES}
    numbers = {number for column in columns for number in numbers_in(column)}
    if figures <= cells.OUTCOMES.keys() and not all(map(cells.is_number, figures)):
        return "result"
    if any(cells.ORDINAL.fullmatch(cell) for cell in figures):
        return "place"
    if 1 not in numbers or not 1 < max(numbers) <= len(columns) + 2 or min(numbers) < 0:
        return "score"
    choices = {"places": _("Places: 1 is the winner"), "scores": _("Scores")}
    answer = findings.choose("numbers", _("Are the numbers under the players' names places or scores?"), choices)
    return "place" if answer == "places" else "score"


def zero_is_absence(columns: list[Column], findings: Findings) -> bool:
    """A sheet with no blanks may give 0 to those who did not play."""
    scores = [column for column in columns if column.stem == "score" and column.samples]
    numbers = {number for column in scores for number in numbers_in(column)}
    has_gaps = any(not cells.is_number(cell) for column in scores for cell in column.top)
    if len(scores) < 3 or has_gaps or 0 not in numbers or max(numbers) <= 1:
        return False
    choices = {"absent": _("They did not play"), "score": _("They played, and scored nothing")}
    return findings.choose("zero", _("What does 0 under a player's name mean?"), choices) == "absent"
