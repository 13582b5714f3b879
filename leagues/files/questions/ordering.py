"""The order that was chosen for a file: which columns decide it, and the places that they give."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from math import inf

from django.utils.translation import gettext as _

from leagues.files.contents import Contents, FileGame, OrderKey
from leagues.files.findings import ORDER_BY, Findings
from leagues.files.layouts.headers import ORDER_FIELDS, TIE_BREAK
from leagues.files.layouts.mapping import Column, Layout, column_headed
from leagues.files.layouts.player_columns import numbers_in
from leagues.results.entries import PlacingEntry

DIRECTION = re.compile(r": ?(lowest|highest)$", re.IGNORECASE)
Figures = Sequence[float | None]


def named_columns(columns: list[Column], findings: Findings) -> dict[Column, bool | None]:
    """Each with whether its lowest comes first, if that was said."""
    named = {}
    for part in filter(None, map(str.strip, findings.options.answers.get(ORDER_BY, "").split(","))):
        header, *direction = DIRECTION.split(part)
        # A status may have no column of its own, as in "Ann Lee (DQ)".
        own = [Column(-1, "Status", "", [], "status")] if header == "Status" else []
        named[column_headed(header, columns + own, findings)] = direction[0].lower() == "lowest" if direction else None
    return named


def order_keys(named: dict[Column, bool | None], layout: Layout, contents: Contents) -> list[OrderKey]:
    """A seat's column stands for every seat's, but a row per game needs each seat's tie-break named."""
    keys: list[OrderKey] = []
    is_by_row = layout in (Layout.LONG, Layout.STANDINGS)
    seats = 1 if is_by_row else len({column.seat for column in contents.columns} - {0}) or 1
    tie_breaks = 0
    for column, lowest_first in named.items():
        field = {"placed": "place", "loser": "place", "remark": "status"}.get(column.stem, column.stem)
        if not field:
            column.field, column.rank = TIE_BREAK, tie_breaks
            if not tie_breaks % seats:
                keys.append(OrderKey(TIE_BREAK, lowest_first))
            tie_breaks += 1
        elif field not in (*ORDER_FIELDS, "status"):
            message = _("This is the %(field)s, which cannot decide the order.") % {"field": field.replace("_", " ")}
            contents.findings.fault(message, column=column.header)
        elif field not in (key.field for key in keys):
            keys.append(OrderKey(field, lowest_first))
    if tie_breaks % seats:
        contents.findings.fault(_("In a row per game, name a column for every seat, such as Kills 1 and Kills 2."))
    if keys[:1] == [OrderKey(TIE_BREAK)] and is_by_row:
        ask_about_direction(list(named), contents.findings)
    return keys


def ask_about_direction(named: list[Column], findings: Findings) -> None:
    """A column of 1, 2, 3 or of times is more likely to count upwards."""
    first, *others = named
    numbers = set(numbers_in(first))
    if not first.holds_numbers or (len(numbers) > 1 and numbers == set(range(1, len(numbers) + 1))):
        orders = ([f"{first.header}:{way}", *(each.header for each in others)] for way in ("lowest", "highest"))
        findings.ask_order(
            _("Does the lowest or the highest “%(column)s” come first?") % {"column": first.header}, orders
        )


def signed(figures: Figures, lowest_first: bool | None) -> list[float]:
    """The best is least, and a blank is worst."""
    return [inf if each is None else each if lowest_first else -each for each in figures]


def order_game(game: FileGame, keys: Sequence[OrderKey], lowest_wins: bool) -> bool:
    """Returns whether that is settled, and not left to the board's way of counting scores, which may change."""
    *before, last = keys
    if last == OrderKey("score") and [key.field for key in before] in ([], ["status"], ["winner"], ["result"]):
        game.winners = dict(game.verdicts).get(before[0].field, ()) if before else ()
        game.entry.set_places([None] * len(game.entry.seats))
        return False
    merits = list(merits_in(game, keys, lowest_wins))
    rows = list(zip(*merits, strict=True))
    order = sorted(rows)
    # A game of which the chosen columns say nothing is no draw.
    is_told = any(-inf < min(own) < inf for own in merits) or len(set(rows)) > 1
    game.entry.set_places([order.index(row) + 1 if is_told else None for row in rows])
    return True


def merits_in(game: FileGame, keys: Sequence[OrderKey], lowest_wins: bool) -> Iterator[list[float]]:
    """For each step of the order, a figure for each seat. Numbers count only after those who finished are put first."""
    seats, verdicts, tie_breaks = game.entry.seats, dict(game.verdicts), zip(*game.tie_breaks, strict=True)
    finishers, scores = [-inf if seat.finished else inf for seat in seats], [seat.score for seat in seats]
    for field, lowest_first in keys:
        if field in ("status", "score", TIE_BREAK):
            yield finishers
        if field == "place":
            is_draw = bool(game.winners) and all(game.winners) and not any(game.entry.places)
            yield [1] * len(seats) if is_draw else signed(game.entry.places, lowest_first is not False)
        elif field == "score":
            yield signed(scores, lowest_wins if lowest_first is None else lowest_first)
        elif field == TIE_BREAK:
            yield signed(next(tie_breaks, [None] * len(seats)), lowest_first)
        elif field != "status":
            # A result such as 3-1 was read as the scores.
            yield signed(verdicts.get(field) or (scores if field == "result" else [None] * len(seats)), False)


def order_placings(
    placings: list[PlacingEntry], keys: Sequence[OrderKey], tie_breaks: Sequence[Figures], disqualified: Sequence[int]
) -> None:
    """The disqualified lose their place, unless the order goes by Place and leaves Status out."""
    fields, columns = [key.field for key in keys], iter(zip(*tie_breaks, strict=True))
    typed = [each.place for each in placings]
    figures = {"place": typed, "score": [each.score for each in placings]}
    merits = [
        signed(figures[field] if field in figures else next(columns), field == "place" if way is None else way)
        for field, way in keys
        if field != "status"
    ] or [signed(typed, True)]
    rows = list(zip(*merits, strict=True))
    out = set(disqualified) if "status" in fields or "place" not in fields else set()
    order = sorted(row for index, row in enumerate(rows) if index not in out and row[0] < inf)
    keeps_gaps = merits[0] == signed(typed, True)
    for index, (placing, row) in enumerate(zip(placings, rows, strict=True)):
        if index in out or row[0] == inf:
            placing.place = None
        elif keeps_gaps:
            promotion = sum(rows[each][0] < row[0] for each in out)
            placing.place = max(1, row[0] - promotion) + bisect_left(order, row) - bisect_left(order, row[:1])
        else:
            placing.place = bisect_left(order, row) + 1
