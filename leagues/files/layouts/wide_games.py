"""A row per game: numbered players, winner and loser, home and away, two a side, or a column per player."""

from collections.abc import Callable, Iterable
from itertools import compress

from django.utils.translation import gettext as _

from leagues import text
from leagues.files.contents import FileGame
from leagues.files.layouts import building
from leagues.files.layouts.headers import GAME_FIELDS, SEAT_FIELDS, TIE_BREAK, seat_in
from leagues.files.layouts.mapping import Column, Layout, columns_for
from leagues.files.layouts.player_columns import zero_is_absence
from leagues.files.layouts.verdicts import Verdicts
from leagues.files.questions.remarks import DRAW, NO_GAME, remark_reader, status_by_header, subject_of
from leagues.files.questions.sense import drop_mirrors
from leagues.files.sheets import cells
from leagues.files.sheets.rows import Row
from leagues.files.sheets.values import Reader, Values

OPPOSITE = {"yes": "no", "no": "yes", "loss": "yes", "draw": "draw"}
SeatReader = Callable[[int, list[str]], Values]


def read_wide_games(rows: Iterable[Row], reader: Reader) -> None:
    contents, read_game, read_remark = reader.contents, reader.fields([*GAME_FIELDS, "draw"]), remark_reader(reader)
    by_player = contents.layout == Layout.PLAYER_COLUMNS
    seat_readers = player_readers(reader) if by_player else numbered_readers(reader)
    verdicts, decide_by_seats = Verdicts(reader), seat_decider(reader, list(seat_readers))
    has_remarks = "remark" in contents.fields
    for line, row in rows:
        seats = {number: own for number, read in seat_readers.items() if (own := read(line, row)) or not by_player}
        remark = read_remark(line, row) if has_remarks else ""
        if remark in NO_GAME:
            contents.findings.skip(str(building.UNPLAYED), line)
            continue
        values = read_game(line, row)
        game = building.game_from(values, line, [], contents)
        fill_seats(game, seats, reader)
        if not game.entry.seats:
            contents.findings.skip(_("no players"), line)
            continue
        unplayed = ""
        if len(game.entry.seats) > 1:
            is_draw = values.get("draw", remark == DRAW and "placed" in contents.fields)
            unplayed = decide_by_seats(game, seats, row) or verdicts.decide(game, row, is_draw)
        if not unplayed:
            reader.require(values, "date", line)
        building.keep_if_played(game, len(seats) - len(set(game.numbers)), contents, unplayed)
    drop_mirrors(contents)


def numbered_readers(reader: Reader) -> dict[int, SeatReader]:
    columns = reader.contents.columns
    named = {column.seat for column in columns_for(columns, "player", "first_name")}
    placed = {column.seat for column in columns_for(columns, "placed", "loser")}
    # Beside columns for the players, those for first and second only give their order.
    fields = [name for name in SEAT_FIELDS if name != "partner"] + ([] if named else ["placed", "loser"])
    return {number: numbered_reader(number, fields, reader) for number in sorted(named or placed)}


def numbered_reader(number: int, fields: list[str], reader: Reader) -> SeatReader:
    read = reader.fields(fields, f"_{number}")
    if not any(column.field == f"partner_{number}" for column in reader.contents.columns):
        return read
    read_partners = reader.columns(f"partner_{number}")
    return lambda line, row: read(line, row) | {"partners": read_partners(line, row)}


def player_readers(reader: Reader) -> dict[int, SeatReader]:
    """Whoever has nothing in their columns was absent."""
    columns, findings = reader.contents.columns, reader.findings
    absences = {*cells.NOTHING, "x", "abs", *(["0"] if zero_is_absence(columns, findings) else [])}

    def reader_for(number: int, name: str) -> SeatReader:
        read, own = reader.fields(SEAT_FIELDS, f"_{number}"), [column for column in columns if column.seat == number]
        blanks = {"result": set(cells.NOTHING), "winner": {*cells.NOTHING, *cells.FLAGS}, "place": {*absences, "0"}}
        marks = [(column.index, blanks.get(column.stem, absences)) for column in own]

        def read_if_present(line: int, row: list[str]) -> Values:
            if all(cells.word(row[index]) in blank for index, blank in marks):
                return {}
            values = read(line, row)
            is_absent = cells.ABSENT in (values.get(each, building.NO_FIGURE).status for each in ("score", "place"))
            return {} if is_absent else values | {"player": name}

        return read_if_present

    owners = {column.seat: column.owner for column in columns if column.owner}
    return {seat: reader_for(seat, name) for seat, name in owners.items()}


