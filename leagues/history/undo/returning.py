"""A deleted result does not return if it has been entered again."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, Model, OuterRef, Q, QuerySet

from leagues.history.kinds import RESULTS
from leagues.history.undo.undoing import Undoing
from leagues.models import Action, ChangeItem
from leagues.names.reassigning import entries_in_batches
from leagues.results.entries import EventEntry, GameEntry
from leagues.results.repeats import are_named_alike, differ, game_key, similar_events

KEYS_AT_A_TIME = 900  # Within any SQLite's limit on parameters.
DAY = dt.timedelta(days=1)


def require_not_entered_again(undoing: Undoing, kind: str, results: list[Any]) -> None:
    if not results:
        return
    by_content = games_like if kind == "game" else events_like
    for copies in with_same_keys(undoing, kind, results), by_content(undoing, results):
        if copy := next(copies, None):
            raise undoing.in_the_way(copy)


def with_same_keys(undoing: Undoing, kind: str, results: list[Any]) -> Iterator[Model]:
    stored = RESULTS[kind].of(undoing.edit.league)
    for start in range(0, len(results), KEYS_AT_A_TIME):
        some = results[start : start + KEYS_AT_A_TIME]
        yield from stored.filter(uid__in=[result.uid for result in some])[:1]
        yield from stored.filter(Q(import_key__gt="", import_key__in=[result.import_key for result in some]))[:1]


def entered_since(undoing: Undoing, kind: str) -> QuerySet[Any]:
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
