"""A row per game: numbered players, winner and loser, home and away, two a side, or a column per player."""

import re
from collections.abc import Callable, Iterable
from itertools import compress

from django.utils.translation import gettext as _

from leagues import text
from leagues.files.contents import FileGame, shared
from leagues.files.layouts import building, byes, cooperative
from leagues.files.layouts.headers import GAME_FIELDS, SEAT_FIELDS, TIE_BREAK, recognise, seat_in
from leagues.files.layouts.mapping import Column, Layout, columns_for
from leagues.files.layouts.player_columns import zero_is_absence
from leagues.files.layouts.sides import label_of, seats_by_label
from leagues.files.questions.remarks import DRAW, NO_GAME, remark_reader, status_by_header, subject_of
from leagues.files.questions.sense import drop_mirrors
from leagues.files.sheets import cells
from leagues.files.sheets.rows import Row
from leagues.files.sheets.values import Reader, Values
from leagues.models import Bye

OPPOSITE = {"yes": "no", "no": "yes", "loss": "yes", "draw": "draw"}
SeatReader = Callable[[int, list[str]], Values]
FIGURE = r"1/2|\d*½|\d*[.,]?\d+"
SCORELINE = re.compile(rf"({FIGURE}) ?[-–—−:x] ?({FIGURE})(?: ?\(?(?:a\.?e\.?t\.?|ot|et)\)?)?", re.IGNORECASE)
SET = r"(\d{1,2})[-–:](\d{1,2})(?: ?\(\d+\))?"
SETS = re.compile(rf"{SET}(?:[,;/ ] ?{SET})+")
# As in 3-1 (11-5 9-11 11-7 11-2), and 2-1-0 for games won, lost and drawn.
DETAILED = re.compile(rf"(\d+)[-–:](?!\1\b)\d+ ?\((?:{SET}[,;/ ]*)+\)|[0-2]-[0-2]-[01]")
SHOOT_OUT = re.compile(r"(\d{1,3}-\d{1,3}).*\((\d{1,3})-(\d{1,3}) ?(?:on )?p[a-z.]*\)", re.IGNORECASE)
NO_SET = (*cells.NOTHING, "0-0", "0:0")
# What a Result of each number is to the first player.
RESULT_NUMBERS = {
    "halves": {"1": "yes", "0": "no"},
    "seats": {"1": "yes", "2": "no", "0": "draw", "x": "draw"},
    "points": {"3": "yes", "2": "yes", "1": "draw", "0": "no"},
}


def read_wide_games(rows: Iterable[Row], reader: Reader) -> None:
    contents, read_game, read_remark = reader.contents, reader.fields([*GAME_FIELDS, "draw"]), remark_reader(reader)
    by_player = contents.layout == Layout.PLAYER_COLUMNS
    seat_readers = player_readers(reader) if by_player else numbered_readers(reader)
    verdicts, decide_by_seats = Verdicts(reader), seat_decider(reader, list(seat_readers))
    has_remarks = "remark" in contents.fields
    for line, row in rows:
        seats = {number: own for number, read in seat_readers.items() if (own := read(line, row)) or not by_player}
        remark = read_remark(line, row) if has_remarks else ""
        if remark in NO_GAME and not (remark == cells.FORFEIT and "event" in contents.fields):
            contents.findings.skip(str(building.UNPLAYED), line)
            continue
        values = read_game(line, row)
        game = building.game_from(values, line, [], contents)
        fill_seats(game, seats, reader)
        if not game.entry.seats:
            contents.findings.skip(_("no players"), line)
            continue
        unplayed = ""
        if game.may_be_cooperative:
            unplayed = decide_by_seats(game, seats, row) or verdicts.decide_together(game, row)
        elif len(game.entry.seats) > 1:
            is_draw = values.get("draw", remark == DRAW and "placed" in contents.fields)
            unplayed = decide_by_seats(game, seats, row) or verdicts.decide(game, row, is_draw)
        if game.entry.sides > 1 and (remark == cells.FORFEIT or (unplayed and verdicts.is_forfeited(game, row))):
            if not byes.keep_walkover(game, contents, byes.says_walkover(row)):
                contents.findings.skip(str(building.UNPLAYED), line)
            continue
        if not unplayed:
            reader.require(values, "date", line)
        absent = [building.unplayed_as(own, contents) for number, own in seats.items() if number not in game.numbers]
        is_unclear = any(seat.status == cells.FORFEIT for seat in game.entry.seats) and byes.says_walkover(row)
        bye = Bye.WALKOVER if remark == cells.FORFEIT else max(absent, default="")
        building.keep_if_played(game, bye, contents, unplayed, is_unclear)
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
    # In an event, taking it for a bye would give the other side a bye's points.
    for number in nameless if len(set(numbers)) > 1 or (numbers and game.event) else ():
        reader.fault(str(building.NAMELESS), "", game.line, f"player_{number}", f"placed_{number}")
    building.require_room(game.entry.seats, game.line, reader.contents)
    game.numbers = shared(tuple(numbers))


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
    unsaid = OPPOSITE.get(only, "") if speaks_for_both and not game.is_cooperative else ""
    return building.weigh_outcomes(game, field, [said.get(number, unsaid) for number in game.numbers], reader.contents)


