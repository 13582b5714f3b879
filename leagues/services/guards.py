"""Guards shared by games and events."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from django.utils.translation import gettext as _

from leagues.errors import Fault, Refused, Stale
from leagues.models import ChangeItem, Event, Game
from leagues.results.checks import DateCheck
from leagues.results.entries import EventEntry, GameEntry
from leagues.services.editing import Edit

R = TypeVar("R", GameEntry, EventEntry)


def require_sound(edit: Edit, faults_of: Callable[[R], Iterable[Fault]], results: Iterable[tuple[R, R | None]]) -> None:
    """Each comes with what is stored, if anything. What an earlier release let in must not block a merge or an undo."""
    if edit.change.undoes:
        return
    faults = [
        fault
        for result, before in results
        for fault in faults_of(result)
        if before is None or fault not in faults_of(before)
    ]
    if faults:
        raise Refused(*faults)


def require_played(edit: Edit, results: Iterable[tuple[R, R | None]]) -> None:
    """Refuse dates in the future, unless an undo is putting them back."""
    dates = DateCheck(edit.league)
    if not edit.change.undoes and (faults := [fault for pair in results for fault in dates.faults(*pair)]):
        raise Refused(*faults)


def require_version(edit: Edit, model: type[Game] | type[Event], pk: int, version: int | None) -> None:
    if version is not None and model.objects.filter(league=edit.league, pk=pk).exclude(version=version).exists():
        if model is Event and Event.objects.following().filter(pk=pk).exists():
            raise Stale(_("This event or its games changed while you were editing it. Nothing of yours is saved yet."))
        items = ChangeItem.objects.filter(kind=model._meta.model_name, object_id=pk)
        who = items.order_by("-id").values_list("change__who", flat=True).first()
        raise Stale(
            _("%(who)s changed this result while you were editing it. Nothing of yours is saved yet.") % {"who": who}
        )


def require_own(edit: Edit, ids: Iterable[int], found: dict[int, R], if_gone: str) -> dict[int, R]:
    if any(pk not in found for pk in ids):
        raise Stale(if_gone)
    for pk, result in found.items():
        edit.actor.require_own(*owners(pk, result))
    return found


def owners(pk: int, result: GameEntry | EventEntry) -> tuple[int | None, int | None]:
    """Who entered it, and the event that it is or belongs to: what `Actor.may_change` asks."""
    return result.entered_by_id, pk if isinstance(result, EventEntry) else result.event_id


def keep_identity(result: GameEntry | EventEntry, before: GameEntry | EventEntry) -> None:
    result.uid, result.import_key, result.entered_by_id = before.uid, before.import_key, before.entered_by_id
