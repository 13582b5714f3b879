"""Building a game from its values, whether they came in a row per seat or a row per game."""

import datetime as dt
import re
from collections.abc import Container, Sequence, Set
from functools import lru_cache

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from leagues import limits, text
from leagues.files.contents import NO_DATE, Contents, EventName, FileGame, Roster
from leagues.files.layouts import cooperative
from leagues.files.layouts.byes import keep_bye, keep_walkover
from leagues.files.layouts.headers import GROUP_FIELDS
from leagues.files.sheets import cells
from leagues.files.sheets.values import FAULTY, Values, name_in, when_in
from leagues.models import Bye
from leagues.results.entries import GameEntry, SeatEntry

NAMELESS = gettext_lazy("There is a result here, but no name.")
UNPLAYED = gettext_lazy("unplayed: postponed, cancelled or forfeited")
PROVISIONAL = frozenset({cells.UNPLAYED, *cells.AS_SEAT_STATUS})
WON_UNPLAYED = re.compile(r"\+$|1f$|(w|won|win)\b(?![/.])", re.IGNORECASE)
NO_FIGURE = cells.Figure()
BYES = frozenset({"", "bye", "(bye)", "*bye*", "* bye *", "-bye-", "- bye -", "[bye]", "-", "--", "---", "–", "—"})


def game_from(values: Values, line: int, seats: list[SeatEntry], contents: Contents) -> FileGame:
    get, when = values.get, when_in(values) or NO_DATE
    board = contents.boards.id_of(values["board"], line) if "board" in values else None
    if board and "board_difficulty" in values:
        contents.board_difficulty[board] = values["board_difficulty"]
    entry = GameEntry(
        when.at(contents.zone),
        seats,
        has_time=when.has_time,
        round=get("round", 0),
        board_id=board,
        # An export puts its id there for a game that has no reference.
        reference="" if get("game") == get("game_uid") else get("game", ""),
        is_private=get("private", False),
        is_draft=get("draft", False),
        turns=get("turns"),
        difficulty=get("difficulty"),
        places_from=get("places_from", ""),
        note=get("note", ""),
        bye=get("bye", ""),
        uid=get("game_uid", ""),
        minutes=get("minutes"),
        location=get("location") or "",
    )
    game = FileGame(entry, line, entry.played_at, one_zone(when.moment.tzinfo), event_in(values))
    game.entry_order, game.lowest_wins = get("entry_order", 0), get("lowest_wins")
    if contents.cooperative_boards or "cooperative" in contents.fields or "board_cooperative" in values:
        cooperative.note_cooperative(game, values, contents)
    return game


@lru_cache(64)
def one_zone(zone: dt.tzinfo | None) -> dt.tzinfo | None:
    """Each date is read with a copy of its own."""
    return zone


def event_in(values: Values) -> EventName | None:
    if "event" not in values:
        return None
    first_day = values["event_first_day"].moment.date() if "event_first_day" in values else None
    return EventName(values["event"], values.get("event_uid", ""), first_day, values.get("event_draft"))


def is_absent(name: str, values: Values, byes: Set[str]) -> bool:
    """A bye, a blank or a no-show."""
    statuses = values.get("status"), values.get("place", NO_FIGURE).status, values.get("score", NO_FIGURE).status
    is_a_bye = byes and not byes.isdisjoint(map(values.get, ("player", "first_name", "last_name")))
    if cells.ABSENT in statuses or is_a_bye:
        return True
    return not values.get("guest") and (not name if "player_uid" in values else text.name_key(name) in BYES)


def lacks_a_name(values: Values) -> bool:
    """Against one opponent a blank is a bye. Among several, leaving it out would promote the others."""
    return not name_in(values) and bool(values.get("score", NO_FIGURE)[0] or values.get("place", NO_FIGURE)[0] == 1)


def unplayed_as(absent: Values, contents: Contents) -> Bye:
    """What an absent opponent leaves the other side with."""
    name = name_in(absent)
    is_nobody = text.name_key(name) in BYES or (name in contents.byes and not cells.NOT_PLAYED.search(name))
    return Bye.BYE if is_nobody else Bye.WALKOVER


