"""Undoing what a change did to games and events."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.contrib.auth.models import User
from django.db.models import Count, Exists, Model, OuterRef, Q, QuerySet, Subquery

from leagues.history.kinds import EVENT, GAME, RESULTS, Row
from leagues.history.log import Logged, Step, entries, items_about, steps_since
from leagues.history.undo.undoing import Undoing, altered_since, brought_up_to_date, lacks_fields
from leagues.models import Action, ChangeItem, Game, PlacesFrom
from leagues.names.reassigning import RelabelClosed, reassign_placings
from leagues.placings.following import follow_again, typed_details
from leagues.progress import batches
from leagues.results.entries import EventEntry, GameEntry, entries_in_batches
from leagues.results.repeats import are_named_alike, differ, game_key, similar_events
from leagues.seasons.games import announce
from leagues.services import events, games
from leagues.services.guards import owners

KEYS_AT_A_TIME = 900  # Within any SQLite's limit on parameters.
EVENTS_AT_A_TIME = 500
DAY = dt.timedelta(days=1)


def check(undoing: Undoing) -> None:
    """Every write is logged, so only the results that later changes mention need comparing."""
    for kind in RESULTS:
        steps = undoing.steps[kind]
        for ids in batches(steps.ids):
            later = items_about(kind, ids).filter(change__gt=undoing.change).values_list("object_id", flat=True)
            suspects = sorted(set(later))
            if altered := altered_since(undoing.change, steps.of(suspects), entries(RESULTS[kind], suspects)):
                raise undoing.changed_since(kind, altered[0])


def edits(undoing: Undoing, kind: str, ids: Sequence[int]) -> list[Step]:
    steps = undoing.steps[kind].of(ids)
    stored = entries(RESULTS[kind], old) if (old := [step.pk for step in steps if lacks_fields(step)]) else {}
    return [brought_up_to_date(step, stored[step.pk]) if step.pk in stored else step for step in steps]


def put_back(undoing: Undoing, relabel_closed: RelabelClosed | None) -> None:
    """With `relabel_closed`, the results are known to differ only by a merge."""
    edit, played, held = undoing.edit, undoing.steps["game"], undoing.steps["event"]
    for ids in batches(played.added):
        games.delete_games(edit, ids)
    if restored := restorable(undoing, "event", held.deleted):
        events.add_events(edit, restored, held.deleted)
        outdate_forms("event", held.deleted)
    revert_events(undoing, edits(undoing, "event", held.edited), relabel_closed)
    replaced = set()
    for ids in batches(played.edited):
        steps = edits(undoing, "game", ids)
        if relabel_closed:
            earlier(undoing, steps)
            replaced |= games.restate_games(edit, {step.pk: step.before for step in steps})
        else:
            revert_games(undoing, steps)
    announce(edit, replaced)
    for ids in batches(played.deleted):
        games.add_games(edit, restorable(undoing, "game", ids), ids)
        outdate_forms("game", ids)
    if joined := Game.objects.filter(event__id__among=held.added).first():
        raise undoing.in_the_way(joined)
    for ids in batches(held.added, EVENTS_AT_A_TIME):
        events.delete_events(edit, ids)
    if held.edited:
        follow_again(edit, EVENT.rows(held.edited))
    edit.finish()  # Before the names that the change added are looked for in the placings.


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


def revert_events(undoing: Undoing, steps: list[Step], relabel_closed: RelabelClosed | None) -> None:
    stored = entries(EVENT, [step.pk for step in steps]) if steps else {}
    for step in (step for step in steps if step.before.game_points and step.after.game_points and not relabel_closed):
        # Someone whose games have gone since may have gone from the league too.
        wanted = {each.player_id for each in (*stored[step.pk].placings, *typed_details(step.before))}
        step.before.placings = [each for each in step.before.placings if each.player_id in wanted]
    earlier(undoing, steps)
    if relabel_closed:
        reassign_placings(undoing.edit, {step.pk: (stored[step.pk], step.before) for step in steps}, relabel_closed)
    elif steps:
        events.change_events(undoing.edit, {step.pk: step.before for step in steps})


def earlier(undoing: Undoing, steps: list[Step]) -> list[Logged]:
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


def restorable(undoing: Undoing, kind: str, ids: Sequence[int]) -> list[Logged]:
    results = earlier(undoing, undoing.steps[kind].of(ids))
    require_not_entered_again(undoing, kind, results)
    accounts = User.objects.filter(id__among={result.entered_by_id for result in results} - {None})
    remaining = set(accounts.values_list("id", flat=True))
    for pk, result in zip(ids, results, strict=True):
        undoing.edit.actor.require_own(*owners(pk, result))
        if result.entered_by_id not in remaining:
            result.entered_by_id = None
    return results


def outdate_forms(kind: str, ids: Sequence[int]) -> None:
    """Every version of a result left an item in the history, so their count is a version that no open form holds."""
    items = ChangeItem.objects.filter(kind=kind, object_id=OuterRef("pk")).values("object_id")
    RESULTS[kind].rows(ids).update(version=Subquery(items.annotate(n=Count("*")).values("n")))


def require_not_entered_again(undoing: Undoing, kind: str, results: list[Logged]) -> None:
    """A deleted result does not return beside its copy."""
    if not results:
        return
    by_content = games_like if kind == "game" else events_like
    for copies in with_same_keys(undoing, kind, results), by_content(undoing, results):
        if copy := next(copies, None):
            raise undoing.in_the_way(copy)


def with_same_keys(undoing: Undoing, kind: str, results: list[Logged]) -> Iterator[Model]:
    stored = RESULTS[kind].of(undoing.edit.league)
    for some in batches(results, KEYS_AT_A_TIME):
        yield from stored.filter(uid__in=[result.uid for result in some])[:1]
        yield from stored.filter(Q(import_key__gt="", import_key__in=[result.import_key for result in some]))[:1]


def entered_since(undoing: Undoing, kind: str) -> QuerySet[Row]:
    """One that stood beside the deleted result is no copy of it, however alike the two are."""
    if not undoing.edit.league.changes.filter(pk__gt=undoing.change.pk).exclude(action=Action.UNDO).exists():
        return RESULTS[kind].rows([]).none()
    additions = ChangeItem.objects.filter(kind=kind, object_id=OuterRef("pk"), change__gt=undoing.change, before="")
    added = Exists(additions.exclude(change__action=Action.UNDO))
    return RESULTS[kind].of(undoing.edit.league).filter(added)


def games_like(undoing: Undoing, games: list[GameEntry]) -> Iterator[Model]:
    league, times = undoing.edit.league, [game.played_at for game in games]
    near = entered_since(undoing, "game").filter(played_at__range=(min(times) - DAY, max(times) + DAY))
    if not near.exists():
        return
    returning = defaultdict(list)
    for game in games:
        returning[game_key(league, game)].append(game)
    for stored in entries_in_batches(near):
        for pk, game in stored.items():
            # One typed in for today has the time of its saving, which tells it from nothing.
            any_time = not game.import_key and game.played_at >= undoing.change.at.replace(microsecond=0)
            if any(not differ(game, each, any_time) for each in returning.get(game_key(league, game), ())):
                yield near.get(pk=pk)


def events_like(undoing: Undoing, events: list[EventEntry]) -> Iterator[Model]:
    if later := entered_since(undoing, "event").in_bulk():
        for event, ids in zip(events, similar_events(undoing.edit.league, events), strict=True):
            yield from (later[pk] for pk in ids if pk in later and are_named_alike(event.name, later[pk].name))
