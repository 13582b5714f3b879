"""Who wins and loses Championship Points in one game, real or imagined: those who played, and those they pass."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ratings.engine.arrays import pick
from ratings.engine.reading import Ratings
from ratings.engine.records import Array
from ratings.formulas import championship
from ratings.moments import Point
from ratings.stats.explain import Change, ExplainedGame
from ratings.systems.championship import CHAMPIONSHIP
from ratings.systems.contenders import CONTENDERS, as_contenders, holders_among, joined, latest_of_each, leading


class Holding(NamedTuple):
    points: int = 0
    rank: int | None = None  # Both are unknown for someone who holds none.
    score: int | None = None


NOTHING = Holding()


class Swing(NamedTuple):
    player: int
    before: Holding
    after: Holding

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
        watching = leading(watching, len(championship.POINTS))
        everyone = joined(pick(moved, is_player), *[watching] * count)
        ending = np.append(ending[is_player], np.repeat(np.arange(count), len(watching)))
        return [self.swings_to(after) for after in holdings(everyone, ending, count)]

    def swings_to(self, after: dict[int, Holding]) -> list[Swing]:
        every = (Swing(pk, self.before.get(pk, NOTHING), after.get(pk, NOTHING)) for pk in self.before | after)
        return [swing for swing in every if swing.change]


def holdings(contenders: Array, tables: Array, count: int) -> list[dict[int, Holding]]:
    """By player, in each of `count` versions of a board's table, which are ranked together as if they were boards."""
    contenders = contenders.copy()
    contenders["board"] = tables
    found: list[dict[int, Holding]] = [{} for _ in range(count)]
    for table, player, *holding in holders_among(contenders)[["board", "player", "points", "rank", "score"]].tolist():
        found[table][player] = Holding(*holding)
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
