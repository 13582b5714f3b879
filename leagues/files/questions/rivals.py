"""Two columns for one field. Which is read is a question where it could change a result, and else a note."""

from collections import defaultdict
from collections.abc import Sequence

from django.utils.translation import gettext as _

from leagues import text
from leagues.files.findings import READING, Findings, quoted
from leagues.files.layouts.headers import NAME_FIELDS, squeezed
from leagues.files.layouts.mapping import SHARED, Column, Layout, columns_for

# These stand in for a field only where nothing else does.
STAND_INS = frozenset({"timestamp", "day", "when", "username", "nickname", "user", "#"})


def settle_rivals(columns: list[Column], layout: Layout, ordering: Sequence[Column], findings: Findings) -> None:
    """Leaves each field with one column. Those named in `ordering` come first."""
    by_field: dict[str, list[Column]] = defaultdict(list)
    for column in [
        *ordering,
        *sorted(columns, key=lambda column: (not column.is_chosen, not column.samples, column.rank)),
    ]:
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
