"""A row per seat."""

import datetime as dt
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from operator import itemgetter

from django.utils.translation import gettext as _

from leagues import limits, text
from leagues.files.contents import FileGame, shared
from leagues.files.layouts import building, cooperative
from leagues.files.layouts.byes import says_walkover
from leagues.files.layouts.headers import GAME_FIELDS, SEAT_FIELDS, TIE_BREAK
from leagues.files.packing import Pile
from leagues.files.questions.remarks import remark_reader
from leagues.files.sheets import cells
from leagues.files.sheets.rows import Row
from leagues.files.sheets.values import FAULTY, Reader, Values
from leagues.models import Bye
from leagues.results.entries import SeatEntry

VERDICTS = ("winner", "result")
IDENTITY = ("game", "game_uid", "date", "event", "round")
key_of = lru_cache(1024)(text.name_key)


@dataclass(slots=True)
class GameRows:
    facts: Values
    line: int
    seats: list[SeatEntry] = field(default_factory=list)
    offsets: tuple[int, ...] = ()
    verdicts: tuple[Sequence[str], ...] = ()  # Each seat's cells, in the order of VERDICTS.
    tie_breaks: tuple[list[float | None], ...] = ()
    absent: tuple[tuple[int, bool], ...] = ()  # Each line, and whether a name is missing from it.
    bye: str = ""  # What it is, if those leave it with one side.
    sitting_out: tuple[SeatEntry, ...] = ()  # Those whose own row says “bye”.
    is_unclear: bool = False


def read_long_games(rows: Iterable[Row], reader: Reader) -> None:
    contents = reader.contents
    for own in gather(rows, reader).drain():
        if own.sitting_out and not own.seats:
            own.seats, own.bye, own.absent = list(own.sitting_out), Bye.BYE, ()
        game = building.game_from(own.facts, own.line, own.seats, contents)
        game.offsets, game.tie_breaks = own.offsets, own.tie_breaks
        columns = zip(VERDICTS, zip(*own.verdicts, strict=True), strict=False) if own.verdicts else ()
        unplayed = [read_verdict(game, name, written, reader) for name, written in columns if any(written)]
        building.keep_if_played(game, own.bye, contents, max(unplayed, default=""), own.is_unclear)
        for line, is_nameless in own.absent if own.absent and (len(own.seats) > 1 or game.entry.bye) else ():
            if is_nameless:
                reader.fault(str(building.NAMELESS), "", line, "player")
            elif not game.entry.bye:
                contents.findings.skip(_("a bye, a blank name or a no-show"), line)


def gather(rows: Iterable[Row], reader: Reader) -> Pile[GameRows]:
    read_game, add_seats = reader.fields(GAME_FIELDS), seat_adder(reader)
    game_cells = itemgetter(-1, *(column.index for column in reader.table.columns if column.field in GAME_FIELDS))
    has_references = bool(reader.contents.fields & {"game", "game_uid"})
    is_by_row = bool(reader.contents.lists) and not reader.contents.lists_are_teams  # Each lists all its players.
    games: Pile[GameRows] = Pile(reader.contents.is_large)
    game, above, last_line = GameRows({}, 0), None, 0
    for line, row in rows:
        # With no references, a blank line ends a game too.
        is_apart = not has_references and line > last_line + 1 + reader.table.skipped_between(last_line, line)
        is_apart |= is_by_row
        if (written := game_cells(row)) != above or is_apart:
            values = read_game(line, row)
            above = None if FAULTY in values else written
            if is_apart or not continues(game.facts, values):
                reader.require(values, "date", line)
                if has_references:
                    reader.require(values, "game_uid" if "game_uid" in values else "game", line)
                key = line if is_by_row else identity(values, line, reader.contents.zone)
                game = games.setdefault(key, GameRows(values, line))
            if game.facts is not values:
                reader.agree(game.facts, values, line, game.line)
        add_seats(game, line, row)
        last_line = line
    return games


