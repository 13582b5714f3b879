"""Headers that say whose a column is: Blue 1, A Score, Team 2 Player 1, Ada's faction."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from leagues import text
from leagues.files.layouts.headers import NAME_FIELDS, NUMBERS, SEAT_FIELD_OF, SIDES, vocabulary
from leagues.files.layouts.mapping import Column, columns_for, unchosen

WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[^\W\d_][^\W\dA-Z_]*|[0-9]{1,9}")
TEAM_WORDS = frozenset({"team", "t", "side", "pair"})
FILLERS = TEAM_WORDS | {"player", "players", "p", "name", "s", "of"}
MEMBER = re.compile(
    r"[1-9a-d]|partner|mate|defen[cs]e|defender|def|attack|attacker|att|offen[cs]e|off|front|back|goalie|keeper|"
    r"striker|forward|left|right|captain|lead|skip"
)
SIDE_WORDS = vocabulary(
    "red blue green yellow orange purple pink black white gold silver grey gray brown light dark north east south "
    "west left right home away host visitor visitors challenger challenged defender attacker corp runner axis allies "
    "us them heim gast weiss schwarz"
)
# What is counted in place of a score.
TALLIES = vocabulary("sets games legs frames racks runs wins cups ends touches tore setswon gameswon legswon frameswon")
OWNED = dict.fromkeys(TALLIES, "score") | {
    name: field for name, field in SEAT_FIELD_OF.items() if field not in (*NAME_FIELDS, "team")
}
OPPONENTS = frozenset({"opponent", "opponents", "opp"})

Label = tuple[str, ...]


class Owned(NamedTuple):
    stem: str  # Blank if the header names no field.
    owner: str  # The rest of the header.


def words_of(header: str) -> list[str]:
    plain = (text.plain(word) for word in WORD.findall(header))
    return [str(NUMBERS.get(word, word)) for word in plain]


def label_of(header: str) -> Label:
    return tuple(word for word in words_of(header) if word not in FILLERS)


def owned(header: str) -> Owned:
    """“Ada's score” and “Score (Ada)” are both Ada's."""
    found = list(WORD.finditer(header))
    for count in range(min(3, len(found) - 1), 0, -1):
        for own, rest in (
            (found[-count:], header[: found[-count].start()]),
            (found[:count], header[found[count - 1].end() :]),
        ):
            if stem := OWNED.get(text.plain("".join(word[0] for word in own))):
                return Owned(stem, re.sub(r"['’][sS]$", "", rest.strip(" _-–:/()[]")))
    return Owned("", header)


def read_sides(columns: list[Column], is_wide: bool) -> None:
    """Number the seats of a row per game whose headers have names of their own for them."""
    if not any(column.is_chosen and column.seat for column in columns_for(columns, *NAME_FIELDS)):
        if teams := teams_in(columns):
            seat_teams(teams, columns)
        elif not any(column.is_chosen or column.stem != "player" or not column.seat for column in seated(columns)):
            seat_singles(columns, is_wide)
    if len(seats := seats_by_label(columns)) > 1:
        read_seats_columns(seats, columns)


def read_seats_columns(seats: dict[Label, int], columns: list[Column]) -> None:
    """As in A Score; or Home a second time, over numbers."""
    named = {column.field for column in columns_for(columns, "player") if column.holds_names}
    for column in unchosen(columns):
        stem, owner = owned(column.title)
        seat = seats.get(label_of(owner))
        if seat and stem and column.field in ("", stem) and (stem != "score" or column.holds_numbers):
            # "Home rank" is a standing from before the game, not a place in it.
            column.field = "" if stem == "place" and label_of(owner)[0] in SIDES else f"{stem}_{seat}"
        elif seat and not stem and column.holds_numbers and (not column.field or column.field in named):
            column.field = f"score_{seat}"


def scored_labels(columns: list[Column]) -> set[Label]:
    return {label_of(owner) for stem, owner in (owned(column.title) for column in columns) if stem == "score"}


def has_opponents(columns: list[Column]) -> bool:
    return any(OPPONENTS.intersection(words_of(column.title)) for column in columns_for(columns, "", "player"))


def seated(columns: list[Column]) -> list[Column]:
    return [column for column in columns_for(columns, *NAME_FIELDS) if not column.holds_numbers]


def seats_by_label(columns: Sequence[Column]) -> dict[Label, int]:
    """What each seat is called in its header, and by its initial: Blue, B. One that two seats share is left out."""
    seats = defaultdict(set)
    for column in (column for column in columns_for(columns, "player", "placed") if column.seat):
        if label := (column.owner,) if column.owner else label_of(column.title):
            seats[label].add(column.seat)
            seats[(label[0][:1],)].add(column.seat)
    return {label: own.pop() for label, own in seats.items() if len(own) == 1}


def seat_singles(columns: list[Column], is_wide: bool) -> None:
    """As in Red, Blue, Red score, Blue score. Under a word that is no usual side's, a column may be a player's own."""
    scored = scored_labels(columns)

    def is_side(column: Column) -> bool:
        label = label_of(column.title)
        is_marked = is_wide or len(label) < len(words_of(column.title)) or len("".join(label)) == 1
        return len(label) == 1 and (label[0] in SIDE_WORDS or (is_marked and label in scored))

    sides = [column for column in columns if not column.is_chosen and is_side(column) and column.holds_names]
    known = seated(columns)
    # Red and Blue beside Player 1 and Player 2 are something else, but beside White and Black they are two more.
    is_complete = set(known) < set(sides) and (len(known) < 2 or all(label_of(each.title) in scored for each in sides))
    if len(sides) > 1 and is_complete and len({label_of(column.title) for column in sides}) == len(sides):
        for column in (column for column in columns if column.seat and not column.is_chosen and known):
            column.field = ""
        for seat, column in enumerate(sides, 1):
            column.field = f"player_{seat}"


def teams_in(columns: list[Column]) -> dict[str, list[Column]]:
    """Each side's columns of names, where every side has several."""
    labels = name_labels(columns)
    scored = scored_labels(columns)
    readings = [(at, teams) for at in (0, 1) if (teams := grouped(labels, at))]

    def merit(reading: tuple[int, dict[str, list[Column]]]) -> tuple[bool, ...]:
        """In A1, either may be the side: it is the one called Team, or that has a score, or whose columns adjoin."""
        at, teams = reading
        first, second = next(iter(teams.values()))[:2]
        marked = [word for before, word in pairwise(words_of(second.title)) if before in TEAM_WORDS]
        is_marked = marked == [labels[second][at]] and len(set(labels[second])) == 2 if labels[second][1:] else True
        return is_marked, all((side,) in scored for side in teams), second.index == first.index + 1

    return max(readings, key=merit)[1] if readings else {}


