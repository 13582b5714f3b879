"""The worker's share: everything, one new game, and one correction."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.timing import FULL_RECOMPUTE, Bench, Figure, command, everywhere, median_time
from leagues.db import delete_rows
from leagues.models import League
from leagues.results.entries import GameEntry, game_entries
from leagues.services import games
from leagues.services.editing import COMMAND_LINE, editing
from leagues.services.league import change_settings
from ratings.engine.recompute import catch_up, rebuild
from ratings.models import SeasonStanding

SWITCHES = ("season_ladders", "uses_classic_elo", "uses_league_table")


def figures(bench: Bench, league: League) -> Iterator[Figure]:
    count = league.games.count()
    full = median_time(lambda: rebuild(league), 1 if bench.size == "huge" else 3, lambda: drop_season_tables(league))
    yield bench.rate("Full recompute", count, full, site=35)
    yield Figure(FULL_RECOMPUTE, full, "s")
    run = command("recompute", league.slug)
    yield bench.rate("Full recompute by command", count, run.seconds)
    yield Figure("Full recompute, peak memory", run.megabytes, "MB", 500 if bench.size == "huge" else None)

    def worker() -> None:
        catch_up(league)

    yield bench.pages("Worker time for a new game", median_time(worker, 21, lambda: add_game(league)), **everywhere(2))
    correction = median_time(worker, 5, lambda: turn_round(league, count // 100))
    yield Figure("Correction with 1% after it", 100 * correction / full, "%", 5 if bench.size == "site" else None)
    yield Figure("Correction with 1% after it, time", correction, "s")
    if bench.size != "huge":
        yield from with_everything_on(bench, league, full)


def with_everything_on(bench: Bench, league: League, full: float) -> Iterator[Figure]:
    def switch(**values: bool) -> None:
        with editing(league, COMMAND_LINE) as edit:
            change_settings(edit, **values)
        league.refresh_from_db()

    switch(**dict.fromkeys(SWITCHES, True))
    seconds = median_time(lambda: rebuild(league), 3, lambda: drop_season_tables(league))
    yield Figure("Full recompute with ladders and every system", seconds / full, "×", 2)
    seconds = median_time(lambda: catch_up(league), 11, lambda: add_game(league))
    yield bench.pages("Worker time for a new game, with ladders and every system", seconds, **everywhere(3))
    switch(**dict.fromkeys(SWITCHES, False))
    rebuild(league)


def drop_season_tables(league: League) -> None:
    """Lines that are already right would not be written again."""
    delete_rows(SeasonStanding.objects.filter(season__in=league.seasons.all()))


def game_from_the_end(league: League, games_after: int) -> tuple[int, GameEntry]:
    (found,) = game_entries(league.games.newest_first()[games_after : games_after + 1]).items()
    return found


def add_game(league: League) -> None:
    """On the busiest board, which has the largest table to keep."""
    _, latest = game_from_the_end(league, 0)
    later, board = latest.played_at + dt.timedelta(minutes=1), league.boards.earliest("id")
    with editing(league, COMMAND_LINE) as edit:
        games.add_games(edit, [replace(latest, played_at=later, board_id=board.pk, uid="", import_key="")])


def turn_round(league: League, games_after: int) -> None:
    pk, game = game_from_the_end(league, games_after)
    for place, seat in enumerate(sorted(game.seats, key=lambda seat: -(seat.place or 0)), 1):
        seat.place = place
    with editing(league, COMMAND_LINE) as edit:
        games.change_game(edit, pk, game)