def take_ending(values: Values) -> None:
    """“Ann Lee (DQ)” is Ann Lee, with that status."""
    name, _bracket, ending = values.get("player", "").removesuffix(")").rpartition(" (")
    if name and cells.SEAT_ENDINGS.fullmatch(ending) and "player_uid" not in values:
        values |= {"player": name, "status": cells.status_word(ending)}


def note_groups(player: int, values: Values, line: int, contents: Contents) -> None:
    for kind in GROUP_FIELDS:
        if kind in values and (contents.is_an_export or values[kind].lower() not in cells.NOTHING):
            if kind not in contents.groups:
                contents.groups[kind] = Roster()
            group = contents.groups[kind].id_of(values[kind], line)
            contents.belongings.setdefault((kind, player, group), []).append(line)


def seat_from(values: Values, line: int, contents: Contents) -> SeatEntry | None:
    """Called for every row of a large file, so a name that has been seen before takes the short way."""
    get, guest_name = values.get, ""
    (place, for_place), (score, for_score) = get("place", NO_FIGURE), get("score", NO_FIGURE)
    if not (player := contents.players.by_spelling.get((get("player", ""), get("player_uid", "")))):
        take_ending(values)
    status = get("status", "finished")
    if status == "finished":
        status = for_place or for_score or status
    if not player or status == cells.ABSENT or "guest" in values:
        name = name_in(values)
        if "player" in get(FAULTY, ()):
            return SeatEntry(None)
        if is_absent(name, values, contents.byes):
            return None
        if get("guest", name.lower() == "guest" and "player_uid" not in values):
            player, guest_name = None, name
        else:
            player = contents.players.id_of(name, line, get("player_uid", ""), get("namesake", False))
    if player and ("club" in values or "region" in values):
        note_groups(player, values, line, contents)
    faction = contents.factions.id_of(values["faction"], line) if "faction" in values else None
    team, turns, second_score = get("team", ""), get("turns_submitted"), get("second_score")
    return SeatEntry(player, place, score, status, faction, team, turns, guest_name, second_score)


def side_from(
    values: Values, partners: Sequence[str | None], team: str, line: int, contents: Contents
) -> list[SeatEntry]:
    """The seats that share a result: a player and their partners, or those named together in one cell."""
    listed = contents.lists.get(values.get("player", ""))
    others = [each for name in partners if name for each in contents.lists.get(name, [name])]
    if not listed and not others:
        return [seat] if (seat := seat_from(values, line, contents)) else []
    names = [*(listed or [name_in(values)]), *others]
    shared = {"team": team} if not listed or contents.lists_are_teams else {}
    seats = (seat_from(shared | values | {"player": name}, line, contents) for name in names)
    return [seat for seat in seats if seat]


def outcome_in(values: Values, field: str, names: Container[str]) -> str:
    """A seat's Winner or Result cell, unless it holds a status, which then becomes the seat's."""
    cell: str = values.get(field, "")
    if cell and cell not in names and (status := status_in(cell)):
        values["status"] = status
        if status == cells.FORFEIT and WON_UNPLAYED.match(cell):
            return "yes"
        return "" if status in (cells.UNPLAYED, cells.FORFEIT) else "no"
    return cell


@lru_cache(1024)
def status_in(cell: str) -> str:
    if (status := cells.status_word(cell)) or cells.word(cell) in cells.NOTHING:
        return "" if status == "finished" else status
    return cells.FORFEIT if cells.NOT_PLAYED.search(cell) or cells.word(cell) in ("+", "f", "1f", "0f") else ""


@lru_cache(1024)
def outcome_of(cell: str) -> str:
    """Yes, no, draw or loss, which is a no in so many words. Blank for anything else."""
    written = cells.word(cell)
    if written in cells.NOTHING:
        return "no"
    outcome = cells.OUTCOMES.get(written, "")
    return "loss" if outcome == "no" and written not in cells.FLAGS else outcome


def seat_outcome(cell: str, field: str) -> str:
    """A Result of 0 is a loss, but a Winner of 0 may be half of a draw."""
    if cells.word(cell) in cells.NOTHING:
        return ""
    return "loss" if field == "result" and cell == "0" else outcome_of(cell)