def fill_seats(game: FileGame, seats: dict[int, Values], reader: Reader) -> None:
    numbers, nameless = [], []
    for number, values in seats.items():
        if name := values.get("placed") or values.get("loser"):
            values |= {"player": name, "place": cells.Figure(number if "placed" in values else 2)}
            if name.lower() in ("draw", "tie"):
                message = _("“%(value)s” is not a player. For a draw, name both and add a Draw column that says yes.")
                reader.fault(message, name, game.line, f"placed_{number}")
        for field in ("winner", "result") if "winner" in values or "result" in values else ():
            values[field] = building.outcome_in(values, field, ())
        if side := building.side_from(values, values.get("partners", ()), str(number), game.line, reader.contents):
            game.entry.seats += side
            numbers += [number] * len(side)
        elif building.lacks_a_name(values):
            nameless.append(number)
    for number in nameless if len(set(numbers)) > 1 else ():
        reader.fault(str(building.NAMELESS), "", game.line, f"player_{number}", f"placed_{number}")
    building.require_room(game.entry.seats, game.line, reader.contents)
    game.numbers = tuple(numbers)


def seat_decider(reader: Reader, numbers: list[int]) -> Callable[[FileGame, dict[int, Values], list[str]], str]:
    """A function that reads what else the seats' columns say of the order. It returns why a game is unplayed."""
    columns = reader.contents.columns
    marked = {name: {each.seat for each in columns_for(columns, name)} - {0} for name in ("winner", "result")}
    marked = {name: seats for name, seats in marked.items() if seats}
    podium = columns_for(columns, "placed") if columns_for(columns, "player", "first_name") else []
    endings = [each for each in columns_for(columns, "remark") if cells.SEAT_ENDINGS.fullmatch(subject_of(each))]
    read_tie_breaks = reader.columns(TIE_BREAK) if TIE_BREAK in reader.contents.fields else None

    def decide(game: FileGame, seats: dict[int, Values], row: list[str]) -> str:
        if read_tie_breaks:
            figures = read_tie_breaks(game.line, row)
            game.tie_breaks = [figures[numbers.index(number) :: len(numbers)] for number in game.numbers]
        for column in podium:
            place_named(game, text.tidy(row[column.index]), column.seat, reader)
        for column in endings:
            end_seats(game, column, text.tidy(row[column.index]), reader)
        unplayed = ""
        for name, own in marked.items():
            written = {number: seats.get(number, {}).get(name, "") for number in own}
            unplayed = read_marks(game, name, written, reader) or unplayed
        return unplayed

    return decide


def end_seats(game: FileGame, column: Column, cell: str, reader: Reader) -> None:
    """Under Disqualified, the cell names who was. Under P1 DQ, the header does."""
    if not (status := status_by_header(column, cell, is_a_seat=True)):
        return
    own = seat_in(cells.SEAT_ENDINGS.sub("", column.title.replace("_", " ")))
    named = [number == own for number in game.numbers] if own else building.seats_named(cell, game, reader.contents)
    for seat in compress(game.entry.seats, named):
        seat.status = status
    if not named and not reader.contents.fields & {"place", "placed", "winner", "result"}:
        reader.contents.doubts.setdefault("ended", []).append(game)


def place_named(game: FileGame, name: str, place: int, reader: Reader) -> None:
    named = building.seats_named(name, game, reader.contents) if name else []
    if not named and cells.word(name) not in cells.NOTHING:
        reader.fault(_("“%(value)s” is not a player in this game."), name, game.line, f"placed_{place}")
    for seat, is_named in zip(game.entry.seats, named, strict=False):
        seat.place = place if is_named else seat.place


def read_marks(game: FileGame, field: str, written: dict[int, str], reader: Reader) -> str:
    """Each seat's own win, loss or draw. Of two sides, one may speak for both."""
    for number, cell in written.items():
        if not building.outcome_of(cell):
            reader.fault(_("“%(value)s” is not win, loss or draw."), cell, game.line, f"{field}_{number}")
    said = {
        number: building.seat_outcome(cell, field)
        for number, cell in written.items()
        if cells.word(cell) not in cells.NOTHING
    }
    if not said:
        return ""
    only = next(iter(said.values()))
    speaks_for_both = len(set(game.numbers)) == len(said) + 1 == 2 and (len(written) == 1 or only in ("draw", "loss"))
    unsaid = OPPOSITE.get(only, "") if speaks_for_both else ""
    return building.weigh_outcomes(game, field, [said.get(number, unsaid) for number in game.numbers], reader.contents)
