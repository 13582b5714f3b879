"""Which columns decide the order, and the places that they give. Where they disagree, the person chooses."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import inf

from django.utils.translation import gettext as _

from leagues import text
from leagues.files.contents import MOST_LINES_NAMED, Contents, FileEvent, FileGame, OrderKey, lines_of
from leagues.files.findings import ORDER_BY, Findings
from leagues.files.layouts.headers import FIGURE_FIELDS, ORDER_FIELDS, TIE_BREAK, squeezed
from leagues.files.layouts.mapping import Column, Layout, column_headed
from leagues.files.layouts.player_columns import numbers_in
from leagues.files.packing import in_turn
from leagues.results.entries import PlacingEntry, SeatEntry

DIRECTION = re.compile(r": ?(lowest|highest)$", re.IGNORECASE)
Figures = Sequence[float | None]
# Lower places may differ from the scores in one game in this many, as penalties and tie-breaks make them.
ODD_ONE_IN = 10
# Winners who have the lowest score this many times, and never the highest, show which way a board counts.
ENOUGH_GAMES = 5
MOST_COMPARED = 60
LOWER_PLACES, LEVEL, STATUS = "lower places", "level", "status"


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
        if not field or field in FIGURE_FIELDS:
            column.figure, column.field, column.rank = column.field, TIE_BREAK, tie_breaks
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
        question = _("Does the lowest or the highest “%(column)s” come first?")
        findings.ask_order(question % {"column": first.header}, orders)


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


def sources_of(contents: Contents) -> set[str]:
    """The fields that speak of who won."""
    return {"place" if each == "placed" else each for each in contents.fields} & {"place", "winner", "result", "score"}


def stated_order(game: FileGame) -> list[float]:
    """By its places, or else its named winners. Empty if it has neither."""
    if game.has_places:
        return [inf if seat.place is None else seat.place for seat in game.entry.seats]
    return [float(not won) for won in game.verdicts[0][1]] if game.verdicts else []


def against_scores(seats: Sequence[SeatEntry], order: Sequence[float], lowest_wins: bool) -> str:
    """“score” if they give another winner, LOWER_PLACES, or blank. Level scores contradict nothing."""
    sides: dict[object, tuple[float, float]] = {}
    for seat, place in zip(seats, order, strict=True):
        if seat.score is not None and seat.finished:
            side, merit = (seat.team or id(seat), place), (place, seat.score if lowest_wins else -seat.score)
            sides[side] = min(merit, sides.get(side, merit))
    merits = sorted(sides.values())
    scores, first = [score for _place, score in merits], min(order)
    if len(set(order)) == 1:
        return "score" if len(set(scores)) > 1 else ""
    if scores == sorted(scores):
        return ""
    worst_winner = max((score for place, score in merits if place == first), default=-inf)
    return "score" if any(score < worst_winner for place, score in merits if place != first) else LOWER_PLACES


def counted_upwards(contents: Contents) -> set[int | None]:
    """The boards on which, by the file's own places and winners, the lowest score wins."""
    against: dict[int | None, Counter[bool]] = defaultdict(Counter)
    for game in in_turn(contents.games) if sources_of(contents) - {"score"} and "score" in contents.fields else ():
        if (order := stated_order(game)) and not against[game.entry.board_id][True]:
            against[game.entry.board_id].update(
                way for way in (True, False) if against_scores(game.entry.seats, order, way)
            )
    return {board for board, counts in against.items() if not counts[True] and counts[False] >= ENOUGH_GAMES}


def disagreements(game: FileGame, lowest_wins: bool, cannot_draw: bool) -> Iterator[str]:
    seats = game.entry.seats
    has_more = game.verdicts or [seat for seat in seats if seat.score is not None or seat.status != "finished"]
    if not has_more or not (order := stated_order(game)):  # Places alone have nothing to disagree with.
        return
    first = min(order)
    leaders = [place == first for place in order]
    for field, winners in game.verdicts:
        if any(won and not leads for won, leads in zip(winners, leaders, strict=True)) or (
            list(winners) != leaders and seats[leaders.index(True)].place is None
        ):
            yield field
    if game.has_scores:
        if found := against_scores(seats, order, lowest_wins):
            yield found
        elif cannot_draw and not all(leaders) and len({seat.score for seat in seats}) == 1:
            yield LEVEL
    if not seats[leaders.index(True)].finished or leaders.count(True) > 1:
        stayed = {seat.team or id(seat) for seat in seats if seat.finished}
        if stayed and any(
            leads and (seat.team or id(seat)) not in stayed for seat, leads in zip(seats, leaders, strict=True)
        ):
            yield STATUS


