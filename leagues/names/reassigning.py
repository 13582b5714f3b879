"""Giving all that refers to one player, board or faction to another, or to none."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from typing import TypeAlias

from django.db.models import CASCADE

from leagues.history.kinds import EVENT, GAME, KINDS, Reference, kind_of
from leagues.models import Board, Event, Named, PlacesFrom, Season
from leagues.placings.following import one_each
from leagues.results.entries import Entry, EventEntry, GameEntry, entries_in_batches, event_entries
from leagues.seasons.dates import require_open
from leagues.seasons.games import announce
from leagues.services import storing
from leagues.services.editing import Edit
from leagues.services.games import change_games, restate_games

# Events by id, before and after.
Reassigned: TypeAlias = Mapping[int, tuple[EventEntry, EventEntry]]
# Brings a closed season's tables into line with its reassigned events, or refuses. Tables are not this package's.
RelabelClosed: TypeAlias = Callable[[Season, Reassigned], None]


def leave_closed(season: Season, events: Reassigned) -> None:
    require_open(season)


def reassign(edit: Edit, old: Named, new: Named | None, relabel_closed: RelabelClosed = leave_closed) -> None:
    """Drafts and private games included. Given to none, what cannot be without the old one goes too."""
    for reference in KINDS[kind_of(old)].referrers:
        users = reference.users([old.pk]).distinct()
        if reference.source is EVENT:
            before = event_entries(EVENT.rows(list(users.values_list("id", flat=True))))
            after = deepcopy(before)
            swap(reference, after.values(), old, new)
            for event in (event for event in after.values() if event.game_points):
                one_each(event)
            reassign_placings(edit, {pk: (before[pk], after[pk]) for pk in before}, relabel_closed)
        elif reference.source is GAME:
            reassign_games(edit, reference, old, new)
        elif new or reference.key.remote_field.on_delete is not CASCADE:
            change = {reference.key.attname: new.pk if new else None}
            for record in users.order_by("id") if reference.source.once_for else ():
                if reference.source.rival(record, **change):
                    edit.delete(record)
            edit.update(list(users.order_by("id")), **change)
        else:
            for record in users.order_by("id"):
                edit.delete(record)


def reassign_games(edit: Edit, reference: Reference, old: Named, new: Named | None) -> None:
    replaced = set()
    for games in entries_in_batches(reference.users([old.pk]).distinct()):
        swap(reference, games.values(), old, new)
        if new:
            replaced |= restate_games(edit, games)
        else:
            change_games(edit, games)
    announce(edit, replaced)


def swap(reference: Reference, results: Iterable[Entry], old: Named, new: Named | None) -> None:
    for holder in reference.holders(results):
        if getattr(holder, reference.key.attname) == old.pk:
            setattr(holder, reference.key.attname, new.pk if new else None)
            if isinstance(holder, GameEntry) and isinstance(old, Board):
                leave_board(holder, old, new if isinstance(new, Board) else Board())


def leave_board(game: GameEntry, old: Board, new: Board) -> None:
    """The game keeps what it had from its old board: how hard it was, and who won."""
    if game.difficulty is None and old.difficulty != new.difficulty:
        game.difficulty = old.difficulty
    if old.lowest_wins != new.lowest_wins:
        game.places_from = PlacesFrom.GIVEN


def reassign_placings(edit: Edit, events: Reassigned, relabel_closed: RelabelClosed) -> None:
    """Save events that differ only in whose placings they hold, which a closed season may be able to take."""
    by_season: dict[int, dict[int, tuple[EventEntry, EventEntry]]] = defaultdict(dict)
    for pk, season_id in Event.objects.filter(id__among=events).values_list("id", "season_id"):
        by_season[season_id][pk] = events[pk]
    for season in Season.objects.filter(id__among=by_season):
        if season.is_closed and all(map(has_same_places, by_season[season.pk].values())):
            relabel_closed(season, by_season[season.pk])
        else:
            require_open(season)
            edit.seasons.add(season.pk)
    storing.update(edit, EVENT, events)


def has_same_places(events: tuple[EventEntry, EventEntry]) -> bool:
    """Placings that followed their games may have moved between a merge and its undo."""
    before, after = ([(each.place, each.score) for each in event.placings] for event in events)
    return before == after
