"""What a player has achieved in games that count. Nothing is awarded or kept, so a correction can take one away."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from django.utils.functional import Promise
from django.utils.text import format_lazy

from leagues.words import gettext_lazy as _
from ratings.engine.arrays import first_of_run, pick, stable_order
from ratings.engine.reading import Ratings
from ratings.engine.records import Array
from ratings.engine.scopes import OVERALL
from ratings.outcomes import Outcome
from ratings.stats.career import Career
from ratings.systems.feats import UPSET_GAMES, UPSET_GAP


class Course:
    """A career's games. Each method gives the positions at which something was achieved, earliest first."""

    def __init__(self, career: Career, first_upset: int) -> None:
        self.records, self.first_upset, self.outcomes = career.records, first_upset, career.outcomes
        self.games, self.wins = np.arange(len(career)), np.flatnonzero(self.outcomes == Outcome.WIN)

    @cached_property
    def losses(self) -> Array:
        return np.flatnonzero(self.outcomes == Outcome.LOSS)

    def comebacks(self, losses: int) -> Array:
        following = in_a_row(self.losses, losses) + 1
        following = following[following < len(self.records)]
        return pick(following, self.outcomes[following] == Outcome.WIN)

    def upsets(self) -> Array:
        return np.flatnonzero(self.records["game"] == self.first_upset)

    def wins_among(self, seats: int) -> Array:
        """Alone, since a team of three against three is no crowd."""
        return pick(self.wins, (self.records["size"][self.wins] >= seats) & (self.records["winners"][self.wins] == 1))

    def with_a_new(self, fact: str, games: Array) -> Array:
        """Those of these games that were the first of them on their board, or with their faction."""
        ids = self.records[fact][games]
        order = stable_order(ids)
        firsts = order[first_of_run(ids[order]) == np.arange(len(order))]
        return pick(games, np.sort(firsts[ids[firsts] > 0]))


def in_a_row(games: Array, count: int) -> Array:
    ends = games[count - 1 :]
    return pick(ends, ends - games[: len(ends)] == count - 1)


class Achievement(NamedTuple):
    title: str | Promise
    meaning: str | Promise
    earned_in: Callable[[Course], Array]


UPSET = _("Beat someone whose win rate was {gap} points higher, when both had played {games} games.")
ACHIEVEMENTS = (
    Achievement(_("First win"), _("Won a game."), lambda course: course.wins),
    Achievement(_("Ten wins"), _("Won 10 games."), lambda course: course.wins[9:]),
    Achievement(_("A hundred wins"), _("Won 100 games."), lambda course: course.wins[99:]),
    Achievement(_("Regular"), _("Took part in 25 games."), lambda course: course.games[24:]),
    Achievement(_("A hundred games"), _("Took part in 100 games."), lambda course: course.games[99:]),
    Achievement(_("A thousand games"), _("Took part in 1,000 games."), lambda course: course.games[999:]),
    Achievement(_("Hat-trick"), _("Won 3 games in a row."), lambda course: in_a_row(course.wins, 3)),
    Achievement(_("Unstoppable"), _("Won 10 games in a row."), lambda course: in_a_row(course.wins, 10)),
    Achievement(_("Comeback"), _("Won after losing 5 games in a row."), lambda course: course.comebacks(5)),
    Achievement(_("Upset"), format_lazy(UPSET, gap=UPSET_GAP, games=UPSET_GAMES), Course.upsets),
    Achievement(_("Head of the table"), _("Won alone in a game of 5 or more."), lambda course: course.wins_among(5)),
    Achievement(
        _("Explorer"), _("Played 10 different boards."), lambda course: course.with_a_new("board", course.games)[9:]
    ),
    Achievement(
        _("All-rounder"), _("Won at 5 different boards."), lambda course: course.with_a_new("board", course.wins)[4:]
    ),
    Achievement(
        _("Versatile"), _("Won with 5 factions."), lambda course: course.with_a_new("faction", course.wins)[4:]
    ),
)


class Earned(NamedTuple):
    achievement: Achievement
    moment: int
    game: int


def achievements_in(ratings: Ratings, career: Career, player_id: int) -> Iterator[Earned]:
    everyone = ratings.columns(OVERALL)  # Which a profile has read already.
    course = Course(career, everyone["first_upset"][everyone["player"] == player_id].max(initial=0))
    for achievement in ACHIEVEMENTS:
        for row in achievement.earned_in(course)[:1]:
            yield Earned(achievement, int(career.records["moment"][row]), int(career.records["game"][row]))
