"""Two people have edited one result. The second sees where they differ, and writes only what they changed."""

from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import islice, zip_longest

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from laurels.desk.results.form import E, ResultForm, Stored
from laurels.desk.results.rows import Opened, Who, unpacked, who_is_in
from laurels.desk.results.two_orders import Rows, TwoOrders
from laurels.web import rows
from laurels.web.rows import Row

MOST_LISTED = 20


def over_theirs(form: ResultForm[E], stored: Stored[E]) -> tuple[QueryDict, list[str]]:
    """What is stored now, with only what this form's user changed. Also what is stored wherever both changed a row."""
    theirs, data = type(form)(form.league, form.posted, stored), form.posted.copy()
    cells, clashes = theirs.based_on(stored), list[str]()
    if opened := unpacked(form.cleaned_data["opened"]):
        cells |= {name: value for name, value in theirs.stored_fields().items() if not changed(form, name, opened)}
        merged, clashes = merged_rows(opened.rows, taken_rows(form), theirs.stored_rows)
        merged += rows.numbered([{}] * (len(form.rows) - len(merged)), len(merged) + 1)
        cells |= rows.as_inputs(merged, form.columns)
        data.setlist("show", sorted(form.switched_on | rows.columns_used(merged)))
    for name, value in cells.items():
        data[name] = value
    return data, clashes


def changed(form: ResultForm[E], name: str, opened: Opened) -> bool:
    field = form.fields[name]
    return field.has_changed(field.to_python(opened.fields.get(name)), form[name].data)


def taken_rows(form: ResultForm[E]) -> list[Row]:
    """With their places, shown or not, and a tick for whoever an answer made a guest."""
    shown = rows.without(form.rows, form.hidden_columns() - {"place"})
    return [shown[at] | ({"guest": "on"} if form.values[at].get("guest") else {}) for at in sorted(form.values)]


def differences(form: ResultForm[E]) -> list[tuple[str, str]]:
    """What is stored, wherever it is not what was typed."""
    found = [(str(form[name].label), as_words(form, name)) for name in form.changed_data if name in form.initial]
    blank: Row = {}
    for number, (stored, typed) in enumerate(zip_longest(form.stored_rows, form.rows, fillvalue=blank), 1):
        if stored != typed and (stored or rows.is_taken(typed)):
            cells = [f"{each.field.label} {stored[each.name]}" for each in form.columns if stored.get(each.name)]
            found.append((_("Row %(number)s") % {"number": number}, ", ".join(cells) or _("blank")))
    return list(islice(found, MOST_LISTED))


def as_words(form: ResultForm[E], name: str) -> str:
    value = form.initial[name]
    if isinstance(field := form.fields[name], forms.ChoiceField):
        return str(dict(field.choices)[value])  # type: ignore[arg-type]
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return str(value or _("blank"))


def merged_rows(
    opened: Sequence[Row], my_rows: Sequence[Row], their_rows: Sequence[Row]
) -> tuple[list[Row], list[str]]:
    """Theirs, with my changes on top. A row is known by its player, since a save can put the rows in another order."""
    before, *edited = map(by_player, (opened, my_rows, their_rows))
    mine, theirs = (retyped_from(before, each) for each in edited)
    if list(mine.items()) == list(before.items()):
        return list(their_rows), []
    if theirs == before:
        return list(mine.values()), []
    if any(confuses_guests(before, each) for each in edited):
        return list(mine.values()), [described(row, {}) for row in theirs.values()]
    merged: Rows = {}
    for who, row in mine.items():
        if who in before and who in theirs:
            merged[who] = theirs[who] | {name: cell for name, cell in row.items() if cell != before[who].get(name)}
        elif who not in before or row | {"place": before[who]["place"]} != before[who]:
            # One whom they took out comes back only if I changed more than the place.
            merged[who] = row
    merged |= {who: row for who, row in theirs.items() if who not in before and who not in mine}
    orders = TwoOrders(merged, before, mine, theirs)
    lost = {who: cells for who in before if who in theirs and (cells := lost_cells(who, before, theirs, merged))}
    clashes = [_("%(player)s taken out") % row for who, row in before.items() if who in merged and who not in theirs]
    clashes += [described(theirs[who], lost.get(who, {})) for who in dict.fromkeys([*lost, *orders.clashes])]
    return orders.rows, clashes


def lost_cells(who: Who, before: Rows, theirs: Rows, merged: Rows) -> Row:
    """What they changed in a row, other than its place, and I changed otherwise or took out."""
    kept = before[who].items() | merged.get(who, {}).items()
    return {name: cell for name, cell in theirs[who].items() if name != "place" and (name, cell) not in kept}


def described(row: Row, lost: Row) -> str:
    cells = ", ".join(cell for name, cell in lost.items() if cell and name not in ("player", "guest"))
    return f"{row['player'] or _('Guest')} {row['place'] or '–'}" + (f" ({cells})" if cells else "")


def confuses_guests(before: Rows, after: Rows) -> bool:
    """Guests of one name are known only by counting them, which fails once one has gone."""
    return any(count > 1 and (name, count) not in after for name, count in before)


def by_player(found: Sequence[Row]) -> Rows:
    taken = [row for row in found if rows.is_taken(row)]
    return dict(zip(who_is_in(taken), taken, strict=True))


def retyped_from(before: Rows, after: Rows) -> Rows:
    """A new name in the place of one that has gone is the same row, corrected."""
    gone: dict[str, deque[Who]] = defaultdict(deque)
    for who in (who for who in before if who not in after):
        gone[before[who]["place"]].append(who)
    return {
        gone[row["place"]].popleft() if who not in before and gone[row["place"]] else who: row
        for who, row in after.items()
    }
