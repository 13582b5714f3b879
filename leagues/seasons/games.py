"""Games in seasons, where a league has them. A game is not linked to its season: its day says which that is."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet
from django.dispatch import Signal
from django.utils.translation import gettext as _

from leagues.errors import SeasonClosed
from leagues.history.labels import game_label
from leagues.models import Game, League, Season
from leagues.models.games import GameQuerySet
from leagues.results.entries import GameEntry
from leagues.seasons.dates import DAY, require_open, season_between, seasons_by_day
from leagues.services.editing import Edit

# Sent inside the edit, with `edit` and a `replacement`, once all the games are saved. A receiver may refuse.
player_replaced = Signal()


def locking_seasons(league: League) -> QuerySet[Season]:
    """Those whose games cannot change. A record of their tables outlasts the settings that it was made under."""
    closed = league.seasons.exclude(closed_at=None)
    return closed if league.has_game_seasons else closed.exclude(record=None)


def require_unlocked(league: League, games: Iterable[GameEntry]) -> None:
    seasons = list(locking_seasons(league))
    days = {league.day_of(game.played_at) for game in games} if seasons else ()
    for season in seasons:
        if any(map(season.holds, days)):
            require_open(season)


def open_seasons_of(edit: Edit, games: Iterable[GameEntry], but_drafts: bool = False) -> list[Season]:
    """Makes those that are missing, and refuses if a game's is closed."""
    if not edit.league.has_game_seasons:
        require_unlocked(edit.league, (game for game in games if not (but_drafts and game.is_draft)))
        return []
    days = {(edit.league.day_of(game.played_at), but_drafts and game.is_draft) for game in games}
    seasons = seasons_by_day(edit, (day for day, _is_exempt in days))
    for day, is_exempt in sorted(days):
        if not is_exempt:
            require_open(seasons[day])
    return list(dict.fromkeys(seasons.values()))


def missing_seasons(league: League, seasons: Sequence[Season]) -> list[Season]:
    """New ones, unsaved, for the games that none of these holds. One query a season, however many games."""
    every, since = list(seasons), None
    times = league.games.in_order() if league.has_game_seasons else league.games.none()
    while time := times.between(league, since).values_list("played_at", flat=True).first():
        day = league.day_of(time)
        if not (season := next((each for each in every if each.holds(day)), None)):
            every.append(season := season_between(league, every, day))
        since = season.last_day + DAY
    return every[len(seasons) :]


def give_every_game_a_season(edit: Edit) -> None:
    if edit.league.has_game_seasons:
        for season in missing_seasons(edit.league, list(edit.league.seasons.all())):
            edit.save(season)


def require_closed_seasons_keep_their_games(old: League, new: League) -> None:
    """A new time zone moves midnight, and with it any game that has a time near a season's start or end."""
    for season in locking_seasons(old) & locking_seasons(new):
        for day in (season.first_day, season.last_day + DAY):
            first, last = sorted((old.start_of(day), new.start_of(day)))
            if game := new.games.filter(has_time=True, played_at__gte=first, played_at__lt=last).first():
                message = _(
                    "That time zone would move %(game)s into or out of season %(name)s, which is closed. "
                    "Reopen it under Seasons first."
                )
                raise SeasonClosed(message % {"game": game_label(game), "name": season.name})


def require_for_and_against_kept(league: League, turned: GameQuerySet) -> None:
    """The league table adds a two-sided game's scores only while the highest wins, and these games change direction."""
    for season in league.seasons.exclude(closed_at=None) if league.uses_league_table else ():
        games = turned.counted().between(league, season.first_day, season.last_day)
        sized = games.alias(seated=Count("seats"), scores=Count("seats__score"))
        if sized.filter(Q(seated=2) | Q(has_teams=True), scores__gt=0).exists():
            message = _(
                "That would change whether the highest score won in season %(name)s, which is closed. "
                "Reopen it under Seasons first."
            )
            raise SeasonClosed(message % {"name": season.name})


def turned_round(league: League, games: Mapping[int, GameEntry], before: Mapping[int, GameEntry]) -> GameQuerySet:
    """Those that move to a board whose scores count the other way."""
    moved = [pk for pk, game in games.items() if game.board_id != before[pk].board_id]
    lowest = set(league.boards.filter(lowest_wins=True).values_list("id", flat=True)) if moved else set()
    turned = [pk for pk in moved if (games[pk].board_id in lowest) != (before[pk].board_id in lowest)]
    return Game.objects.filter(id__among=turned)


class Replacement(NamedTuple):
    """In some of a closed season's counted games, one player has taken another's seat."""

    season: Season
    old: int
    new: int


def replacements(
    league: League, games: Mapping[int, GameEntry], before: Mapping[int, GameEntry]
) -> Iterator[Replacement]:
    closed = list(league.seasons.exclude(closed_at=None))
    for pk, game in games.items() if closed else ():
        old, new = ({seat.player_id for seat in each.seats if seat.player_id} for each in (before[pk], game))
        if old != new and not game.why_uncounted():
            day = league.day_of(game.played_at)
            yield from (Replacement(it, min(old - new), min(new - old)) for it in closed if it.holds(day))


def announce(edit: Edit, every: Iterable[Replacement]) -> None:
    for replacement in every:
        player_replaced.send(Season, edit=edit, replacement=replacement)
