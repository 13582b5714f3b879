"""Adding, correcting and deleting games."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _

from leagues.db import delete_rows, insert_rows, reserve_ids
from leagues.models import Board, Event, Faction, Game, League, Player, Seat
from leagues.models.league import new_token
from leagues.results.checks import game_faults
from leagues.results.entries import GameEntry, SeatEntry, columns, game_entries
from leagues.services.editing import Edit
from leagues.services.guards import keep_identity, require_all_found, require_played, require_sound, require_version

GAME_COLUMNS = [name for name in columns(GameEntry) if name != "played_at"]
SEAT_COLUMNS = columns(SeatEntry)
game_values, seat_values = attrgetter(*GAME_COLUMNS), attrgetter(*SEAT_COLUMNS)


def add_games(edit: Edit, games: Sequence[GameEntry], ids: Sequence[int] = ()) -> Sequence[int]:
    """Enter games in the order given, and return their ids. An undo passes the ids that they had before."""
    require_sound(edit, game_faults, ((game, None) for game in games))
    require_played(edit, ((game, None) for game in games))
    prepare(edit, games)
    for game in games:
        game.uid = game.uid or new_token()
        if not ids:
            game.entered_by_id = edit.actor.user_id
    added = dict(zip(ids or reserve_ids(Game, len(games)), games, strict=True))
    write(edit, added, dict.fromkeys(added, 1))
    edit.log("game", ((pk, None, game) for pk, game in added.items()))
    mark_for_replay(edit, added)
    return list(added)


def add_game(edit: Edit, game: GameEntry) -> Game:
    return Game.objects.get(pk=add_games(edit, [game])[0])


def time_if_today(league: League, game: GameEntry) -> None:
    """A game typed in for today, with no time and no round, is played now: after today's other games."""
    now = timezone.now()
    if not game.has_time and not game.round and league.day_of(game.played_at) == league.day_of(now):
        game.played_at, game.has_time = now, True


def change_games(edit: Edit, games: Mapping[int, GameEntry]) -> None:
    """For what follows from something else, such as a merge or a new time zone, so any date may stand."""
    save_changes(edit, games, load_own(edit, list(games)))


def correct_games(edit: Edit, games: Mapping[int, GameEntry]) -> None:
    """For what a person, a file or a program says about the games themselves."""
    before = load_own(edit, list(games))
    require_played(edit, ((game, before[pk]) for pk, game in games.items()))
    save_changes(edit, games, before)


def set_events(edit: Edit, events: Mapping[int, int | None]) -> None:
    """By game id, as an event goes or comes back. That is up to whoever may change the event, not each game."""
    before = game_entries(Game.objects.filter(league=edit.league, id__among=events))
    save_changes(edit, {pk: replace(game, event_id=events[pk]) for pk, game in before.items()}, before)


def save_changes(edit: Edit, games: Mapping[int, GameEntry], before: Mapping[int, GameEntry]) -> None:
    require_sound(edit, game_faults, ((game, before[pk]) for pk, game in games.items()))
    prepare(edit, list(games.values()))
    for pk, game in games.items():
        keep_identity(game, before[pk])
    changed = {pk: game for pk, game in games.items() if game != before[pk]}
    versions = Game.objects.filter(id__among=changed).values_list("id", "version")
    next_versions = {pk: version + 1 for pk, version in versions}
    erase(list(changed))
    write(edit, changed, next_versions)
    edit.log("game", ((pk, before[pk], game) for pk, game in changed.items()))
    rated = [pk for pk, game in changed.items() if what_is_rated(game) != what_is_rated(before[pk])]
    mark_for_replay(edit, {pk: before[pk] for pk in rated})
    mark_for_replay(edit, {pk: changed[pk] for pk in rated})


def change_game(edit: Edit, game_id: int, game: GameEntry, version: int | None = None) -> None:
    """`version` is the one that the person was looking at."""
    require_version(edit, Game, game_id, version)
    correct_games(edit, {game_id: game})


def delete_games(edit: Edit, ids: Sequence[int]) -> None:
    before = load_own(edit, ids)
    erase(ids)
    edit.log("game", ((pk, game, None) for pk, game in before.items()))
    mark_for_replay(edit, before)


def prepare(edit: Edit, games: Sequence[GameEntry]) -> None:
    """Put sound games into the form that is kept."""
    edit.require_in_league(Player, (seat.player_id for game in games for seat in game.seats))
    edit.require_in_league(Faction, (seat.faction_id for game in games for seat in game.seats))
    edit.require_in_league(Board, (game.board_id for game in games))
    edit.require_in_league(Event, (game.event_id for game in games))
    for game in games:
        time = game.played_at if game.has_time else edit.league.start_of(edit.league.day_of(game.played_at))
        game.played_at = time.astimezone(dt.UTC).replace(microsecond=0)
        game.normalise_places()


def load_own(edit: Edit, ids: Sequence[int]) -> dict[int, GameEntry]:
    games = game_entries(Game.objects.filter(league=edit.league, id__among=ids))
    require_all_found(ids, games, _("That game has been deleted."))
    for game in games.values():
        edit.require_own(game.entered_by_id)
    return games


def write(edit: Edit, games: Mapping[int, GameEntry], versions: Mapping[int, int]) -> None:
    as_stored, league_id = connection.ops.adapt_datetimefield_value, edit.league.pk
    insert_rows(
        Game,
        ["id", "league_id", "version", "played_at", "counts", "has_teams", *GAME_COLUMNS],
        (
            (
                pk,
                league_id,
                versions[pk],
                as_stored(game.played_at),
                not game.why_uncounted(),
                game.has_teams,
                *game_values(game),
            )
            for pk, game in games.items()
        ),
    )
    seats = ((pk, *seat_values(seat)) for pk, game in games.items() for seat in game.seats)
    insert_rows(Seat, ["game_id", *SEAT_COLUMNS], seats)


def erase(ids: Sequence[int]) -> None:
    delete_rows(Seat.objects.filter(game__id__among=ids))
    delete_rows(Game.objects.filter(id__among=ids))


def what_is_rated(game: GameEntry) -> object:
    """Leaves out what no rating reads, so that correcting a note replays nothing."""
    seats = [(seat.player_id, seat.place, seat.status, seat.faction_id, seat.turns_submitted) for seat in game.seats]
    facts = (game.played_at, game.round, game.board_id, game.turns, game.difficulty, game.has_teams)
    return not game.why_uncounted() and (facts, seats)


def mark_for_replay(edit: Edit, games: Mapping[int, GameEntry]) -> None:
    if keys := [(game.played_at, game.round, pk) for pk, game in games.items() if not game.why_uncounted()]:
        edit.replay(*min(keys))
