"""An import logs its new results in brief, since a copy would be larger than the result itself.

Nothing is lost, because every write is logged: a game was as its next change found it, or else as it is stored.
`log.steps_in` fills that in. Its brief holds only what is looked for in bulk, as in `visible`.
"""

from dataclasses import replace
from typing import Any

from leagues.models.history import State
from leagues.results.entries import EventEntry, GameEntry, PlacingEntry, columns

BRIEF = '{"brief":'  # How a game's starts, once it is logged.
ORDINARY = '{"brief":1}'  # The whole of it, for a public game at no event.


def brief(game: GameEntry) -> State:
    facts = {"is_private": game.is_private, "is_draft": game.is_draft, "event_id": game.event_id, "bye": game.bye}
    return {"brief": 1, **facts} if any(facts.values()) else {"brief": 1}


def without_blanks(event: EventEntry) -> EventEntry:
    """Only to be logged. Most of a placing's fields are blank, and read back so when they are left out."""
    names = columns(PlacingEntry)
    placings: list[Any] = [  # Any, since dictionaries stand in for the entries.
        {name: value for name in names if (value := getattr(each, name)) not in (None, "")} for each in event.placings
    ]
    return replace(event, placings=placings)
