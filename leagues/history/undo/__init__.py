"""Taking a change back whole. Records return under their old ids, so the order of entry and every figure do too."""

from django.utils.translation import gettext as _

from leagues.db.cache import cache_for
from leagues.errors import NotAllowed, Refused
from leagues.history.kinds import RECORDS, RESULTS, UNDOABLE
from leagues.history.labels import change_label
from leagues.history.log import items_about, origin, read
from leagues.history.undo import records, results
from leagues.history.undo.preview import undo_basis
from leagues.history.undo.undoing import Undoing
from leagues.models import Action, Change
from leagues.names.reassigning import RelabelClosed, leave_closed
from leagues.seasons.games import give_every_game_a_season
from leagues.services.editing import Actor, Edit
from leagues.services.guards import owners

RESULTS_LOOKED_AT = 20


def undo(
    edit: Edit, change_id: int, relabel_closed: RelabelClosed = leave_closed, basis: str | None = None
) -> list[str]:
    """Returns the names of what the change added on the way, but which stays because something else now uses it.

    `basis` is the `undo_basis` that the person was shown.
    """
    change = edit.league.changes.get(pk=change_id)
    require_undoable(change, edit.actor)
    edit.change.undoes = change
    undoing = Undoing(edit, change)
    records.check(undoing)
    results.check(undoing)
    if basis is not None:
        undo_basis(change).require(basis)
    records.put_back(undoing)
    with cache_for(undoing.steps["game"].records.size):
        results.put_back(undoing, relabel_closed if origin(change).action == Action.MERGE else None)
    staying = records.remove_added(undoing)
    if "league" in change.tally:
        give_every_game_a_season(edit)
    if edit.change.pk is None and staying:
        raise records.why_it_stays(undoing, staying[0])
    if edit.change.pk is None:
        raise Refused(_("Later changes have already taken this back."))
    return list(map(str, staying))


def require_undoable(change: Change, actor: Actor) -> None:
    """All that can be told without looking at later changes."""
    if undone := Change.objects.filter(undoes=change).first():
        raise Refused(_("This was already undone, in %(change)s.") % {"change": change_label(undone)})
    kinds = set(change.tally)
    if reason := why_permanent(change, kinds):
        raise Refused(reason)
    if not actor.is_staff:
        require_organisers_own(change, actor)


def require_organisers_own(change: Change, actor: Actor) -> None:
    """Someone who was staff when they made the change has only an organiser's rights over it now."""
    if change.user_id is None or change.user_id != actor.user_id:
        raise NotAllowed(_("Someone else made this change. Only they or the league's staff can undo it."))
    if RESULTS.keys().isdisjoint(change.tally) or needed_staff(origin(change)):
        raise NotAllowed(_("Only the league's staff can undo this."))
    kind = "event" if "event" in change.tally else "game"  # Anyone's games go and come back with an event.
    # Enough to take the button away. The undo looks at every one.
    items = change.items.filter(kind=kind).order_by("id").values_list("object_id", "before")
    for pk, before in items[:RESULTS_LOOKED_AT]:
        if before:
            actor.require_own(*owners(pk, read(kind, before)))


def needed_staff(change: Change) -> bool:
    """A merge, or a name or a setting that was changed or deleted and took its results along."""
    kinds = change.tally.keys() & RECORDS.keys() - {"season"}
    return change.action != Action.IMPORT and change.items.filter(kind__in=kinds).exclude(before="").exists()


def why_permanent(change: Change, kinds: set[str]) -> str:
    if change.action == Action.ANONYMISE:
        return _("Anonymising cannot be undone: the name is no longer anywhere.")
    if change.action == Action.ROLLOVER:
        return _("A rollover is not undone from here. Staff can reopen the season under Seasons.")
    if change.action == Action.REOPEN:
        return _("A reopening is not undone from here. Staff can close the season again under Seasons.")
    if "eventlink" in kinds:
        return _("A link is not undone from here. Staff can revoke one, or make another, by handing its event over.")
    if not kinds <= UNDOABLE.keys():
        return _("Access to the league is not undone from here. Staff can change it under Organisers or Tokens.")
    if "league" in kinds and items_about("league", [change.league_id]).filter(change=change, before="").exists():
        return _("Making the league cannot be undone.")
    return ""