class Verdicts:
    """The cells that speak of the whole game: a winner's name, a draw, 1-0, 6-4 3-6 7-5, W, +/-."""

    def __init__(self, reader: Reader) -> None:
        self.reader, self.contents = reader, reader.contents
        columns = self.contents.columns
        self.read = reader.fields(["winner", "result", "score"], as_text=True)
        self.read_sets = reader.columns("set")
        self.names_loser = recognise(self.contents.header_of("winner"))[0] == "loser"
        self.labels = seats_by_label(columns)
        self.numbers = self.meaning_of_numbers() if any(each.field == "result" for each in columns) else {}
        seats = [column.seat for column in columns_for(columns, "player", "first_name")]
        self.may_be_reversed = seats[:1] == [2] and len(set(seats)) == 2
        self.is_reversed: bool | None = None
        self.is_winner_first = self.puts_winner_first()

    def puts_winner_first(self) -> bool:
        """Where the Winner column was chosen over scorelines that all start with the higher score."""
        if [key.field for key in self.contents.order[:1]] != ["winner"]:
            return False
        written = (cell for each in self.contents.columns if each.field in ("result", "score") for cell in each.samples)
        scores = list(filter(None, map(self.scoreline, written)))
        return len(scores) > 2 and all(own >= own[::-1] for own in scores)

    def meaning_of_numbers(self) -> dict[str, str]:
        """1, 0 and ½ in chess; 1, X and 2 on a pools coupon; or the first player's points."""
        written = {cells.word(cell) for cell in self.reader.results}
        if written >= {"0", "2"} and "3" not in written:
            choices = {
                "seats": _("The first player won; 2 is a win for the second, and 0 a draw"),
                "points": _("A draw; 2 is a win for the first player, and 0 a loss"),
            }
            return RESULT_NUMBERS[
                self.contents.findings.choose("result", _("What is a result of 1?"), choices) or "seats"
            ]
        if "3" in written:
            return RESULT_NUMBERS["points"] if "2" not in written else {}
        return RESULT_NUMBERS["seats" if written & {"2", "x"} and "0" not in written else "halves"]

    def first_seat(self) -> int:
        """Whose side a result is told from. With Away to the left of Home, it could be either's."""
        if self.may_be_reversed and self.is_reversed is None:
            left, right = (self.contents.header_of(f"player_{seat}", f"first_name_{seat}") for seat in (2, 1))
            question = _("Whose side is a result such as 1-0 or W told from?")
            self.is_reversed = self.contents.findings.choose("side", question, {"left": left, "right": right}) == "left"
        return 2 if self.is_reversed else 1

    def decide(self, game: FileGame, row: list[str], is_draw: bool) -> str:
        """Returns the reason, if the game is unplayed."""
        written = {"winner": "draw"} if is_draw else self.read(game.line, row)
        told = {field: cell for field, cell in written.items() if isinstance(cell, str) and cell}
        if "result" in told and "set" in self.contents.fields:
            sets = (cell for cell in self.read_sets(game.line, row) if cell and cells.word(cell) not in NO_SET)
            told["result"] = ", ".join([told["result"], *sets]).replace(" - ", "-")
        unread = []
        for field, cell in told.items():
            if cells.word(cell) in cells.NOTHING or self.take(game, field, cell):
                continue
            if cells.says_unplayed(cell):
                return str(building.UNPLAYED)
            if cells.status_word(cell) != "finished":
                unread.append(field)
        is_told = game.has_places or game.verdicts or game.has_scores
        for field in unread:
            if not is_told or (field != "score" and not game.has_places and not game.verdicts):
                message = _("“%(value)s” is not a player in this game, a draw, or a score such as 3-1.")
                self.reader.fault(message, told[field], game.line, field)
        if is_told or unread or game.tie_breaks or any(seat.status != "finished" for seat in game.entry.seats):
            return ""
        return _("unplayed: it has no result")

    def is_forfeited(self, game: FileGame, row: list[str]) -> bool:
        """Of an unplayed game. A result such as +/- also says who was given it."""
        for cell in (cells.word(cell) for cell in self.read(game.line, row).values() if isinstance(cell, str)):
            if byes.GIVEN.fullmatch(cell) or byes.CONCEDED.fullmatch(cell):
                game.winners = game.winners or self.by_outcome("yes" if cell[0] in "+1" else "no", game)
                return True
            if cells.status_word(cell) == cells.FORFEIT:
                return True
        return False

    def decide_together(self, game: FileGame, row: list[str]) -> str:
        """Where “Won” is everyone's result, and not the first player's."""
        written = self.read(game.line, row)
        cell = written.get("result") or written.get("winner") or ""
        if cell and cells.says_unplayed(cell):
            return str(building.UNPLAYED)
        if cell and (named := building.seats_named(cell, game, self.contents)):
            cooperative.take_outcomes(game, ["yes" if each else "no" for each in named], self.contents)
        is_settled = cooperative.take_verdict(game, cell) or game.is_cooperative
        return "" if is_settled else self.decide(game, row, is_draw=False)

    def take(self, game: FileGame, field: str, cell: str) -> bool:
        if scores := self.scoreline(cell) if len(set(game.numbers)) == 2 else ():
            self.take_scores(game, field, scores)
        elif (found := SHOOT_OUT.fullmatch(cell)) and self.take(game, field, found[1]):
            game.verdicts = ((field, self.by_outcome("yes" if int(found[2]) > int(found[3]) else "no", game)),)
        elif field != "score" and (winners := self.winners_in(cell, field, game)):
            if field == "winner" and self.names_loser and not all(winners):
                winners = [not is_named for is_named in winners]
            building.add_verdict(game, field, winners)
            for seat in game.entry.seats if all(winners) and "placed" in self.contents.fields else ():
                seat.place = None
        else:
            return False
        return True

    def first_side(self, game: FileGame) -> list[bool]:
        own = max(game.numbers) if self.first_seat() == 2 else min(game.numbers)
        return [number == own for number in game.numbers]

    def take_scores(self, game: FileGame, field: str, scores: tuple[float, float]) -> None:
        """Beside the seats' own scores, a scoreline only says who won."""
        firsts = game.winners if self.is_winner_first and game.winners else self.first_side(game)
        seats, own = game.entry.seats, [scores[not is_first] for is_first in firsts]
        if field != "score" and game.has_scores and any(scores):
            game.verdicts += ((field, [score == max(scores) for score in own]),)
        for seat, score in zip(seats, own, strict=True):
            seat.score = score if seat.score is None else seat.score

    def scoreline(self, cell: str) -> tuple[float, float] | tuple[()]:
        if SETS.fullmatch(cell):
            sets = [(int(one), int(other)) for one, other in re.findall(SET, cell)]
            return sum(one > other for one, other in sets), sum(one < other for one, other in sets)
        if DETAILED.fullmatch(cell):
            cell = "-".join(re.findall(r"\d+", cell)[:2])
        if not (found := SCORELINE.fullmatch(cell)):
            return ()
        try:
            first, second = (cells.score(part, self.reader.mark).number for part in found.groups())
        except cells.BadCell:
            return ()
        return () if first is None or second is None else (first, second)

    def winners_in(self, cell: str, field: str, game: FileGame) -> list[bool]:
        written = re.sub(r"^([wldt]|won|win|lost|loss) \(?\d+-\d+\)?$", r"\1", cells.word(cell))
        written = "draw" if written == "t" and field == "result" else written
        if written.isdigit() and field == "result" and written in self.numbers and len(set(game.numbers)) == 2:
            return self.by_outcome(self.numbers[written], game)
        name = re.sub(r"(?i) (wins?|won|victory)( \d[-\d]*)?$", "", cell)
        if named := building.seats_named(cell, game, self.contents) or building.seats_named(name, game, self.contents):
            return named
        outcome = self.numbers.get(written, "") if written == "x" else cells.OUTCOMES.get(written, "")
        if outcome == "draw":
            return [True] * len(game.numbers)
        side = re.sub(r"^([bw])\+(?!f).*", r"\1", cells.word(name))  # Go's B+R and W+3.5.
        number = self.labels.get(label_of(side)) or seat_in(side) or seat_in(f"player {side}")
        if number in game.numbers and not cells.says_unplayed(cell):
            return [each == number for each in game.numbers]
        # W and L are told from the first player's side, and so are yes and no under Won.
        is_told = field == "result" or self.contents.header_of(field).lower().strip("?") in ("won", "win")
        return self.by_outcome(outcome, game) if outcome and is_told and len(set(game.numbers)) == 2 else []

    def by_outcome(self, outcome: str, game: FileGame) -> list[bool]:
        return [outcome == "draw" or is_first == (outcome == "yes") for is_first in self.first_side(game)]
