"""Adding, correcting and deleting games."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _

from leagues.db import reserve_ids
from leagues.db.planning import unindexed
from leagues.errors import Refused
from leagues.history.brief import brief
from leagues.history.kinds import GAME, SEAT
from leagues.models import Action, Game, League
from leagues.models.league import new_token
from leagues.placings.following import barred, follow
from leagues.results.checks import game_faults
from leagues.results.entries import GameEntry, game_entries
from leagues.seasons.dates import drop_unused
from leagues.seasons.games import Replacement, open_seasons_of, replacements, require_for_and_against_kept, turned_round
from leagues.services import storing
from leagues.services.editing import Edit
from leagues.services.guards import keep_identity, require_own, require_played, require_sound, require_version

rated_facts, rated_seat = attrgetter(*GAME.rated), attrgetter(*SEAT.rated)


def add_games(edit: Edit, games: Sequence[GameEntry], ids: Sequence[int] = ()) -> Sequence[int]:
    """Enter games in the order given, and return their ids. An undo passes the ids that they had before."""
    require_sound(edit, game_faults, ((game, None) for game in games))
    for game in games:
        game.normalise_places()
    return add_sound_games(edit, games, ids)


def add_sound_games(edit: Edit, games: Sequence[GameEntry], ids: Sequence[int] = ()) -> Sequence[int]:
    """For an import, which has had to find every game's faults and normalise its places before it could save any."""
    require_played(edit, ((game, None) for game in games))
    require_may_join(edit, [(game, None) for game in games])
    prepare(edit, games)
    open_seasons_of(edit, games)
    for game in games:
        game.uid = game.uid or new_token()
        if not ids:
            game.entered_by_id = edit.actor.user_id
    added = dict(zip(ids or reserve_ids(Game, len(games)), games, strict=True))
    write(edit, added)
    is_import = edit.change.action == Action.IMPORT
    edit.log("game", ((pk, None, brief(game) if is_import else game) for pk, game in added.items()))
    mark_for_replay(edit, added)
    edit.later(follow, (game.event_id for game in games))
    return list(added)


def add_game(edit: Edit, game: GameEntry) -> Game:
    return Game.objects.get(pk=add_games(edit, [game])[0])


def time_if_today(league: League, game: GameEntry) -> None:
    """A game typed in for today, with no time and no round, is played now: after today's other games."""
    now = timezone.now()
    if not game.has_time and not game.round and league.day_of(game.played_at) == league.day_of(now):
        game.played_at, game.has_time = now, True


def change_games(edit: Edit, games: Mapping[int, GameEntry]) -> None:
    """For what follows from something else, such as a board's new direction, so any date may stand."""
    save_changes(edit, games, load_own(edit, list(games)))


def restate_games(edit: Edit, games: Mapping[int, GameEntry]) -> set[Replacement]:
    """The same results on the same days, as after a merge or in a new time zone, which a closed season can take.

    The caller must `announce` what this returns, once it has saved every batch.
    """
    before = load_own(edit, list(games))
    require_for_and_against_kept(edit.league, turned_round(edit.league, games, before))
    save_changes(edit, games, before, alters_results=False)
    return set(replacements(edit.league, games, before))


def correct_games(edit: Edit, games: Mapping[int, GameEntry]) -> None:
    """For what a person, a file or a program says about the games themselves."""
    before = load_own(edit, list(games))
    pairs = [(game, before[pk]) for pk, game in games.items()]
    require_played(edit, pairs)
    require_may_join(edit, pairs)
    save_changes(edit, games, before)


def require_may_join(edit: Edit, games: Sequence[tuple[GameEntry, GameEntry | None]]) -> None:
    """An undo only puts back what was once let in."""
    if not edit.change.undoes:
        for _at, fault in barred(edit.actor, games):
            raise Refused(fault)


def set_events(edit: Edit, events: Mapping[int, int | None]) -> None:
    """By game id, as an event goes or comes back. That is up to whoever may change the event, not each game."""
    before = stored_games(edit.league, events)
    save_changes(
        edit, {pk: replace(game, event_id=events[pk]) for pk, game in before.items()}, before, alters_results=False
    )