class Agreement:
    """Whether a sheet's columns agree about who won. Show it each game as it was read, and then have it ask."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.found: dict[str, list[FileGame]] = defaultdict(list)
        self.is_stated = not sources_of(contents) <= {"score"} or any(game.verdicts for game in contents.games)
        # Winner and Loser have to be filled in even after a draw.
        self.cannot_draw = "placed" in contents.fields and not contents.fields & {"draw", "player", "result"}
        self.cannot_draw &= squeezed(contents.header_of("placed_2")).startswith(("los", "defeated"))

    def weigh(self, game: FileGame, lowest_wins: bool) -> None:
        for kind in disagreements(game, lowest_wins, self.cannot_draw) if self.is_stated else ():
            self.found[kind].append(game)

    def ask(self) -> None:
        contents, found = self.contents, self.found
        if LOWER_PLACES in found and len(found[LOWER_PLACES]) * ODD_ONE_IN <= len(contents.games):
            message = _("The lower places differ from the scores, and stand: line %(lines)s.")
            contents.findings.notes.append(message % {"lines": lines_of(found.pop(LOWER_PLACES))})
        if found:
            ask_about_games(found, contents)


def ask_about_games(found: dict[str, list[FileGame]], contents: Contents) -> None:
    place, winner, result, score = (
        contents.headers_of(*stems)[:1] for stems in (("place", "placed"), ("winner",), ("result",), ("score",))
    )
    status = contents.headers_of("status", "remark")[:1] if STATUS in found else []
    # A scoreline is the scores, whatever its header.
    stated = [place, winner + score if winner else [], result + score if result and score else result]
    orders = [order for order in (*stated, score) if order]
    reasons = {
        "winner": _("“%(column)s” names another winner") % {"column": "".join(winner)},
        "result": _("“%(column)s” gives another result") % {"column": "".join(result)},
        "score": _("The scores give another winner"),
        LOWER_PLACES: _("The scores give another order"),
        LEVEL: _("The scores are level, which may be a draw"),
        STATUS: _("The winner did not finish, while another did"),
    }
    details = [
        _("%(reason)s in %(count)s of %(games)s: line %(lines)s.")
        % {"reason": reasons[kind], "count": len(games), "games": len(contents.games), "lines": lines_of(games)}
        for kind, games in found.items()
    ]
    if "score" in found:
        details.append(_("If the lowest score wins, say so for the board instead (--lowest-wins BOARD)."))
    question = _("The columns disagree about who won. Which decide the order?")
    # One seat's column stands for every seat's.
    plurals = {"score": _("the scores"), "place": _("the places"), "result": _("the results")}
    names = {each.header: plurals[each.stem] for each in contents.columns if each.seat and each.stem in plurals}
    contents.findings.ask_order(question, [*(status + order for order in orders if status), *orders], details, names)


def take_verdict(game: FileGame) -> None:
    """A named winner among those who share first place has won on a tie-break."""
    order, game.winners = stated_order(game), game.verdicts[0][1]
    for seat, place, won in zip(game.entry.seats, order, game.winners, strict=True):
        if seat.place is not None and place == min(order) and not won:
            seat.place += 0.001


def check_standings(disqualified: list[int], contents: Contents) -> None:
    """`disqualified` has the lines of those who keep a place all the same."""
    place, score, status = (contents.headers_of(*stems)[:1] for stems in (("place",), ("score",), ("status", "remark")))
    details, orders = [], [place]
    if disqualified:
        lines = text.first_few(disqualified, MOST_LINES_NAMED)
        detail = _("A disqualified entrant has a place: line %(lines)s. By their status, they lose it.")
        details.append(detail % {"lines": lines})
        orders.insert(0, [*(status or ["Status"]), *place])
    is_numbering = place == ["#"]
    if odd := [event for event in contents.events if score and is_unlike_points(event, is_numbering)]:
        detail = _("The points give quite another order in the event from line %(lines)s.")
        details.append(detail % {"lines": lines_of(odd)})
        orders.append(score)
    if details and place:
        question = _("The columns disagree about the places. Which decide the order?")
        contents.findings.ask_order(question, orders, details)


def is_unlike_points(event: FileEvent, is_numbering: bool) -> bool:
    """A final or a tie-break turns a few entrants round. A start number turns half of them."""
    scored = sorted((each.place, each.score) for each in event.entry.placings if each.place and each.score is not None)
    some = scored[:: len(scored) // MOST_COMPARED + 1]
    rising = [one[1] < other[1] for one, other in combinations(some, 2) if one[0] != other[0] and one[1] != other[1]]
    turned = min(sum(rising), len(rising) - sum(rising)) if len(scored) >= ENOUGH_GAMES else sum(rising)
    return turned > (0 if is_numbering else len(rising) / 4)