def name_labels(columns: list[Column]) -> dict[Column, Label]:
    labels: dict[Column, Label] = {}
    faces_opponents = has_opponents(columns)
    for before, column in zip([*columns[:1], *columns], columns, strict=False):
        if not column.is_chosen and column.stem in ("", "winner", "team", *NAME_FIELDS) and column.holds_names:
            # A header merged over two columns leaves the second blank.
            label = label_of(column.title) if column.title or before not in labels else labels[before]
            is_own = faces_opponents and column.stem in ("player", "partner") and not OPPONENTS.intersection(label)
            labels[column] = ("own", *label) if is_own else tuple("opponent" if w in OPPONENTS else w for w in label)
    return labels


def grouped(labels: dict[Column, Label], at: int) -> dict[str, list[Column]]:
    """Taking the word at this position for the side, and the other for the member."""
    members, bare = defaultdict(list), defaultdict(list)
    for column, label in labels.items():
        if len(label) == 2 and MEMBER.fullmatch(label[1 - at]):
            members[label[at]].append(column)
        elif len(label) == 1:
            bare[label[0]].append(column)
    sides = {side: members[side] if members[side][1:] else bare[side] + members[side] for side in {*members, *bare}}
    teams = {side: sorted(own, key=lambda column: column.index) for side, own in sides.items() if own[1:]}
    for side, own in teams.items():
        # Home beside Home (coach) or the like is one player and something else.
        if not members[side] and all(column.title for column in own) and len(columns_for(own, "player")) == 1:
            return {}
    players = [label for column, label in labels.items() if column.stem == "player"]
    if len(teams) < 2 or not all(teams.keys() & label for label in players):
        return {}
    # Home before away, and A before B; any others as they come.
    order = sorted(teams, key=lambda side: (SIDES.get(side, 1), side * (len(side) == 1), teams[side][0].index))
    return {side: teams[side] for side in order}


def seat_teams(teams: dict[str, list[Column]], columns: list[Column]) -> None:
    is_placed = all(side.startswith(("winn", "los")) for side in teams)
    for column in columns_for(unchosen(columns), "player"):
        is_a_team = column.seat and len(label_of(column.title)) == 1 and column.holds_names
        column.field = f"team_{column.seat}" if is_a_team else ""
    for seat, (side, (first, *others)) in enumerate(teams.items(), 1):
        first.field, first.owner = f"{'placed' if is_placed else 'player'}_{seat}", side
        for column in others:
            column.field = f"partner_{seat}"
