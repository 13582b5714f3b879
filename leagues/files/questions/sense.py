"""Whether a sheet's games, as they were read, make sense as results, each listed once."""

from collections import defaultdict, deque

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from leagues import text
from leagues.files.contents import Contents, FileGame, lines_of
from leagues.files.layouts.cooperative import TOGETHER
from leagues.files.layouts.mapping import Layout, columns_for
from leagues.files.layouts.sides import has_opponents, words_of
from leagues.files.packing import in_turn
from leagues.models import Cooperative

DOUBTS = {
    "all-won": gettext_lazy("In some games everybody is marked as the winner. Were they draws?"),
    "all-lost": gettext_lazy("In some games nobody is marked as the winner. Should they count, by their scores?"),
    "ended": gettext_lazy("In some games it is not said who did not finish. Should they count, by their scores?"),
    "no-score": gettext_lazy("In some games only one side has a score. Should they count, as wins for that side?"),
    "nil-nil": gettext_lazy("Some games ended 0-0, unlike any other in the file. Were they played, and drawn?"),
}
HIGH_SCORE = 10
LEAST_DIFFICULTY = 10
Pair = tuple[FileGame, FileGame]


def check_sense(contents: Contents) -> None:
    # One pass over what may be millions. Each question then looks only at these.
    odd = [game for game in in_turn(contents.games) if is_odd(game)]
    weigh_nil_nils(list(filter(is_nil_nil, in_turn(odd))), contents)
    if not contents.order and (halves := list(filter(lacks_a_score, in_turn(odd)))):
        contents.doubts["no-score"] = halves
    for topic, games in contents.doubts.items():
        choices = {"skip": _("No: leave them out"), "keep": _("Yes: count them")}
        if topic in ("all-won", "all-lost"):
            choices[TOGETHER] = _("No: they were co-operative")
        answer = contents.findings.choose(topic, str(DOUBTS[topic]), choices, [where(games)])
        if answer == "skip":
            leave_out(games, _("unplayed, as answered"), contents)
        for game in games if answer == TOGETHER else ():
            game.entry.cooperative = (Cooperative.WON if topic == "all-won" else Cooperative.LOST).value
            game.verdicts = ()
    if contents.games:
        odd = list(filter(set(odd).__contains__, contents.games))  # Some may have been left out.
        ask_about_lone_seats(list(filter(is_lone, in_turn(odd))), contents)
        ask_about_high_places(list(filter(has_high_places, in_turn(odd))), contents)
        ask_about_difficulty(contents)


def is_odd(game: FileGame) -> bool:
    return is_nil_nil(game) or lacks_a_score(game) or is_lone(game) or has_high_places(game)


def where(games: list[FileGame]) -> str:
    return _("Lines: %(lines)s.") % {"lines": lines_of(games)}


def leave_out(games: list[FileGame], reason: str, contents: Contents) -> None:
    gone = set(games)
    for game in contents.games:
        if game in gone:
            contents.findings.skip(reason, game.line)
    contents.games = [game for game in contents.games if game not in gone]


def lacks_a_score(game: FileGame) -> bool:
    """Of two sides, with nothing else to say who won."""
    seats = game.entry.seats
    if not seats or game.entry.cooperative or (seats[0].score is None) == (seats[-1].score is None):
        return False
    is_told = game.verdicts or any(seat.place or not seat.finished for seat in seats)
    scored = {seat.team or id(seat) for seat in seats if seat.score is not None}
    return not is_told and game.entry.sides == 2 and len(scored) == 1


def is_nil_nil(game: FileGame) -> bool:
    seats = game.entry.seats
    is_nil = len(seats) > 1 and seats[0].score == 0 and all(seat.score == 0 and seat.place is None for seat in seats)
    return is_nil and not game.verdicts and not game.entry.cooperative


def weigh_nil_nils(nils: list[FileGame], contents: Contents) -> None:
    """0-0 is a draw in football, a double forfeit in chess, and a game yet to be played in Scrabble."""
    if not nils:
        return
    results = {frozenset(seat.score or 0 for seat in game.entry.seats) for game in in_turn(contents.games)}
    results -= {frozenset({0})}
    headers = {word for column in columns_for(contents.columns, "player", "score") for word in words_of(column.title)}
    is_one_point = results <= {frozenset({0, 1}), frozenset({0.5})}
    is_football = bool(headers & {"home", "goals"})
    if is_one_point and ("white" in headers or frozenset({0.5}) in results):
        leave_out(nils, _("unplayed: both sides lost"), contents)
    elif results and ((is_one_point and not is_football) or min(map(max, results)) >= HIGH_SCORE or has_a_pot(results)):
        contents.doubts["nil-nil"] = nils


def has_a_pot(results: set[frozenset[float]]) -> bool:
    """Whether the sides always share the same total, as in 2-0, 1½-½ and 1-1."""
    return len(results) > 2 and len({min(scores) + max(scores) for scores in results}) == 1


def is_lone(game: FileGame) -> bool:
    return len(game.entry.seats) < 2 and not game.may_be_cooperative