def seat_adder(reader: Reader) -> Callable[[GameRows, int, list[str]], None]:
    """Called for every row of a large file, so it does nothing for columns that the file lacks."""
    contents, read_seat, read_remark = reader.contents, reader.fields(SEAT_FIELDS), remark_reader(reader)
    read_partners, read_tie_breaks = reader.columns("partner"), reader.columns(TIE_BREAK)
    has_verdicts, has_remarks = bool(contents.fields.intersection(VERDICTS)), "remark" in contents.fields
    has_partners, has_tie_breaks = "partner" in contents.fields, TIE_BREAK in contents.fields
    has_sides = has_partners or bool(contents.lists)

    def add(game: GameRows, line: int, row: list[str]) -> None:
        values = read_seat(line, row)
        if has_remarks and (status := read_remark(line, row)):
            values["status"] = status
        verdicts = [building.outcome_in(values, name, reader.names) for name in VERDICTS] if has_verdicts else ()
        if has_sides:
            team = str(len({seat.team for seat in game.seats}) + 1)
            seats = building.side_from(values, read_partners(line, row), team, line, contents)
        else:
            seats = [seat] if (seat := building.seat_from(values, line, contents)) else []
        for each in seats:
            game.seats.append(each)
            game.offsets = shared((*game.offsets, line - game.line))
            if each.status == cells.FORFEIT and says_walkover(row):
                game.is_unclear = True
            if has_verdicts:
                game.verdicts += (verdicts,)
            if has_tie_breaks:
                game.tie_breaks += (read_tie_breaks(line, row),)
        building.require_room(game.seats, line, contents)
        if not seats and len(game.absent) < limits.SEATS:
            game.absent += ((line, building.lacks_a_name(values)),)
            game.bye = building.unplayed_as(values, contents)
            if game.bye == Bye.WALKOVER and "bye" in map(cells.word, row):
                own = {name: value for name, value in values.items() if name not in ("status", "place", "score")}
                game.sitting_out += tuple(filter(None, [building.seat_from(own, line, contents)]))

    return add


def continues(above: Values, values: Values) -> bool:
    """Sheets often give a game's reference and date on its first row only."""
    if "date" in values or FAULTY in values or not above:
        return False
    return all(values[name] == above.get(name) for name in IDENTITY if name in values)


def identity(values: Values, line: int, zone: dt.tzinfo) -> str:
    """As text, which takes half the room of its parts."""
    if "game_uid" in values:
        return repr(values["game_uid"])
    day = values["date"].at(zone).toordinal() if "date" in values else None
    reference = values.get("game", line)
    if "game" in values and not (reference.isascii() and reference.isdecimal()):  # A number is its own key.
        reference = key_of(reference)
    return repr((reference, day, key_of(values.get("event", "")), values.get("round", 0)))


def read_verdict(game: FileGame, name: str, written: Sequence[str], reader: Reader) -> str:
    """Each cell says whether its own row won, or names whoever did. Returns any reason why the game is unplayed."""
    if len(set(written)) == 1 and (named := building.seats_named(written[0], game, reader.contents)):
        building.add_verdict(game, name, named)  # Even a player called D or X.
        cooperative.take_outcomes(game, ["yes" if each else "no" for each in named], reader.contents)
        return ""
    outcomes = [building.seat_outcome(cell, name) for cell in written]
    if len(set(written) - {""}) == 1 and "draw" in outcomes and not all(written[1:]) and len(written) == 2:
        outcomes = ["draw"] * len(written)  # Said once, for the game.
    for cell, line in zip(written, game.lines, strict=True):
        if building.outcome_of(cell):
            continue
        if named := building.seats_named(cell, game, reader.contents):
            outcomes = ["yes" if is_named else outcome for is_named, outcome in zip(named, outcomes, strict=True)]
        elif not game.has_places:
            message = _("“%(value)s” is not yes, no, draw or a player in this game. Is the column a place or a score?")
            reader.fault(message, cell, line, name)
    return building.weigh_outcomes(game, name, outcomes, reader.contents)
