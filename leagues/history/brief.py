"""An import logs each new game in brief, since a copy would be larger than the game itself.

Nothing is lost, because every write is logged: the game was as its next change found it, or else as it is stored.
`log.steps_in` fills that in. The brief holds only what is looked for in bulk, as in `visible`.
"""

from leagues.models.history import State
from leagues.results.entries import GameEntry

BRIEF = '{"brief":'  # How one starts, once it is logged.


def brief(game: GameEntry) -> State:
    state: State = {"brief": 1, "is_private": game.is_private, "is_draft": game.is_draft}
    if game.event_id or game.bye:
        state |= {"event_id": game.event_id, "bye": game.bye}
    return state
