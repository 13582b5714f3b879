"""Undoing what a change did to games and events."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, OuterRef, Subquery

from leagues.history.kinds import EVENT, GAME, RESULTS
from leagues.history.log import Step, entries, items_about, steps_since
from leagues.history.undo.logged import altered_since, brought_up_to_date, lacks_fields
from leagues.history.undo.returning import require_not_entered_again
from leagues.history.undo.undoing import Undoing
from leagues.models import ChangeItem, Game, PlacesFrom
from leagues.names.reassigning import CarryOver, batches, reassign_placings
from leagues.results.entries import GameEntry
from leagues.services import events, games


def check(undoing: Undoing) -> None:
    """Every write is logged, so only the results that later changes mention need comparing."""
    for kind in RESULTS:
        steps = undoing.steps[kind]
        for ids in batches(sorted(steps.first)):
            later = items_about(kind, ids).filter(change__gt=undoing.change).values_list("object_id", flat=True)
            suspects = sorted(set(later))
            if altered := altered_since(undoing.change, steps.of(suspects), entries(RESULTS[kind], suspects)):
                raise undoing.changed_since(kind, altered[0])


def edits(undoing: Undoing, kind: str, ids: Sequence[int]) -> list[Step]:
    steps = undoing.steps[kind].of(ids)
    stored = entries(RESULTS[kind], old) if (old := [step.pk for step in steps if lacks_fields(step)]) else {}
    return [brought_up_to_date(step, stored[step.pk]) if step.pk in stored else step for step in steps]


def put_back(undoing: Undoing, carry_over: CarryOver | None) -> None:
    """With `carry_over`, the events are known to differ only in whose placings they hold."""
    edit, played, held = undoing.edit, undoing.steps["game"], undoing.steps["event"]
    for ids in batches(played.added):
        games.delete_games(edit, ids)
    if restored := restorable(undoing, "event", held.deleted):
        events.add_events(edit, restored, held.deleted)
        outdate_forms("event", held.deleted)
    revert_events(undoing, edits(undoing, "event", held.edited), carry_over)
    for ids in batches(played.edited):
        revert_games(undoing, edits(undoing, "game", ids))
    for ids in batches(played.deleted):
        games.add_games(edit, restorable(undoing, "game", ids), ids)
        outdate_forms("game", ids)
    if joined := Game.objects.filter(event__id__among=held.added).first():
        raise undoing.in_the_way(joined)
    events.delete_events(edit, held.added)


def revert_games(undoing: Undoing, steps: list[Step]) -> None:
    """Those that only lost or gained their event, as it went or came back, may be anyone's."""
    earlier(undoing, steps)
    held = undoing.steps["event"]
    passing = {None, *held.added, *held.deleted}
    followers = {
        step.pk: step.before.event_id
        for step in steps
        if step.before.event_id != step.after.event_id
        and {step.before.event_id, step.after.event_id} <= passing
        and replace(step.before, event_id=step.after.event_id) == step.after
    }
    if followers:
        games.set_events(undoing.edit, followers)
    games.change_games(undoing.edit, {step.pk: step.before for step in steps if step.pk not in followers})


def revert_events(undoing: Undoing, steps: list[Step], carry_over: CarryOver | None) -> None:
    earlier(undoing, steps)
    if carry_over:
        reassign_placings(undoing.edit, {step.pk: (step.after, step.before) for step in steps}, carry_over)
    elif steps:
        events.change_events(undoing.edit, {step.pk: step.before for step in steps})


def earlier(undoing: Undoing, steps: list[Step]) -> list[Any]:
    """The results as they were, once it is known that all they rest on is still there."""
    results = [step.before for step in steps]
    played = [result for result in results if isinstance(result, GameEntry)]
    undoing.require_present(GAME if played else EVENT, results)
    if any(not game.has_time for game in played):
        require_unaltered(undoing, "league", undoing.edit.league.pk, "time_zone")
    for board in {game.board_id for game in played if game.board_id and game.places_from != PlacesFrom.GIVEN}:
        require_unaltered(undoing, "board", board, "lowest_wins")
    return results


def require_unaltered(undoing: Undoing, kind: str, pk: int, field: str) -> None:
    """A game's day was read in the time zone of the time, and its places by its board's direction then."""
    later = [step for change, step in steps_since(undoing.change, kind, pk) if change != undoing.edit.change.pk]
    values = [state[field] for step in later for state in (step.before, step.after) if state]
    if values and values[0] != values[-1]:
        raise undoing.changed_since(kind, pk, [field])


def restorable(undoing: Undoing, kind: str, ids: Sequence[int]) -> list[Any]:
    results = earlier(undoing, undoing.steps[kind].of(ids))
    require_not_entered_again(undoing, kind, results)
    accounts = User.objects.filter(id__among={result.entered_by_id for result in results} - {None})
    remaining = set(accounts.values_list("id", flat=True))
    for result in results:
        undoing.edit.require_own(result.entered_by_id)
        if result.entered_by_id not in remaining:
            result.entered_by_id = None
    return results


def outdate_forms(kind: str, ids: Sequence[int]) -> None:
    """Every version of a result left an item in the history, so their count is a version that no open form holds."""
    items = ChangeItem.objects.filter(kind=kind, object_id=OuterRef("pk")).values("object_id")
    RESULTS[kind].rows(ids).update(version=Subquery(items.annotate(n=Count("*")).values("n")))