def save_changes(
    edit: Edit, games: Mapping[int, GameEntry], before: Mapping[int, GameEntry], alters_results: bool = True
) -> None:
    require_sound(edit, game_faults, ((game, before[pk]) for pk, game in games.items()))
    prepare(edit, list(games.values()))
    for pk, game in games.items():
        game.normalise_places()
        keep_identity(game, before[pk])
    changed = {pk: game for pk, game in games.items() if game != before[pk]}
    left = open_seasons_of(edit, (before[pk] for pk in changed)) if alters_results else []
    if alters_results:
        open_seasons_of(edit, changed.values())
    storing.update(edit, GAME, {pk: (before[pk], game) for pk, game in changed.items()})
    rated = [pk for pk, game in changed.items() if what_is_rated(edit, game) != what_is_rated(edit, before[pk])]
    mark_for_replay(edit, {pk: before[pk] for pk in rated})
    mark_for_replay(edit, {pk: changed[pk] for pk in rated})
    edit.later(follow, (game.event_id for pk in changed for game in (before[pk], changed[pk])))
    drop_unused(edit, left)


def change_game(edit: Edit, game_id: int, game: GameEntry, version: int | None = None) -> None:
    """`version` is the one that the person was looking at."""
    require_version(edit, Game, game_id, version)
    correct_games(edit, {game_id: game})


def delete_games(edit: Edit, ids: Sequence[int]) -> None:
    remove(edit, load_own(edit, ids))


def remove(edit: Edit, before: Mapping[int, GameEntry]) -> None:
    """A draft can go even from a closed season, so that a game left waiting there can still be turned down."""
    left = open_seasons_of(edit, before.values(), but_drafts=True)
    storing.delete(edit, GAME, before)
    mark_for_replay(edit, before)
    edit.later(follow, (game.event_id for game in before.values()))
    drop_unused(edit, left)


def prepare(edit: Edit, games: Sequence[GameEntry]) -> None:
    """Check that they name only the league's own, and put their times into the form that is kept."""
    edit.require_in_league(GAME, games)
    for game in games:
        time = game.played_at if game.has_time else edit.league.start_of(edit.league.day_of(game.played_at))
        game.played_at = time.astimezone(dt.UTC)
        if time.microsecond:
            game.played_at = game.played_at.replace(microsecond=0)


def load_own(edit: Edit, ids: Sequence[int]) -> dict[int, GameEntry]:
    return require_own(edit, ids, stored_games(edit.league, ids), _("That game has been deleted."))


def stored_games(league: League, ids: Iterable[int]) -> dict[int, GameEntry]:
    return game_entries(Game.objects.filter(unindexed("league_id", league.pk), id__among=ids))


def write(edit: Edit, games: Mapping[int, GameEntry]) -> None:
    as_stored, league_id = connection.ops.adapt_datetimefield_value, edit.league.pk
    plain = [name for name in GAME.logged if name != "played_at"]
    values = attrgetter(*plain)
    rows = (
        (pk, league_id, 1, as_stored(game.played_at), *game.derived().values(), *values(game))
        for pk, game in games.items()
    )
    derived = GameEntry(timezone.now(), []).derived()
    storing.add_rows(Game, ["id", "league_id", "version", "played_at", *derived, *plain], rows)
    storing.add_entrants(GAME, games)


def what_is_rated(edit: Edit, game: GameEntry) -> object:
    """Leaves out what no rating reads, so that correcting a note replays nothing."""
    scores = edit.league.uses_league_table and [game.places_from, *(seat.score for seat in game.seats)]
    return not game.why_uncounted() and (rated_facts(game), list(map(rated_seat, game.seats)), scores)


def mark_for_replay(edit: Edit, games: Mapping[int, GameEntry]) -> None:
    keys = sorted([(game.played_at, game.round, pk) for pk, game in games.items()])
    if first := next((key for key in keys if not games[key[-1]].why_uncounted()), None):
        edit.replay(*first)