def ask_about_lone_seats(lone: list[FileGame], contents: Contents) -> None:
    if 2 * len(lone) <= len(contents.games):
        return
    details = [where(lone)]
    if contents.layout == Layout.LONG:
        details.append(
            _(
                "Rows are one game when they share a reference, day, event and round. Choose another column for it "
                "(--column game=HEADER), or another layout (--layout standings, --layout wide)."
            )
        )
    question = _("Most games have only one seat, and would count nowhere. Are they solo games?")
    contents.findings.choose("solo", question, {"keep": _("Yes: import them")}, details)


def has_high_places(game: FileGame) -> bool:
    places = game.entry.places
    return min(filter(None, places), default=1) > len(places)


def ask_about_high_places(odd: list[FileGame], contents: Contents) -> None:
    """14th against 7th are ranks on a ladder. Any other column that says who won is compared with them later."""
    if "place" not in contents.fields or contents.order or contents.fields & {"winner", "result", "score"}:
        return
    if 3 * len(odd) > len(contents.games):
        question = _("In many games nobody is placed first. Does “%(column)s” give the order in which they finished?")
        details = [where(odd), _("If it is a ranking, give the column that says who won (--column winner=HEADER).")]
        header = "".join(contents.headers_of("place")[:1])
        contents.findings.choose("places", question % {"column": header}, {"keep": _("Yes")}, details)


def ask_about_difficulty(contents: Contents) -> None:
    """An xls gives a cell shown as 200% as 2, and a sheet may rate difficulty out of five."""
    difficulties = (each.entry.difficulty or 0 for each in in_turn(contents.games))
    if contents.headers_of("difficulty") and 0 < max(difficulties) <= LEAST_DIFFICULTY:
        choices = {"hundreds": _("100%: the cells are formatted as percentages"), "percent": _("1%")}
        details = [_("If the column holds something else, ignore it (--column difficulty=).")]
        question = _("Difficulty is a percentage, and these are very low. What is a difficulty of 1?")
        if contents.findings.choose("difficulty", question, choices, details) == "hundreds":
            for game in in_turn(contents.games):
                game.entry.difficulty = game.entry.difficulty and game.entry.difficulty * 100


def drop_mirrors(contents: Contents) -> None:
    """Pairing software often lists every game twice, once from each player's side.

    Unasked only where there is an Opponent column and every row has its mirror, with the same result.
    """
    games = contents.games
    is_one_sided = has_opponents(contents.columns)
    if not games or not (is_one_sided or has_mirror(games[0], games)):
        return
    pairs = mirrored(games)
    if len(contents.headers_of("score")) == 1 and contents.header_of("score_1"):
        for one, other in pairs:
            swap_scores(one, other)
    alike = [(one, other) for one, other in pairs if told(one, 1) == told(other, -1)]
    if is_one_sided and 2 * len(alike) == len(games):
        is_once = True
    elif is_one_sided:
        is_once = bool(pairs) and are_one_game(pairs, len(pairs) - len(alike), contents)
    else:
        # Under other headers it may be a return game, unless every score comes twice.
        is_once = 2 * len(alike) == len(games) and any(map(is_distinctive, games)) and are_one_game(pairs, 0, contents)
    if is_once:
        leave_out([other for _one, other in pairs], _("the same game from the opponent's side"), contents)


def swap_scores(one: FileGame, other: FileGame) -> None:
    """Where each row gives only its own side's score."""
    for game, mirror in (one, other), (other, one):
        for number, seat in zip(game.numbers, game.entry.seats, strict=True):
            seat.score = seat.score if number == 1 else mirror.entry.seats[0].score


def is_distinctive(game: FileGame) -> bool:
    return bool(game.entry.round) or any((seat.score or 0) > 3 for seat in game.entry.seats)


def meeting(game: FileGame, step: int) -> object:
    sides: dict[int, set[int | None]] = defaultdict(set)
    for number, seat in zip(game.numbers, game.entry.seats, strict=True):
        sides[number].add(seat.player_id)
    return game.written_at, game.entry.round, game.event, tuple(map(frozenset, sides.values()))[::step]


def told(game: FileGame, step: int) -> object:
    """Who won, or else the scores."""
    return list(game.winners[::step]) or [(seat.place, seat.score) for seat in game.entry.seats[::step]]


def has_mirror(first: FileGame, games: list[FileGame]) -> bool:
    time, own = first.written_at, meeting(first, 1)
    return any(game.written_at == time and meeting(game, -1) == own for game in in_turn(games))


def mirrored(games: list[FileGame]) -> list[Pair]:
    awaited: dict[object, deque[FileGame]] = defaultdict(deque)
    pairs = []
    for game in games:
        if earlier := awaited.get(meeting(game, 1)):
            pairs.append((earlier.popleft(), game))
        else:
            awaited[meeting(game, -1)].append(game)
    return pairs


def are_one_game(pairs: list[Pair], differing: int, contents: Contents) -> bool:
    lines = text.first_few([f"{one.line} + {other.line}" for one, other in pairs[:11]], 10)
    details = [_("Lines %(lines)s.") % {"lines": lines}]
    if differing:
        details.append(_("Pairs of rows that give different results: %(count)s.") % {"count": differing})
    choices = {"once": _("One game: keep the first row"), "twice": _("Two games")}
    question = _("Some rows have the same players on the same day, the other way round. Is each pair one game, or two?")
    return contents.findings.choose("mirrors", question, choices, details) == "once"