def weigh_outcomes(game: FileGame, field: str, outcomes: list[str], contents: Contents) -> str:
    """Note who won by each seat's own cell. Returns the reason, if that shows the game to be unplayed."""
    kinds, scores = set(outcomes), {seat.score for seat in game.entry.seats}
    winners = [outcome in ("yes", "draw") for outcome in outcomes]
    if kinds == {"yes"} and scores == {None} and game.entry.sides > 1 and not game.may_be_cooperative:
        contents.doubts.setdefault("all-won", []).append(game)
    if cooperative.take_outcomes(game, outcomes, contents):
        game.winners = winners if any(winners) else ()  # Its key is made from them.
        return ""
    if len(outcomes) > 1 and kinds == {"loss"}:
        return _("unplayed: every side lost")
    if "draw" in kinds and ("yes" in kinds or (game.entry.sides == 2 and len(kinds) > 1)):
        message = _("One side has a draw here, and another does not.")
        contents.findings.fault(message, game.line, contents.header_of(field, f"{field}_1"))
    if len(outcomes) > 1 and kinds == {"no"} and not game.has_places and (len(scores) > 1 or None in scores):
        contents.doubts.setdefault("all-lost", []).append(game)
    if any(winners):
        add_verdict(game, field, winners)
    return ""


def add_verdict(game: FileGame, field: str, winners: Sequence[bool]) -> None:
    game.winners = game.winners or winners
    game.verdicts += ((field, winners),)


def require_room(seats: list[SeatEntry], line: int, contents: Contents) -> None:
    if len(seats) > limits.SEATS:
        raise contents.findings.fatal(_("A game can have at most %(most)s seats.") % {"most": limits.SEATS}, line)


def seats_named(name: str, game: FileGame, contents: Contents) -> list[bool]:
    """Which seats a Winner cell names: a player, by any one of their names; a team; or several players."""
    seats, roster = game.entry.seats, contents.players.names
    players = [roster[seat.player_id].key if seat.player_id else text.name_key(seat.guest_name) for seat in seats]
    known = [(player, text.name_key(seat.team)) for player, seat in zip(players, seats, strict=True)]
    key = text.name_key(name)
    listed = key.replace(" and ", ",").replace("&", ",").replace("/", ",").replace(";", ",").split(",")
    for keys in {key}, {part.strip() for part in listed} - {""}:
        if keys and all(any(each in names for names in known) for each in keys):
            return [not keys.isdisjoint(names) for names in known]
    by_one_word = [key in player.split() for player in players]
    return by_one_word if sum(by_one_word) == 1 and len(key) > 1 and key.isalpha() and not outcome_of(name) else []


def keep_if_played(game: FileGame, bye: str, contents: Contents, unplayed: str = "", is_unclear: bool = False) -> None:
    """It was not, if a bye leaves it with one side. `is_unclear` is for a walkover that may be written by either."""
    statuses = {seat.status for seat in game.entry.seats}
    if (game.entry.bye or (bye and not game.may_be_cooperative)) and game.entry.sides < 2:
        if cells.UNPLAYED in statuses or not keep_bye(game, bye, contents):
            contents.findings.skip(_("a bye") if game.entry.seats else _("no player is named"), game.line)
    elif reason := unplayed or settle_statuses(game.entry):
        is_forfeited = cells.FORFEIT in statuses and cells.UNPLAYED not in statuses
        if not (is_forfeited and keep_walkover(game, contents, is_unclear or bool(unplayed))):
            contents.findings.skip(reason, game.line)
    else:
        if game.entry.cooperative or game.may_be_cooperative:
            cooperative.settle_result(game, contents)
        contents.add(game)


def settle_statuses(game: GameEntry) -> str:
    """Returns the reason, if they show the game to be unplayed. Among several sides, one forfeit spoils nothing."""
    statuses = {seat.status for seat in game.seats}
    if statuses.isdisjoint(PROVISIONAL):
        return ""
    stayed = {seat.team or id(seat) for seat in game.seats if seat.status != cells.FORFEIT}
    if cells.UNPLAYED in statuses or statuses == {cells.ABANDONED} or (cells.FORFEIT in statuses and len(stayed) < 2):
        return str(UNPLAYED)
    for seat in game.seats:
        seat.status = cells.AS_SEAT_STATUS.get(seat.status, seat.status)
    return ""
