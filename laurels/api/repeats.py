"""A posted result that looks like one that the league has. A program cannot be asked, and two real games can be alike.

So it is stored, the answer links to its like, and the organisers are told where a retry is the likely cause.
"""

from collections.abc import Sequence

from django.http import HttpResponse
from django.utils.translation import gettext as _

from leagues import limits
from leagues.errors import Fault, Stale
from leagues.history.labels import event_label, game_label
from leagues.results.entries import EventEntry, GameEntry, event_entries
from leagues.results.repeats import is_same_event, same_games, similar_events
from leagues.services.editing import Edit

MOST_LINKED = 5


def of_game(edit: Edit, pk: int, game: GameEntry) -> list[int]:
    """The ids of the games like one that was just added."""
    ids = same_games(edit.league, game, but=pk)
    at_once = edit.league.games.filter(id__among=ids, has_time=True).order_by("pk")
    if ids and game.has_time and not game.import_key and (first := at_once.first()):
        report(edit, game_label(first), game_id=pk)
    return ids


def of_event(edit: Edit, pk: int, event: EventEntry, path: str) -> list[int]:
    """The same for an event. Only two references can make two events of one name, date and field."""
    (ids,) = similar_events(edit.league, [event], but={pk})
    that_day = event_entries(edit.league.events.filter(id__among=ids, date=event.date).order_by("pk"))
    for other, earlier in that_day.items():
        if is_same_event(event, earlier) and not earlier.import_key.startswith("api:"):
            raise already_here(f"{path}/{other}")
    if that_day and not event.import_key:
        report(edit, event_label(edit.league.events.get(pk=min(that_day))), event_id=pk)
    return ids


def already_here(address: str) -> Stale:
    message = _("This result is already here, with other details. To replace those, PUT it to %(address)s")
    return Stale(Fault(message % {"address": address}, "reference"))


def report(edit: Edit, label: str, **about: int) -> None:
    message = _("This was posted without a reference, and looks like %(result)s. If it is a repeat, delete it.")
    sender = edit.actor.name[: limits.NAME_LENGTH]
    edit.league.reports.create(message=message % {"result": label}, sender=sender, **about)


def link_to(response: HttpResponse, path: str, ids: Sequence[int]) -> None:
    if ids:
        response["Link"] = ", ".join(f'<{path}/{pk}>; rel="duplicate"' for pk in ids[:MOST_LINKED])
