"""A column that a sheet lacks for its layout, or has twice, and the options that would put it right."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy

from django.utils.translation import gettext as _

from leagues import text
from leagues.files.contents import Contents
from leagues.files.findings import LAYOUT, READING, Findings, Options, Question, Stop, quoted
from leagues.files.layouts.choosing import reads, settle
from leagues.files.layouts.headers import FIGURE_FIELDS, NAME_FIELDS, ORDER_FIELDS, TIE_BREAK, squeezed
from leagues.files.layouts.mapping import LAYOUTS, SHARED, Column, Layout, columns_for
from leagues.files.layouts.player_columns import player_columns
from leagues.files.layouts.sides import has_opponents

ORDER_HINTS = {
    Layout.STANDINGS: "--column place=HEADER | --order-by HEADER",
    Layout.LONG: "--column place=HEADER | --column score=HEADER | --column winner=HEADER",
    Layout.WIDE: "--column winner=HEADER | --column result=HEADER | --column score_1=HEADER --column score_2=HEADER",
}
TWO_PLAYERS = "--column player_1=HEADER --column player_2=HEADER"
PLAYER_HINTS = {Layout.WIDE: TWO_PLAYERS, Layout.PLAYER_COLUMNS: "--layout wide"}
MOST_TIE_BREAKS = 5
# These stand in for a field only where nothing else does.
STAND_INS = frozenset({"timestamp", "day", "when", "username", "nickname", "user", "#"})


def refuse_unused_columns(layout: Layout, contents: Contents) -> None:
    unused = [column for column in contents.columns if column.asked and not reads(layout, column.field)]
    for column in unused:
        message = _("The file is read as “%(layout)s”, which has no use for “%(field)s”.")
        message %= {"layout": LAYOUTS[layout], "field": column.asked}
        if layout == Layout.WIDE:
            message += " " + _("Give the winner or the result, or number each seat's fields: score_1, score_2.")
        contents.findings.fault(message, column=column.header)
    if unused:
        raise Stop


def require_columns(layout: Layout, contents: Contents, unsettled: list[Column]) -> None:
    """`unsettled` has the columns as they were before any layout was taken."""
    columns = contents.columns
    if not contents.fields.intersection(NAME_FIELDS):
        ask_for_players(layout, contents, unsettled)
    elif layout == Layout.STANDINGS and not contents.fields & {"place", TIE_BREAK} and not contents.order:
        ask_for_order(contents)
    elif not contents.fields & {*ORDER_FIELDS, TIE_BREAK, "cooperative"}:
        message = _("No column was recognised as the place, the winner or the score.")
        ask_for_column("winner", message, ORDER_HINTS.get(layout, "--column winner=HEADER"), contents)
    elif layout == Layout.WIDE:
        for field in unpaired(columns):
            message = _("No column was recognised as %(field)s.") % {"field": field.replace("_", " ")}
            ask_for_column(field, message, f"--column {field}=HEADER", contents)
    if not all(question.answer for question in contents.findings.questions):
        raise Stop


def ask_for_column(field: str, message: str, hint: str, contents: Contents, *details: str) -> None:
    headers = _("The columns are: %(headers)s.") % {"headers": ", ".join(column.header for column in contents.columns)}
    header = _("If line %(line)s is not the header, choose the one that is (--header-line).")
    header = header % {"line": contents.header_line} if contents.header_line else _("No header line was found.")
    advice = [contents.findings.for_audience(each) for each in (headers, *details, header)]
    # It takes no answer: only choosing a column settles it.
    contents.findings.questions.append(Question(f"column:{field}", message, hint, details=advice))


def ask_for_players(layout: Layout, contents: Contents, unsettled: list[Column]) -> None:
    message, findings = _("No column was recognised as the player's name."), contents.findings
    others = [each for each in (Layout.WIDE, Layout.PLAYER_COLUMNS) if each != layout and has_seats(unsettled, each)]
    hints = [PLAYER_HINTS.get(layout, "--column player=HEADER")]
    if LAYOUT not in findings.options.answers and layout != Layout.WIDE:
        hints += [TWO_PLAYERS, "--column winner=HEADER --column loser=HEADER"]
    details = []
    if Layout.PLAYER_COLUMNS in others:
        owners = dict.fromkeys(owner for _stem, owner in player_columns(unsettled, is_chosen=True).values())
        detail = _(
            "With a column per player, the players would be: %(names)s. Ignore any that is not (--column =HEADER)."
        )
        details.append(detail % {"names": ", ".join(owners)})
    layouts = [f"--layout {each}" for each in others]
    has_names = any(not column.field and column.holds_names for column in unsettled) and Layout.WIDE not in others
    ask_for_column("player", message, " | ".join(hints + layouts if has_names else layouts + hints), contents, *details)


def has_seats(unsettled: list[Column], layout: Layout) -> bool:
    columns = [copy(column) for column in unsettled]
    settle(columns, {}, layout, Findings(Options()))
    return len({column.seat for column in columns if column.owner or column.stem in NAME_FIELDS} - {0}) > 1


def ask_for_order(contents: Contents) -> None:
    """Standings with no place are ordered by their points, but only once that is confirmed."""
    numbers = [each for each in contents.columns if each.field in ("", "score", *FIGURE_FIELDS) and each.holds_numbers]
    games = _("If these rows are games, give the game's column, or choose the layout (--layout long).")
    if points := columns_for(numbers, "score"):
        further = [each for each in numbers if each.index > points[0].index][:MOST_TIE_BREAKS]
        ahead = [[each, *points] for each in numbers[:MOST_TIE_BREAKS] if each not in points]
        orders = ([column.header for column in order] for order in [[*points, *further], points, *ahead])
        question = _("No column was recognised as the place. Which columns decide the order, highest first?")
        contents.findings.ask_order(question, orders, [games])
    else:
        message = _("No column was recognised as the place (for an event) or the game (for games).")
        ask_for_column("place", message, ORDER_HINTS[Layout.STANDINGS], contents, games)


def unpaired(columns: list[Column]) -> list[str]:
    """A seat without its score would always lose, and a score without its seat would be lost."""

    def seats_of(*stems: str) -> set[int]:
        return {column.seat for column in columns_for(columns, *stems)}

    seats, scores = seats_of("player", "placed", "first_name", "loser"), seats_of("score")
    lacking = [f"player_{seat}" for seat in sorted((seats_of("score", "place", "partner") | {1, 2}) - seats - {0})]
    has_scorelines = any(column.field == "score" and not column.holds_numbers for column in columns)
    is_one_sided = scores == {1} and has_opponents(columns)
    is_cooperative = bool(columns_for(columns, "cooperative")) and not scores - {0}
    if not (seats_of(*ORDER_FIELDS - {"score"}, TIE_BREAK) or has_scorelines or is_one_sided or is_cooperative):
        lacking += [f"score_{seat}" for seat in sorted(seats - scores)]
    elif seats_of("place") and not seats_of(*ORDER_FIELDS - {"place"}):
        lacking += [f"place_{seat}" for seat in sorted(seats - seats_of("place"))]
    return lacking


def settle_rivals(columns: list[Column], layout: Layout, ordering: Sequence[Column], findings: Findings) -> None:
    """Leaves each field with one column. Those named in `ordering` come first.

    Which is read is a question where it could change a result, and else a note.
    """
    by_field: dict[str, list[Column]] = defaultdict(list)
    likeliest = sorted(columns, key=lambda column: (not column.is_chosen, not column.samples, column.rank))
    for column in [*ordering, *likeliest]:
        if column.field and column.stem not in SHARED and column not in by_field[column.field]:
            by_field[column.field].append(column)
    deciding = deciding_fields(columns, layout)
    for first, *others in by_field.values():
        rivals = [each for each in others if each.samples and each.top != first.top]
        kept = first
        if rivals and not first.is_chosen and first not in ordering:
            equals = [each for each in rivals if squeezed(each.title) not in STAND_INS]
            if equals and first.stem in deciding and not (ordering and first.stem == "score"):
                kept = ask_which([first, *equals], findings)
            else:
                message = _("“%(read)s” is read as the %(field)s, and not “%(other)s”.")
                names = {"read": first.header, "field": first.field.replace("_", " "), "other": rivals[0].header}
                findings.notes.append(message % names)
        for column in (first, *others):
            column.field = column.field if column is kept else ""


def deciding_fields(columns: list[Column], layout: Layout) -> set[str]:
    fields = {*NAME_FIELDS, "date", "place", "winner", "result", "status", "season_points"}
    # Standings with no place are asked for their order anyway.
    is_duel = {column.seat for column in columns_for(columns, "player")} == {1, 2}
    if layout != Layout.STANDINGS and not columns_for(columns, "place", "placed", *("winner", "result") * is_duel):
        fields.add("score")
    return fields


def ask_which(rivals: list[Column], findings: Findings) -> Column:
    field = rivals[0].field
    answer = findings.ask(
        f"{READING}column:{field}",
        _("More than one column could be the %(field)s. Which is it?") % {"field": field.replace("_", " ")},
        " | ".join(f"--column {field}={quoted(column.header)}" for column in rivals),
        [(column.header, f"{column.header}: {text.first_few(column.samples, 3)}") for column in rivals],
    )
    return next((column for column in rivals if column.header == answer), rivals[0])
