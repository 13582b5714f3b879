"""Championship Points: who holds them, who wins and loses them in one game, and which a player is nearest to."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ratings.engine.arrays import first_of_run, pick
from ratings.engine.reading import Ratings
from ratings.engine.records import Array
from ratings.formulas import championship
from ratings.moments import Point
from ratings.stats.career import Career
from ratings.stats.explain import Change, ExplainedGame
from ratings.systems.championship import CHAMPIONSHIP
from ratings.systems.contenders import (
    CONTENDERS,
    HOLDERS,
    as_contenders,
    holders_among,
    joined,
    latest_of_each,
    leading,
)

PLACES = len(championship.POINTS)
FEW_BOARDS = 100  # Someone with more is likely to hold points, and their rank takes every board's holders anyway.


class Held(NamedTuple):
    points: int = 0
    rank: int | None = None  # Both are unknown for someone who holds none.
    score: int | None = None


NOTHING = Held()


class Swing(NamedTuple):
    player: int
    before: Held
    after: Held

    @property
    def change(self) -> int:
        return self.after.points - self.before.points


class Contest:
    """A board's contenders just before a point. It reads one page, however long the board's history."""

    def __init__(self, ratings: Ratings, board_id: int, point: Point) -> None:
        records = ratings.page_at(CONTENDERS, board_id, point)
        self.contenders = latest_of_each(pick(records, ~point.reached(records)))
        (self.before,) = holdings(self.contenders, np.zeros(len(self.contenders), int), 1)

    def swings(self, outcomes: Array) -> list[list[Swing]]:
        """For each way that the game could end, everyone whose points change.

        `outcomes` has a row for each: the board standings with which it leaves the seats.
        """
        count, size = outcomes.shape
        moved, ending = as_contenders(outcomes.ravel()), np.repeat(np.arange(count), size)
        is_player = moved["player"] > 0
        watching = pick(self.contenders, ~np.isin(self.contenders["player"], moved["player"]))
        watching = leading(watching, PLACES)
        everyone = joined(pick(moved, is_player), *[watching] * count)
        ending = np.append(ending[is_player], np.repeat(np.arange(count), len(watching)))
        return [self.swings_to(after) for after in holdings(everyone, ending, count)]

    def swings_to(self, after: dict[int, Held]) -> list[Swing]:
        every = (Swing(pk, self.before.get(pk, NOTHING), after.get(pk, NOTHING)) for pk in self.before | after)
        return [swing for swing in every if swing.change]


def holdings(contenders: Array, tables: Array, count: int) -> list[dict[int, Held]]:
    """By player, in each of `count` versions of a board's table, which are ranked together as if they were boards."""
    contenders = contenders.copy()
    contenders["board"] = tables
    found: list[dict[int, Held]] = [{} for _ in range(count)]
    for table, player, *holding in holders_among(contenders)[["board", "player", "points", "rank", "score"]].tolist():
        found[table][player] = Held(*holding)
    return found


class NamedSwing(NamedTuple):
    name: str
    slug: str
    swing: Swing


class Stakes(NamedTuple):
    """What one way of finishing would do to a player's points on the board, and to everyone else's."""

    points: Change
    others: list[NamedSwing]


def has_points_at_stake(ratings: Ratings, seats: Array) -> bool:
    return CHAMPIONSHIP in ratings.systems and bool(CHAMPIONSHIP.counted.among(seats).all())


def swings_in(ratings: Ratings, game: ExplainedGame) -> list[NamedSwing] | None:
    """None where no points were at stake."""
    if not (game.board and has_points_at_stake(ratings, game.board.seats)):
        return None
    board_id, *point = game.board.seats[["board", "moment", "game"]][0].tolist()
    (swings,) = Contest(ratings, board_id, Point(*point)).swings(game.board.after[None])
    return named(swings, names_in(ratings, swings))


