"""Having an event's placings follow its games."""

from collections.abc import Collection
from dataclasses import asdict, replace

from django.utils.translation import gettext as _

from leagues.db.planning import is_in_any
from leagues.errors import Refused
from leagues.models import Event, Game, Placing
from leagues.placings.following import placings_from, standings_of
from leagues.placings.method import SCORES, Method
from leagues.placings.standings import Standings
from leagues.results.entries import EventEntry
from leagues.services import events
from leagues.services.editing import Edit


def placed(event_id: int, event: EventEntry, method: Method) -> tuple[EventEntry, Standings]:
    """The event as it would be."""
    if faults := list(method.faults()):
        raise Refused(*faults)
    standings = standings_of(event_id, method)
    if not standings.entrants:
        message = _("“%(event)s” has no games that count, so there is nothing to place it by.")
        raise Refused(message % {"event": event.name})
    if method.game_points == SCORES and all(game.score is None for each in standings.entrants for game in each.games):
        message = _("The games of “%(event)s” have no scores. Give points for a win, a draw and a loss.")
        raise Refused(message % {"event": event.name})
    return replace(event, placings=placings_from(standings, event.placings), **asdict(method)), standings


def place(edit: Edit, event_id: int, method: Method) -> Standings:
    event, standings = placed(event_id, events.load_own(edit, [event_id])[event_id], method)
    events.change_event(edit, event_id, event)
    return standings


def awaiting_placings(ids: Collection[int]) -> set[int]:
    """Those of the events that have games, and no placings."""
    unplaced = is_in_any(Game.objects.counted(), "event") & ~is_in_any(Placing.objects.all(), "event")
    return set(Event.objects.filter(unplaced, id__among=ids).values_list("id", flat=True))
