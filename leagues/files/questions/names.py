"""Whether what stands in a sheet's columns of names can be players, one to a cell. Known players raise no doubt."""

import re
from collections import Counter
from collections.abc import Collection

from django.utils.translation import gettext as _

from leagues import text
from leagues.files.findings import quoted
from leagues.files.layouts.building import BYES
from leagues.files.layouts.headers import NAME_FIELDS, vocabulary
from leagues.files.layouts.mapping import Column, Layout, columns_for, unchosen
from leagues.files.layouts.sides import words_of
from leagues.files.sheets import cells, dates
from leagues.files.sheets.values import Reader, examples, shortened
from leagues.models import Player
from leagues.names.matching import Find

NOBODY = re.compile(
    r"(?<![^\W\d_])(bye|byes|spielfrei|freilos)(?![^\W\d_])|^\W*(no opponent|not paired|unpaired|no player|"
    r"nobody|none|empty|vacant|dummy|ghost|unknown|tb[acd]|n/a|w/o|walk ?over|forfeit|no[ -]?show)\W*\d*$|^\?$"
    r"|^(free (win|round|pass)|b\.y\.e\.?|bye(bye|player|round)\d*|null|(?-i:NaN)|0)$"
    r"|\((forfeit\w*|ff|w/o|walk ?over|default\w*|no[ -]?show)\)",
    re.IGNORECASE,
)
JOINT = re.compile(r"\s*(?:[/&+;|]|\s(?:and|und|et|with)\s)\s*", re.IGNORECASE)
ANY_JOINT = re.compile(rf"{JOINT.pattern}|\s*,\s*", re.IGNORECASE)
# Their columns name players who are not in the game.
HELPERS = vocabulary(
    "referee ref umpire arbiter judge host hosted reported reporter submitted submitter entered recorded scorer "
    "organiser organizer dealer by owner teacher bye next location venue"
)
MOST_SHOWN = 5


def check_names(reader: Reader, find: Find) -> None:
    lines = {text.tidy(cell): line for cell, line in reversed(reader.names.items()) if cell.strip()}
    ask_about_figures(reader, find)
    ask_about_byes(lines, reader, find)
    ask_about_lists(lines, reader, find)
    if reader.contents.layout == Layout.WIDE:
        ask_about_unread(lines, reader)


def new_among(names: Collection[str], find: Find) -> list[str]:
    return [name for name, ids in find(Player, names).items() if not ids] if names else []


def is_figure(cell: str) -> bool:
    """Single letters are let pass, as people do go by them."""
    word = cells.word(cell)
    is_outcome = len(word) > 1 and word in cells.OUTCOMES and word not in ("draw", "tie", "si")
    return bool(re.fullmatch(r"[-+]?\d[\d.,:/½ -]*(st|nd|rd|th|%)?", word)) or is_outcome or dates.is_date(cell)


def ask_about_figures(reader: Reader, find: Find) -> None:
    columns = [
        column
        for column in columns_for(reader.table.columns, *NAME_FIELDS)
        if column.mostly(is_figure) and len(new_among(set(column.samples), find)) * 2 > len(set(column.samples))
    ]
    if columns:
        question = _("A column that is read as players holds numbers or results, not names. Are they players?")
        details = [f"{column.header}: {text.first_few(column.samples, MOST_SHOWN)}" for column in columns]
        advice = _("If not, say which column holds the names (--column %(field)s=HEADER).")
        details.append(advice % {"field": columns[0].field})
        reader.findings.choose("names", question, {"keep": _("Yes: that is what the players are called")}, details)


def ask_about_byes(lines: dict[str, int], reader: Reader, find: Find) -> None:
    names = new_among([name for name in lines if NOBODY.search(name) and text.name_key(name) not in BYES], find)
    if names:
        choices = {"skip": _("Nobody: it is a bye"), "keep": _("A player")}
        question = _("Is “%(name)s” a player, or does it stand for nobody?") % {"name": shortened(names[-1])}
        if reader.findings.choose("byes", question, choices, examples({name: lines[name] for name in names})) != "keep":
            reader.contents.byes = set(names)


