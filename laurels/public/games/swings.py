"""Championship Points won and lost, as a game's page and what-if name them."""

from collections.abc import Iterable
from typing import NamedTuple

from leagues.models import League
from ratings.engine.reading import Ratings
from ratings.stats.championship import Swing
from ratings.stats.explain import Played


class NamedSwing(NamedTuple):
    name: str
    slug: str
    swing: Swing


def has_points_at_stake(league: League, played: Played) -> bool:
    return bool(league.uses_championship and played.board and played.seats["scored"].all())


class SwingNames:
    """One query, however many lists of swings there are."""

    def __init__(self, ratings: Ratings, swings: Iterable[Swing]) -> None:
        self.names = {pk: (name, slug) for pk, _, name, slug in ratings.names(list({each.player for each in swings}))}

    def of(self, swings: Iterable[Swing]) -> list[NamedSwing]:
        named = (NamedSwing(*self.names[each.player], each) for each in swings if each.player in self.names)
        return sorted(named, key=lambda each: (-each.swing.change, each.slug))
