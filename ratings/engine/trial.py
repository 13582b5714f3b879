"""Tables that are not stored: under other settings, or in a system that the league has switched off."""

import datetime as dt
from collections import deque

from leagues.models import League
from leagues.progress import Progress, collector_paused, quietly
from ratings.engine.arrays import pick
from ratings.engine.reading import NO_PAGES, Ratings
from ratings.engine.records import Array
from ratings.engine.replay import Replay
from ratings.engine.scopes import Scope
from ratings.engine.store import Store
from ratings.systems import with_needs
from ratings.systems.base import System


class Trial(Ratings):
    """Standings and summaries from a replay in memory. It has no history."""

    def __init__(
        self, league: League, systems: list[System], as_of: dt.date | None = None, progress: Progress = quietly
    ) -> None:
        super().__init__(league, as_of)
        self.store, self.replayed, self.is_as_stored = Store(league.pk, NO_PAGES), with_needs(systems), False
        with collector_paused():
            replay = Replay(league, self.replayed, league.games.counted().between(league, None, as_of))
            deque(replay.pages(progress), 0)
        self.played = {each.scope: each.standings for each in replay.scopes}

    def standings(self, scope: Scope, group: int = 0) -> Array:
        every = self.played[scope]
        return pick(every, every["group"] == group) if group else every
