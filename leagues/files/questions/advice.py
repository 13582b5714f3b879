"""What a sheet lacks for its layout, and the options that would supply it."""

from copy import copy

from django.utils.translation import gettext as _

from leagues.files.contents import Contents
from leagues.files.findings import LAYOUT, Findings, Options, Stop
from leagues.files.layouts.choosing import reads, settle
from leagues.files.layouts.headers import NAME_FIELDS, ORDER_FIELDS, TIE_BREAK
from leagues.files.layouts.mapping import LAYOUTS, Column, Layout, columns_for
from leagues.files.layouts.player_columns import player_columns
from leagues.files.layouts.sides import has_opponents

ORDER_HINTS = {
    Layout.STANDINGS: "--column place=HEADER | --order-by HEADER",
    Layout.LONG: "--column place=HEADER | --column score=HEADER | --column winner=HEADER",
    Layout.WIDE: "--column winner=HEADER | --column result=HEADER | --column score_1=HEADER --column score_2=HEADER",
}
TWO_PLAYERS = "--column player_1=HEADER --column player_2=HEADER"
MOST_TIE_BREAKS = 5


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
    elif not contents.fields & {*ORDER_FIELDS, TIE_BREAK}:
        message = _("No column was recognised as the place, the winner or the score.")
        ask_for_column("winner", message, ORDER_HINTS.get(layout, "--column winner=HEADER"), contents)
    elif layout == Layout.WIDE:
        for field in unpaired(columns):
            message = _("No column was recognised as %(field)s.") % {"field": field.replace("_", " ")}
            ask_for_column(field, message, f"--column {field}=HEADER", contents)
    if any(question.key.startswith("column:") or not question.answer for question in contents.findings.questions):
        raise Stop


def ask_for_column(field: str, message: str, hint: str, contents: Contents, *details: str) -> None:
    headers = _("The columns are: %(headers)s.") % {"headers": ", ".join(column.header for column in contents.columns)}
    header = _("If line %(line)s is not the header, choose the one that is (--header-line).")
    header = header % {"line": contents.header_line} if contents.header_line else _("No header line was found.")
    contents.findings.ask(f"column:{field}", message, hint, [], details=[headers, *details, header])


def ask_for_players(layout: Layout, contents: Contents, unsettled: list[Column]) -> None:
    message, findings = _("No column was recognised as the player's name."), contents.findings
    others = [each for each in (Layout.WIDE, Layout.PLAYER_COLUMNS) if each != layout and has_seats(unsettled, each)]
    hints = {Layout.WIDE: [TWO_PLAYERS], Layout.PLAYER_COLUMNS: ["--layout wide"]}.get(
        layout, ["--column player=HEADER"]
    )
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
    numbers = [each for each in contents.columns if each.field in ("", "score") and each.holds_numbers]
    games = _("If these rows are games, give the game's column, or choose the layout (--layout long).")
    if points := columns_for(numbers, "score"):
        further = [each for each in numbers if each.index > points[0].index][:MOST_TIE_BREAKS]
        orders = [
            [*points, *further],
            points,
            *([each, *points] for each in numbers[:MOST_TIE_BREAKS] if not each.field),
        ]
        contents.findings.ask_order(
            _("No column was recognised as the place. Which columns decide the order, highest first?"),
            ([column.header for column in order] for order in orders),
            [games],
        )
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
    if (
        not seats_of(*ORDER_FIELDS - {"score"}, TIE_BREAK)
        and not has_scorelines
        and not (scores == {1} and has_opponents(columns))
    ):
        lacking += [f"score_{seat}" for seat in sorted(seats - scores)]
    elif seats_of("place") and not seats_of(*ORDER_FIELDS - {"place"}):
        lacking += [f"place_{seat}" for seat in sorted(seats - seats_of("place"))]
    return lacking
