"""Making a league, and changing the settings that ratings depend on."""

from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from leagues.history.kinds import values_of
from leagues.models import Action, Board, Game, League, PlacesFrom
from leagues.models.games import GameQuerySet
from leagues.results.entries import entries_in_batches
from leagues.seasons.games import (
    give_every_game_a_season,
    require_closed_seasons_keep_their_games,
    require_for_and_against_kept,
)
from leagues.services.editing import Actor, Edit, check_fields, editing
from leagues.services.games import change_games, restate_games

# Sent inside the edit, with `edit` and the league as it was, `old`. What that outdates is not this package's to know.
settings_changed = Signal()


@transaction.atomic
def create_league(actor: Actor, slug: str, **settings: object) -> League:
    league = League(slug=slug, **{"name": slug, **settings})
    check_fields(league)
    league.save()
    with editing(league, actor, Action.ADD) as edit:
        edit.log("league", [(league.pk, None, values_of(league))])
    return league


def change_settings(edit: Edit, **settings: object) -> None:
    edit.require_staff()
    league, old = edit.league, League.objects.get(pk=edit.league.pk)
    for name, value in settings.items():
        setattr(league, name, value)
    edit.save(league)
    settings_changed.send(League, edit=edit, old=old)
    if old.time_zone != league.time_zone:
        require_closed_seasons_keep_their_games(old, league)
        edit.replay()
        keep_days(edit, old.zone)
    # An undo does this last, once it has brought back the seasons that there were.
    if (old.time_zone != league.time_zone or not old.has_game_seasons) and not edit.change.undoes:
        give_every_game_a_season(edit)


def games_without_a_time(league: League) -> QuerySet[Game]:
    """Those that a new time zone rewrites."""
    return league.games.filter(has_time=False)


def games_placed_by_scores(board: Board) -> QuerySet[Game]:
    """Those that a new direction rewrites."""
    return board.games.exclude(places_from=PlacesFrom.GIVEN)


def keep_days(edit: Edit, old_zone: ZoneInfo) -> None:
    """A game with only a date stays on that date in the new time zone."""
    for games in entries_in_batches(games_without_a_time(edit.league)):
        for game in games.values():
            game.played_at = edit.league.start_of(game.played_at.astimezone(old_zone).date())
        restate_games(edit, games)


def change_board(edit: Edit, board: Board) -> None:
    edit.require_staff()
    before = edit.save(board) or values_of(board)
    games = Game.objects.counted().filter(board=board)
    if before["difficulty"] != board.difficulty:
        replay_from_first(edit, games.filter(difficulty=None))
    if before["lowest_wins"] != board.lowest_wins:
        place_by_scores(edit, board)
        require_for_and_against_kept(edit.league, games)
        if edit.league.uses_league_table:  # For and against leave out the boards on which the lowest wins.
            replay_from_first(edit, games)


def replay_from_first(edit: Edit, games: GameQuerySet) -> None:
    if first := games.in_order().first():
        edit.replay(first.played_at, first.round, first.pk)


def place_by_scores(edit: Edit, board: Board) -> None:
    for games in entries_in_batches(games_placed_by_scores(board)):
        for game in games.values():
            game.place_by_scores(board.lowest_wins)
        change_games(edit, games)
