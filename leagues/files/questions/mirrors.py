"""Pairing software often lists every game twice, once from each player's side."""

from collections import defaultdict, deque

from django.utils.translation import gettext as _

from leagues import text
from leagues.files.contents import Contents, FileGame
from leagues.files.layouts.sides import has_opponents

Pair = tuple[FileGame, FileGame]


def drop_mirrors(contents: Contents) -> None:
    """Unasked only where there is an Opponent column and every row has its mirror, with the same result."""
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
        is_once = bool(pairs) and ask(pairs, len(pairs) - len(alike), contents)
    else:
        # Under other headers it may be a return game, unless every score comes twice.
        is_once = 2 * len(alike) == len(games) and any(map(is_distinctive, games)) and ask(pairs, 0, contents)
    if is_once:
        copies = {other for _one, other in pairs}
        contents.games = [game for game in games if game not in copies]
        for line in sorted(game.line for game in copies):
            contents.findings.skip(_("the same game from the opponent's side"), line)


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
    return game.when, game.entry.round, game.event, tuple(map(frozenset, sides.values()))[::step]


def told(game: FileGame, step: int) -> object:
    """Who won, or else the scores."""
    return list(game.winners[::step]) or [(seat.place, seat.score) for seat in game.entry.seats[::step]]


def has_mirror(first: FileGame, games: list[FileGame]) -> bool:
    return any(game.when == first.when and meeting(game, -1) == meeting(first, 1) for game in games)


def mirrored(games: list[FileGame]) -> list[Pair]:
    awaited: dict[object, deque[FileGame]] = defaultdict(deque)
    pairs = []
    for game in games:
        if earlier := awaited.get(meeting(game, 1)):
            pairs.append((earlier.popleft(), game))
        else:
            awaited[meeting(game, -1)].append(game)
    return pairs


def ask(pairs: list[Pair], differing: int, contents: Contents) -> bool:
    lines = text.first_few([f"{one.line} + {other.line}" for one, other in pairs[:11]], 10)
    details = [_("Lines %(lines)s.") % {"lines": lines}]
    if differing:
        details.append(_("Pairs of rows that give different results: %(count)s.") % {"count": differing})
    choices = {"once": _("One game: keep the first row"), "twice": _("Two games")}
    question = _("Some rows have the same players on the same day, the other way round. Is each pair one game, or two?")
    return contents.findings.choose("mirrors", question, choices, details) == "once"