def listed_names(names: Collection[str]) -> dict[str, list[str]]:
    """Those that hold several. One “Trinidad and Tobago” among other names is one, and so is “Voss, Ada”."""
    split = {name: ANY_JOINT.split(name) for name in names if ANY_JOINT.search(name)}
    split = {name: parts for name, parts in split.items() if all(any(map(str.isalpha, part)) for part in parts)}
    if not commas_join([parts for name, parts in split.items() if not JOINT.search(name)]):
        split = {name: parts for name, parts in split.items() if JOINT.search(name)}
    if not split or 2 * len(split) >= len(names):
        return split or dashed_pairs(names)
    alone = set(map(text.name_key, names))
    return {
        name: parts
        for name, parts in split.items()
        if alone.issuperset(map(text.name_key, parts)) or ("/" in name and min(map(len, parts)) > 2)
    }


def dashed_pairs(names: Collection[str]) -> dict[str, list[str]]:
    """Unlike double-barrelled names, they are most of the file's, and their halves come again in others."""
    pairs = {name: parts for name in names if len(parts := re.split(" ?[-–] ?", name)) == 2 and all(parts)}
    halves = Counter(half for parts in pairs.values() for half in parts)
    repeated = sum(all(halves[half] > 1 for half in parts) for parts in pairs.values())
    return pairs if 2 * repeated > len(names) else {}


def commas_join(lists: list[list[str]]) -> bool:
    """Not if they stand between surnames and first names, which are short and keep to their own side."""
    firsts, lasts = ({text.name_key(parts[at]) for parts in lists} for at in (0, -1))
    long = sum(len(parts) > 2 or all(" " in part for part in parts) for parts in lists)
    return 2 * long >= len(lists) or 3 * len(firsts & lasts) >= len(firsts)


def ask_about_lists(lines: dict[str, int], reader: Reader, find: Find) -> None:
    contents, lists = reader.contents, listed_names(lines)
    if names := new_among(lists, find):
        choices = {
            "team": _("Partners: they played as a team"),
            "rivals": _("Several players, each for themselves"),
            "name": _("One name"),
        }
        question = _("What does a cell such as “%(name)s” hold?") % {"name": shortened(names[-1])}
        answer = contents.findings.choose("pairs", question, choices, examples({name: lines[name] for name in names}))
        contents.lists = {} if answer == "name" else {name: lists[name] for name in names}
        contents.lists_are_teams = answer != "rivals"
        contents.fields |= {"team"} if answer == "team" else set()


def ask_about_unread(lines: dict[str, int], reader: Reader) -> None:
    """A column of the file's own players that is not read may be a partner or a third seat."""
    columns, players = reader.table.columns, {text.name_key(name) for name in lines}
    tops = (each.top for each in columns_for(columns, *NAME_FIELDS))
    rows = [set(map(text.name_key, row)) for row in zip(*tops, strict=True)]

    def is_seat(column: Column) -> bool:
        names = [(text.name_key(cell), row) for cell, row in zip(column.top, rows, strict=True) if cell]
        known = sum(name in players for name, _row in names)
        return bool(names) and not any(name in row for name, row in names) and 2 * known >= len(names)

    unread = [each for each in unchosen(columns) if not each.field and HELPERS.isdisjoint(words_of(each.title))]
    if rows and (seats := [column for column in unread if is_seat(column)]):
        header, following = quoted(seats[0].header), max(column.seat for column in columns) + 1
        advice = _("If so, map it to a seat (--column partner_1=%(header)s, or --column player_%(seat)s=%(header)s).")
        question = _("%(columns)s names players, but is not read. Did they play in these games?")
        question %= {"columns": ", ".join(f"“{column.header}”" for column in seats)}
        details = [advice % {"header": header, "seat": following}]
        reader.findings.choose("unread", question, {"ignore": _("No: ignore it")}, details)
