"""Whether a file's columns agree on who won. Where they do not, the person says which decide the order."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from math import inf

from django.utils.translation import gettext as _

from leagues import text
from leagues.files.contents import MOST_LINES_NAMED, Contents, FileEvent, FileGame, lines_of
from leagues.files.layouts.headers import squeezed
from leagues.results.entries import SeatEntry

# Lower places may differ from the scores in one game in this many, as penalties and tie-breaks make them.
ODD_ONE_IN = 10
# Winners who have the lowest score this many times, and never the highest, show which way a board counts.
ENOUGH_GAMES = 5
MOST_COMPARED = 60
LOWER_PLACES, LEVEL, STATUS = "lower places", "level", "status"


def sources_of(contents: Contents) -> set[str]:
    """The fields that speak of who won."""
    return {"place" if each == "placed" else each for each in contents.fields} & {"place", "winner", "result", "score"}


def stated_order(game: FileGame) -> list[float]:
    """By its places, or else its named winners. Empty if it has neither."""
    if any(seat.place is not None for seat in game.entry.seats):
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
    for game in contents.games if sources_of(contents) - {"score"} and "score" in contents.fields else ():
        if (order := stated_order(game)) and not against[game.entry.board_id][True]:
            against[game.entry.board_id].update(
                way for way in (True, False) if against_scores(game.entry.seats, order, way)
            )
    return {board for board, counts in against.items() if not counts[True] and counts[False] >= ENOUGH_GAMES}


def disagreements(game: FileGame, lowest_wins: bool, cannot_draw: bool) -> Iterator[str]:
    seats = game.entry.seats
    if not (order := stated_order(game)):
        return
    first = min(order)
    leaders = [place == first for place in order]
    for field, winners in game.verdicts:
        if any(won and not leads for won, leads in zip(winners, leaders, strict=True)) or (
            list(winners) != leaders and seats[leaders.index(True)].place is None
        ):
            yield field
    if any(seat.score is not None for seat in seats):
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


def check_games(contents: Contents, lowest_wins: Callable[[FileGame], bool]) -> None:
    if sources_of(contents) <= {"score"} and not any(game.verdicts for game in contents.games):
        return
    # Winner and Loser have to be filled in even after a draw.
    cannot_draw = "placed" in contents.fields and not contents.fields & {"draw", "player", "result"}
    cannot_draw &= squeezed(contents.header_of("placed_2")).startswith(("los", "defeated"))
    found: dict[str, list[FileGame]] = defaultdict(list)
    for game in contents.games:
        for kind in disagreements(game, lowest_wins(game), cannot_draw):
            found[kind].append(game)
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
        details.append(
            _("A disqualified entrant has a place: line %(lines)s. By their status, they lose it.") % {"lines": lines}
        )
        orders.insert(0, [*(status or ["Status"]), *place])
    is_numbering = place == ["#"]
    if odd := [event for event in contents.events if score and is_unlike_points(event, is_numbering)]:
        details.append(
            _("The points give quite another order in the event from line %(lines)s.") % {"lines": lines_of(odd)}
        )
        orders.append(score)
    if details and place:
        contents.findings.ask_order(
            _("The columns disagree about the places. Which decide the order?"), orders, details
        )


def is_unlike_points(event: FileEvent, is_numbering: bool) -> bool:
    """A final or a tie-break turns a few entrants round. A start number turns half of them."""
    scored = sorted((each.place, each.score) for each in event.entry.placings if each.place and each.score is not None)
    some = scored[:: len(scored) // MOST_COMPARED + 1]
    rising = [one[1] < other[1] for one, other in combinations(some, 2) if one[0] != other[0] and one[1] != other[1]]
    turned = min(sum(rising), len(rising) - sum(rising)) if len(scored) >= ENOUGH_GAMES else sum(rising)
    return turned > (0 if is_numbering else len(rising) / 4)
