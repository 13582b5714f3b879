"""In a row per game, the cells that speak of the whole game: a winner's name, a draw, 1-0, 6-4 3-6 7-5, W, +/-."""

import re

from django.utils.translation import gettext as _

from leagues.files.contents import FileGame
from leagues.files.layouts.building import UNPLAYED, add_verdict, seats_named
from leagues.files.layouts.headers import recognise, seat_in
from leagues.files.layouts.mapping import columns_for
from leagues.files.layouts.sides import label_of, seats_by_label
from leagues.files.sheets import cells
from leagues.files.sheets.values import Reader

FIGURE = r"1/2|\d*½|\d*[.,]?\d+"
SCORELINE = re.compile(rf"({FIGURE}) ?[-–—−:x] ?({FIGURE})(?: ?\(?(?:a\.?e\.?t\.?|ot|et)\)?)?", re.IGNORECASE)
SET = r"(\d{1,2})[-–:](\d{1,2})(?: ?\(\d+\))?"
SETS = re.compile(rf"{SET}(?:[,;/ ] ?{SET})+")
# As in 3-1 (11-5 9-11 11-7 11-2), and 2-1-0 for games won, lost and drawn.
DETAILED = re.compile(rf"(\d+)[-–:](?!\1\b)\d+ ?\((?:{SET}[,;/ ]*)+\)|[0-2]-[0-2]-[01]")
SHOOT_OUT = re.compile(r"(\d{1,3}-\d{1,3}).*\((\d{1,3})-(\d{1,3}) ?(?:on )?p[a-z.]*\)", re.IGNORECASE)
NO_SET = (*cells.NOTHING, "0-0", "0:0")
# What a Result of each number is to the first player.
NUMBERS = {
    "halves": {"1": "yes", "0": "no"},
    "seats": {"1": "yes", "2": "no", "0": "draw", "x": "draw"},
    "points": {"3": "yes", "2": "yes", "1": "draw", "0": "no"},
}


class Verdicts:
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
            return NUMBERS[self.contents.findings.choose("result", _("What is a result of 1?"), choices) or "seats"]
        if "3" in written:
            return NUMBERS["points"] if "2" not in written else {}
        return NUMBERS["seats" if written & {"2", "x"} and "0" not in written else "halves"]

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
                return str(UNPLAYED)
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

    def take(self, game: FileGame, field: str, cell: str) -> bool:
        if scores := self.scoreline(cell) if len(set(game.numbers)) == 2 else ():
            self.take_scores(game, field, scores)
        elif (found := SHOOT_OUT.fullmatch(cell)) and self.take(game, field, found[1]):
            game.verdicts = ((field, self.by_outcome("yes" if int(found[2]) > int(found[3]) else "no", game)),)
        elif field != "score" and (winners := self.winners_in(cell, field, game)):
            if field == "winner" and self.names_loser and not all(winners):
                winners = [not is_named for is_named in winners]
            add_verdict(game, field, winners)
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
        if named := seats_named(cell, game, self.contents) or seats_named(name, game, self.contents):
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