def stakes_in(ratings: Ratings, seats: Array, players: Sequence[int], outcomes: Array) -> list[list[Stakes]] | None:
    """For a game played now. `outcomes` has each player's ways of finishing, as `Contest.swings` takes them."""
    if not has_points_at_stake(ratings, seats):
        return None
    contest = Contest(ratings, int(seats["board"][0]), ratings.until)
    swings = {player: contest.swings(own) for player, own in zip(players, outcomes, strict=False)}
    names = names_in(ratings, (swing for own in swings.values() for some in own for swing in some))

    def stakes(player: int, some: list[Swing]) -> Stakes:
        held = contest.before.get(player, NOTHING).points
        change = sum(swing.change for swing in some if swing.player == player)
        return Stakes(Change(held, held + change), named((each for each in some if each.player != player), names))

    return [[stakes(player, some) for some in swings[player]] for player in players]


def names_in(ratings: Ratings, swings: Iterable[Swing]) -> dict[int, tuple[str, str]]:
    return {pk: (name, slug) for pk, _, name, slug in ratings.names(list({each.player for each in swings}))}


def named(swings: Iterable[Swing], names: dict[int, tuple[str, str]]) -> list[NamedSwing]:
    listed = (NamedSwing(*names[each.player], each) for each in swings if each.player in names)
    return sorted(listed, key=lambda each: (-each.swing.change, each.slug))


class Holding(NamedTuple):
    board: int
    player: int
    rank: int
    score: int
    points: int


class Reach(NamedTuple):
    board: int
    score: int
    needed: int  # The lowest score that is sure to earn more, whatever the tie-breaks.
    gain: int


def as_holdings(holders: Array) -> list[Holding]:
    return list(map(Holding._make, holders[list(Holding._fields)].tolist()))


def holdings_on(ratings: Ratings, board_ids: list[int]) -> list[Holding]:
    """By board and then rank."""
    return as_holdings(ratings.summary(HOLDERS, board_ids))


def prospects(ratings: Ratings, career: Career, player_id: int, most: int) -> tuple[list[Holding], Reach | None]:
    """The best so many that a player holds, best first, and what they are nearest to winning."""
    latest = career.latest_on_boards(CHAMPIONSHIP)
    if not len(latest):
        return [], None
    holders = ratings.summary(HOLDERS, latest["board"].tolist() if len(latest) <= FEW_BOARDS else None)
    holders = pick(holders, np.isin(holders["board"], latest["board"]))
    held = pick(holders, holders["player"] == player_id)
    best = np.lexsort((-held["score"], -held["points"].astype(int)))[:most]
    return as_holdings(pick(held, best)), nearest_points(holders, latest, player_id)


def nearest_points(holders: Array, latest: Array, player_id: int) -> Reach | None:
    """From the player's last game on each board, and its holders. None where there is nothing more to win on any."""
    boards, scores, held = latest["board"], latest["board_score"], np.zeros(len(latest), int)
    rows, is_own = np.searchsorted(boards, holders["board"]), holders["player"] == player_id
    held[rows[is_own]] = holders["points"][is_own]

    # A row for each board: the others' scores, best first. Anyone else is too low to stand in the way.
    rows, rivals = rows[~is_own], np.zeros((len(boards), PLACES), int)
    position = np.arange(len(rows)) - first_of_run(rows)
    rivals[rows[position < PLACES], position[position < PLACES]] = holders["score"][~is_own][position < PLACES]
    needed = np.maximum(championship.SCORES, rivals + 1)
    ranks = 1 + (rivals[:, None, :] >= needed[:, :, None]).sum(axis=2)
    gains = championship.points(ranks, needed) - held[:, None]
    if not (gains > 0).any():
        return None
    gaps = np.where(gains > 0, needed - scores[:, None], np.iinfo(int).max)
    row, place = divmod(int(gaps.argmin()), PLACES)
    return Reach(int(boards[row]), int(scores[row]), int(needed[row, place]), int(gains[row, place]))
