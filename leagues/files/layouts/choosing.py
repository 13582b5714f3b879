"""Which layout a sheet has, and what each column holds in it, going by the headers and by what is under them."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import chain, count

from django.utils.translation import gettext as _

from leagues import text
from leagues.files.findings import LAYOUT, Findings
from leagues.files.layouts.entrants import read_figures, read_members
from leagues.files.layouts.headers import (
    EVENT_FIELDS,
    GAME_FIELDS,
    NAME_FIELDS,
    ORDER_FIELDS,
    PLACING_FIELDS,
    SEAT_FIELDS,
    recognise,
    seat_of,
    squeezed,
    vocabulary,
)
from leagues.files.layouts.mapping import LAYOUTS, Column, Layout, columns_for, unchosen
from leagues.files.layouts.player_columns import is_plainly_so, seat_players
from leagues.files.layouts.sides import has_opponents, label_of, read_sides, words_of
from leagues.files.layouts.wide_games import SCORELINE
from leagues.files.questions.remarks import PLAYED, subject_of
from leagues.files.sheets import cells
from leagues.files.sheets.dates import is_clock_time, is_date

TWO_A_SIDE = ("player_1", "partner_1", "player_2", "partner_2")
FOR_TWO = re.compile(r"\b(team|side|pair)\b|^\d+ ?[-–:] ?\d+", re.IGNORECASE)
GRADE = re.compile(r"\d\d?[ -]?(k|d|p|kyu|dan)", re.IGNORECASE)  # A go player's rank.
HALVES = {"1", "0", "0.5", ".5", "0,5", "1⁄2", "1/2"}
WINNING = vocabulary("winner winners won wins win victor victory champion sieger gewinner ganador gagnant winnaar")
# What is won besides the game.
PRELUDES = vocabulary("toss roll lag flip coin bid first initiative break draw last previous predicted award bonus")
SET_HEADER = re.compile(r"(set|game|frame|score|satz|s|g) ?_?\d|\d(st|nd|rd|th) (set|game)", re.IGNORECASE)


def chosen_layout(findings: Findings) -> Layout | None:
    typed = findings.options.answers.get(LAYOUT)
    if typed and typed not in LAYOUTS:
        raise findings.fatal(_("The layout must be one of: %(layouts)s.") % {"layouts": ", ".join(LAYOUTS)})
    return Layout(typed) if typed else None


def settle(columns: list[Column], given: Mapping[str, str], chosen: Layout | None, findings: Findings) -> Layout:
    """Leaves each column with the field that it has in the layout, which another column may have too."""
    drop_lookalikes(columns)
    if chosen in (None, Layout.STANDINGS):
        read_members(columns)
    if chosen in (None, Layout.WIDE):
        read_sides(columns, is_wide=bool(chosen))
    read_in_context(columns)
    read_by_cells(columns)
    layout = chosen or layout_of(columns, given)
    if layout == Layout.WIDE:
        number_seats(columns)
        ask_about_partners(columns, findings)
        read_lone_figures(columns)
    elif layout == Layout.PLAYER_COLUMNS:
        seat_players(columns, bool(chosen), findings)
    elif layout == Layout.STANDINGS:
        drop_asides(columns)
        read_figures(columns)
    for column in columns:
        if not column.asked and not reads(layout, column.field):
            column.field = ""
    return layout


def drop_lookalikes(columns: list[Column]) -> None:
    """Second over numbers is a clock, and First beside the players is whoever began."""
    has_players = any(column.seat for column in columns_for(columns, "player"))
    placed = columns_for(unchosen(columns), "placed")
    for column in placed:
        if column.holds_numbers or (has_players and len(placed) == 1 and column.seat == 1):
            column.field = ""
    fields = {column.field for column in columns}
    for column in columns_for(unchosen(columns), "second_score") if "score_2" not in fields else ():
        if squeezed(column.title) == "secondscore" and fields & {"placed_2", "score_1"}:
            column.field = "score_2"  # The runner-up's.


def read_in_context(columns: list[Column]) -> None:
    """Headers whose meaning depends on the other columns, or on what is under them."""
    fields = Counter(column.field for column in columns)
    has_players = bool(columns_for(columns, "player", "first_name", "placed", "loser"))
    is_a_row_per_game = is_wide(columns)
    for column in unchosen(columns):
        name, label = squeezed(column.header), label_of(column.title)
        if name == "game" and not fields["board"] and column.holds_words and (fields["game"] > 1 or is_a_row_per_game):
            column.field = "board"
        elif column.stem in ("team", "club") and column.seat and not has_players:
            column.field = f"player_{column.seat}"
        elif column.stem == "players" and not has_players and column.holds_words:
            column.field = "player"
        elif name == "name" and fields["last_name"] != fields["first_name"]:
            column.field = "first_name" if fields["last_name"] else "last_name"
        elif column.field == "status" and not fields["result"] and holds_outcomes(column):
            column.field = "result"
        elif column.field == "result" and not fields["place"] and column.mostly(cells.ORDINAL.fullmatch):
            column.field = "place"
        elif not column.field and len(label) == 2 and label[0] == "loser" and label[1] in "123456789":
            column.field = f"loser_{int(label[1]) + 1}"
        elif (
            (name.startswith("table") and not fields["round"])
            or (name == "#" and (fields["game"] or is_a_row_per_game))
            or (column.stem == "place" and column.mostly(GRADE.fullmatch))
            or (column.field == "time" and not all(map(is_clock_time, column.samples)))
            or (column.field == "minutes" and not holds_minutes(column))
        ):
            column.field = ""


def holds_minutes(column: Column) -> bool:
    other_units = {"s", "sec", "secs", "seconds", "ms", "h", "hrs", "hours", "days", "turns", "rounds"}
    lengths = (cells.LENGTH.fullmatch(cell) for cell in map(cells.word, column.samples) if cell not in cells.NOTHING)
    return other_units.isdisjoint(re.findall("[a-z]+", column.header.lower())) and all(lengths)


def holds_outcomes(column: Column) -> bool:
    return column.mostly(re.compile(r"w(on|in|inner)?|l(ost|oss|oser)?|d(raw)?", re.IGNORECASE).fullmatch)


def drop_asides(columns: list[Column]) -> None:
    """No season points rest on it, so a Score of "3-0-1" is ignored, not refused."""
    for column in columns_for(unchosen(columns), "score"):
        try:
            for sample in column.samples:
                cells.score(sample, ".")
        except cells.BadCell:
            column.field = "" if not column.holds_numbers or columns_for(columns, "place") else column.field


def repeats(columns: list[Column]) -> list[list[Column]]:
    """Columns under the very same header, as in Player, Score, Player, Score."""
    groups = defaultdict(list)
    for column in (column for column in columns if column.field in SEAT_FIELDS):
        groups[column.field, squeezed(column.title) or column.header].append(column)
    return [group for group in groups.values() if len(group) > 1]


def has_repeats(columns: list[Column]) -> bool:
    """Whether two of the first rows are alike in these columns, or one leaves the first of them blank."""
    rows = list(zip(*(column.top for column in columns), strict=True))
    return len(set(rows)) < len(rows) or not all(columns[0].top)


def is_wide(columns: list[Column]) -> bool:
    fields = Counter(column.field for column in columns)
    if any(group[0].field == "player" for group in repeats(columns)):
        return True
    seats = {column.seat for column in columns_for(columns, "player", "placed", "first_name", "loser")} - {0}
    if not fields["player"]:
        return len(seats) > 1 or bool(fields["winner"] and (seats == {2} or fields["loser"]))
    # A row per seat or entrant may name the opponent too, or one for each round.
    if fields["player_2"] > 1 and fields["place"]:
        return False
    if fields["game"] and len(seats) < 2:
        game = [*columns_for(columns, "game"), *columns_for(columns, "date", "event", "round")]
        return seats == {2} and not has_repeats(game)
    if fields["place"] and not any(fields[each] for each in ("score_2", "result", "winner", "round")):
        is_by_hand = any(column.asked for column in columns_for(columns, "place"))
        return seats == {2} and (is_by_hand or has_repeats(columns_for(columns, "player")))
    return len(seats) > 1 or seats == {2}


def layout_of(columns: list[Column], given: Mapping[str, str]) -> Layout:
    if is_wide(columns):
        return Layout.WIDE
    if not columns_for(columns, *NAME_FIELDS) and is_plainly_so(columns):
        return Layout.PLAYER_COLUMNS
    fields = {*given, *(column.field for column in columns)}
    return Layout.LONG if fields & {"game", "game_uid"} else Layout.STANDINGS


def number_seats(columns: list[Column]) -> None:
    """Winner and loser are first and second; Player faces Opponent; the second Score is of the second name."""
    for group in (group for group in repeats(columns) if group[0].stem in NAME_FIELDS):
        for seat, column in enumerate(group, 1):
            column.field = f"{column.field}_{seat}"
    for seat, column in enumerate((column for column in columns if column.field == "loser"), 2):
        column.field = f"loser_{seat}" if seat > 2 else "loser"
    rename(columns, roles_of({column.field for column in columns}))
    seats = list(dict.fromkeys(each.seat for each in columns_for(columns, *NAME_FIELDS) if each.seat))
    for group in repeats(columns):
        for column, seat in zip(group, chain(seats, count(max(seats, default=0) + 1)), strict=False):
            column.field = f"{column.field}_{seat}"
    fields = {column.field for column in columns}
    firsts = {name: f"{name}_1" for name in SEAT_FIELDS if f"{name}_2" in fields and f"{name}_1" not in fields}
    rename(columns, {"status": "remark"} | firsts)


def roles_of(fields: set[str]) -> dict[str, str]:
    if not fields & {"player", "player_1", "first_name_1"}:
        return {"loser": "placed_2"} | ({} if "placed_1" in fields else {"winner": "placed_1"})
    has_runner_up = "placed_2" in fields and "placed_1" not in fields
    is_by_loser = "player_2" in fields and not fields & {"winner", "player_3"}
    return {"player": "player_1"} | (
        {"winner": "placed_1"} if has_runner_up else {"loser": "winner"} if is_by_loser else {}
    )


def rename(columns: list[Column], fields: Mapping[str, str]) -> None:
    for column in columns:
        column.field = fields.get(column.field, column.field)


def ask_about_partners(columns: list[Column], findings: Findings) -> None:
    """Four numbered players may be two a side, if the result is given for two."""
    names = sorted(columns_for(columns, "player"), key=lambda column: column.seat)
    if [column.seat for column in names] != [1, 2, 3, 4] or columns_for(columns, "partner", "place"):
        return
    verdicts = [column for column in columns if column.field in ("winner", "result", "score")]
    is_for_two = {column.seat for column in columns_for(columns, "score")} == {1, 2} or any(
        FOR_TWO.search(column.title)
        or column.mostly(FOR_TWO.search)
        or (column.samples[4:] and {*column.samples} == {"1", "2"})
        for column in verdicts
    )
    if not is_for_two or any(column.field == "team_3" for column in columns):
        return
    sides = {"1+2": names, "1+3": [names[at] for at in (0, 2, 1, 3)]}
    pairing = _("%(one)s and %(two)s, against the other two")
    choices = {key: pairing % {"one": own[0].header, "two": own[1].header} for key, own in sides.items()}
    question = _("There are four players, but a result for two sides. Who are partners?")
    answer = findings.choose("partners", question, choices | {"none": _("Nobody")})
    for column, field in zip(sides.get(answer or "1+2", ()), TWO_A_SIDE, strict=False):
        column.field = field


def read_lone_figures(columns: list[Column]) -> None:
    """One score of 1, 0 or ½ for two players is a result; a result of 21 for each is a score."""
    scores, results = columns_for(columns, "score"), columns_for(unchosen(columns), "result")
    seats = {column.seat for column in columns_for(columns, *NAME_FIELDS)}

    def is_halves(column: Column) -> bool:
        return all(cells.word(cell) in HALVES for cell in column.samples if cells.is_number(cell))

    is_lone = len(scores) == 1 and scores[0].holds_numbers
    if is_lone and len(seats) == 2 and not results and is_halves(scores[0]):
        scores[0].field = scores[0].field.replace("score", "result")
    elif is_lone and has_opponents(columns) and not columns_for(columns, "result", "winner"):
        scores[0].field = f"score_{scores[0].seat or 1}"  # The other is on the opponent's own row.
    elif not scores and results[1:] and all(each.seat and each.holds_numbers for each in results):
        for column in () if all(map(is_halves, results)) else results:
            column.field = f"score_{column.seat}"


def reads(layout: Layout, field: str) -> bool:
    stem, seat = seat_of(field)
    if layout == Layout.STANDINGS:
        return field in (*EVENT_FIELDS, *PLACING_FIELDS, "remark")
    if layout == Layout.LONG:
        return field in (*GAME_FIELDS, *SEAT_FIELDS, "remark")
    if layout == Layout.PLAYER_COLUMNS:
        return field in (*GAME_FIELDS, "winner", "remark") or (seat > 0 and stem not in NAME_FIELDS)
    return field in (*GAME_FIELDS, "winner", "result", "score", "draw", "remark", "set") or seat > 0


def read_by_cells(columns: list[Column]) -> None:
    """Columns whose headers are not the usual ones, but whose cells say who won, or that a game was not played."""
    read_sets(columns)
    for column in (column for column in columns if not column.field and not column.is_chosen):
        if is_a_remark(column, columns):
            column.field = "remark"
        elif not column.title and not columns_for(columns, "date") and column.mostly(is_date):
            column.field = "date"
        elif not columns_for(columns, "winner", "placed", "loser") and columns_for(columns, *ORDER_FIELDS):
            column.field = verdict_in(column, columns)


def read_sets(columns: list[Column]) -> None:
    """Set 1, Set 2 and Set 3 are together the result."""
    headed = [column for column in unchosen(columns) if SET_HEADER.fullmatch(column.title)]
    sets = [column for column in headed if column.mostly(SCORELINE.match) or not column.samples]
    if sets and sets[0].samples and set(columns_for(columns, "result", "score")) <= set(sets):
        for column in sets:
            column.field = "result" if column is sets[0] else "set"


def is_a_remark(column: Column, columns: list[Column]) -> bool:
    """As in Type over League, Cup and Walkover; Stage over Played and Scheduled; or is_forfeit."""
    subject = subject_of(column)
    if recognise(subject)[0] == "remark" and (subject in PLAYED or cells.status_word(subject)):
        return is_flags(column) or names_a_seat(column, columns)
    if column.holds_numbers or column.mostly(cells.ORDINAL.fullmatch):
        return False
    patterns = [cells.NOT_PLAYED.search]
    # With no column of names, it may be a player's own.
    patterns += [cells.SEAT_ENDINGS.match] if columns_for(columns, *NAME_FIELDS) else []
    patterns += [cells.DRAWN.search] if columns_for(columns, "loser") else []
    statuses = set(map(cells.status_word, column.samples))
    is_progress = statuses >= {"finished", cells.UNPLAYED} and column.mostly(cells.status_word)
    return is_progress or any(pattern(cell) for pattern in patterns for cell in column.samples)


def is_flags(column: Column) -> bool:
    return bool(column.samples) and all(cells.word(cell) in cells.FLAGS for cell in column.samples)


def names_a_seat(column: Column, columns: list[Column]) -> bool:
    names = {text.name_key(cell) for each in columns_for(columns, *NAME_FIELDS) for cell in each.samples}
    return column.mostly(lambda cell: text.name_key(cell) in names)


def verdict_in(column: Column, columns: list[Column]) -> str:
    """The field, if it says who won, so that it is compared with the places or scores."""
    words, written = set(words_of(column.title)), {cells.word(cell) for cell in column.samples}
    if words & PRELUDES:
        return ""
    if words & WINNING and names_a_seat(column, columns):
        return "winner"
    if columns_for(columns, "result") or any(each.seat for each in columns_for(columns, "player")):
        return ""  # In a row per game, nothing says whose a W is.
    if len(words) == 1 and words & WINNING and is_flags(column):
        return "winner"
    outcomes = {cells.OUTCOMES.get(cell) for cell in written}
    return "result" if {"yes", "no"} <= outcomes and None not in outcomes and not written & cells.FLAGS.keys() else ""
