"""Giving one player's, board's or faction's results to another, or to none."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from typing import TypeAlias

from django.db.models import F, QuerySet

from leagues.db import delete_rows
from leagues.models import Board, Event, Game, Named, PlacesFrom, Placing, Season
from leagues.results.entries import EventEntry, GameEntry, PlacingEntry, SeatEntry, event_entries, game_entries
from leagues.seasons.dates import require_open
from leagues.services.editing import Edit, kind_of
from leagues.services.events import write_placings
from leagues.services.games import change_games

# Events by id, before and after.
Reassigned: TypeAlias = Mapping[int, tuple[EventEntry, EventEntry]]
# Brings a closed season's tables into line with its reassigned events, or refuses. Tables are not this package's.
CarryOver: TypeAlias = Callable[[Season, Reassigned], None]

BATCH = 5_000


def leave_closed(season: Season, events: Reassigned) -> None:
    require_open(season)


def batches(ids: Sequence[int]) -> Iterator[Sequence[int]]:
    """So that memory does not grow with the size of a change."""
    return (ids[start : start + BATCH] for start in range(0, len(ids), BATCH))


def entries_in_batches(games: QuerySet[Game]) -> Iterator[dict[int, GameEntry]]:
    for ids in batches(sorted(games.values_list("id", flat=True))):
        yield game_entries(Game.objects.filter(id__among=ids))


def results_of(record: Named) -> tuple[QuerySet[Game], QuerySet[Event]]:
    """Drafts and private games included."""
    if isinstance(record, Board):
        return Game.objects.filter(board=record), Event.objects.none()
    kind = kind_of(record)
    return (
        Game.objects.filter(**{f"seats__{kind}": record}).distinct(),
        Event.objects.filter(**{f"placings__{kind}": record}).distinct(),
    )


def reassign(edit: Edit, old: Named, new: Named | None, carry_over: CarryOver = leave_closed) -> None:
    played, held = results_of(old)
    before = event_entries(Event.objects.filter(id__among=list(held.values_list("id", flat=True))))
    after = deepcopy(before)
    for event in after.values():
        swap(event.placings, old, new)
    reassign_placings(edit, {pk: (before[pk], after[pk]) for pk in before}, carry_over)
    for games in entries_in_batches(played):
        for game in games.values():
            if isinstance(old, Board):
                move_to_board(game, old, new if isinstance(new, Board) else Board())
            else:
                swap(game.seats, old, new)
        change_games(edit, games)


def swap(entrants: Iterable[SeatEntry | PlacingEntry], old: Named, new: Named | None) -> None:
    column = f"{kind_of(old)}_id"
    for entrant in entrants:
        if getattr(entrant, column) == old.pk:
            setattr(entrant, column, new.pk if new else None)


def move_to_board(game: GameEntry, old: Board, new: Board) -> None:
    """The game keeps what it had from its old board: how hard it was, and who won."""
    game.board_id = new.pk
    if game.difficulty is None and old.difficulty != new.difficulty:
        game.difficulty = old.difficulty
    if old.lowest_wins != new.lowest_wins:
        game.places_from = PlacesFrom.GIVEN


def reassign_placings(edit: Edit, events: Reassigned, carry_over: CarryOver) -> None:
    """Save events that differ only in whose placings they hold, which a closed season may be able to take."""
    by_season: dict[int, dict[int, tuple[EventEntry, EventEntry]]] = defaultdict(dict)
    for pk, season_id in Event.objects.filter(id__among=events).values_list("id", "season_id"):
        by_season[season_id][pk] = events[pk]
    for season in Season.objects.filter(id__among=by_season):
        if season.is_closed:
            carry_over(season, by_season[season.pk])
        else:
            edit.seasons.add(season.pk)
    rewrite_placings(edit, events)


def rewrite_placings(edit: Edit, events: Reassigned) -> None:
    Event.objects.filter(id__among=events).update(version=F("version") + 1)
    delete_rows(Placing.objects.filter(event__id__among=events))
    write_placings({pk: after for pk, (_, after) in events.items()})
    edit.log("event", ((pk, before, after) for pk, (before, after) in events.items()))
