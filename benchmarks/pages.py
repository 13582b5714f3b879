"""Pages and the API, through Django's test client as P is."""

import datetime as dt
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
from django.core.cache import caches
from django.test import Client

from benchmarks.recomputing import SWITCHES, add_game
from benchmarks.timing import Bench, Figure, median_time
from leagues.models import League, Player
from leagues.names import belonging, matching
from leagues.services.editing import COMMAND_LINE, editing
from leagues.services.league import change_settings
from ratings.engine.reading import Ratings
from ratings.engine.recompute import catch_up, rebuild
from ratings.engine.store import memory
from ratings.systems import shown_by


class Visitor(Client):
    """Each request is from a new address, so that the limits on one visitor do not end the timing."""

    def __init__(self, league: League) -> None:
        super().__init__(headers={"host": "localhost"})
        self.league = league
        self.visits = 0
        self.each: dict[str, float] = {}

    def fetch(self, address: str, status: int = 200, **headers: str) -> Any:
        self.visits += 1
        response = self.get(address, headers=headers, REMOTE_ADDR=f"127.1.{self.visits // 250}.{self.visits % 250}")
        assert response.status_code == status, f"{address} gave {response.status_code}"
        response.getvalue()
        return response

    def slowest(self, addresses: Iterable[str], times: int = 11) -> float:
        """The median for each address as the first view after a new game, and then the worst of those."""
        found = {each: median_time(partial(self.fetch, each), times, self.after_a_game) for each in addresses}
        self.each |= found
        return max(found.values())

    def after_a_game(self) -> None:
        add_game(self.league)
        catch_up(self.league)

    def slowest_from_nothing(self, addresses: Iterable[str], times: int = 11) -> float:
        def forget() -> None:
            caches["pages"].clear()
            memory.clear()

        return max(median_time(partial(self.fetch, each), times, forget) for each in addresses)


def figures(bench: Bench, league: League, visitor: Visitor) -> Iterator[Figure]:
    standings = Ratings(league).overall
    by_games = standings["player"][np.argsort(standings["games"])]
    typical, second, busiest = (Player.objects.get(pk=by_games[row]) for row in (len(by_games) // 2, -2, -1))
    yield from leaderboards(bench, league, visitor)
    yield from other_pages(bench, league, visitor, typical, busiest, second)
    yield from clubs_and_ladders(bench, league, visitor, busiest)


def leaderboards(bench: Bench, league: League, visitor: Visitor) -> Iterator[Figure]:
    root, board = f"/leagues/{league.slug}/rankings", f"board={league.boards.earliest('id').slug}"
    tables = [
        *(f"{root}/{each.name}/?" for each in shown_by(league)),
        f"{root}/score/?{board}&",
        f"{root}/elo/?{board}&",
    ]
    for which, page in (("first", 1), ("last", 99_999)):
        slowest = visitor.slowest(f"{table}page={page}" for table in tables)
        yield bench.pages(f"Leaderboard, {which} page", slowest, site=0.4, huge=0.6)
    yield bench.pages("Leaderboard, with nothing in memory", visitor.slowest_from_nothing(tables))
    first, last = (league.games.in_order()[0].played_at.date(), league.games.newest_first()[0].played_at.date())
    days = [first + dt.timedelta(days=30), last - dt.timedelta(days=30)]
    past = [f"{table}as_of={day}" for table in tables for day in days]
    yield bench.pages("As-of table", visitor.slowest((each for each in past if "champ" not in each), 3), site=2, huge=2)
    yield bench.pages(
        "As-of Championship", visitor.slowest((each for each in past if "champ" in each), 3), site=2, huge=2
    )
    views = ["elo/?sort=name&page=500", "elo/?sort=-games", "elo/?find=an", "elo/?active=30", "elo/embed/"]
    views += ["season/?faction=faction-0"]
    yield bench.pages(
        "Leaderboard, sorted or filtered", visitor.slowest((f"{root}/{each}" for each in views), 3), site=2, huge=2
    )
    tag = visitor.fetch(tables[0])["ETag"]
    cached = median_time(lambda: visitor.fetch(tables[0]), 101)
    unchanged = median_time(lambda: visitor.fetch(tables[0], 304, if_none_match=tag), 101)
    yield bench.pages("Cached page or 304", max(cached, unchanged), site=0.05)
    yield bench.pages("Leaderboard download", visitor.slowest([f"{root}/score.csv"], 3))


def other_pages(
    bench: Bench, league: League, visitor: Visitor, typical: Player, busiest: Player, second: Player
) -> Iterator[Figure]:
    root, api = f"/leagues/{league.slug}", f"/api/leagues/{league.slug}"
    game, event, board = league.games.in_order()[0], league.events.earliest("id"), league.boards.earliest("id")
    yield bench.pages("Typical profile", visitor.slowest([f"{root}/players/{typical.slug}/"]), site=0.4, huge=0.6)
    yield bench.pages("Busiest profile", visitor.slowest([f"{root}/players/{busiest.slug}/"]), site=1, huge=2)
    pair = f"{root}/head-to-head/?a={busiest.slug}&b={second.slug}"
    yield bench.pages("Head to head", visitor.slowest([pair]), site=1, huge=2)
    searches = (f"{root}/search/?q={words}" for words in ("an", busiest.slug.replace("-", "+"), "zzzz"))
    yield bench.pages("Search", visitor.slowest(searches), site=1, huge=2)
    reads = ["games", "events", "players", "tables/score", "tables/season", f"players/{busiest.slug}"]
    reads += [f"players/{busiest.slug}/history", f"games/{game.pk}", f"events/{event.pk}"]
    reads += ["field", "changes", "changes?since=now", "players?search=zzzz", f"events?player={busiest.slug}"]
    yield bench.pages("API page", visitor.slowest((f"{api}/{each}" for each in reads), 5), site=1, huge=2)
    yield bench.pages("League home", visitor.slowest([f"{root}/"]), site=2, huge=2)
    rest = ["games/", f"games/{game.pk}/", "events/", f"events/{event.slug}/", "seasons/", "hall-of-fame/", "boards/"]
    rest += [f"boards/{board.slug}/", "factions/", "factions/faction-0/", "forecasts/", "what-if/", "feed.atom"]
    rest += ["games/?faction=faction-0", f"games/?player={busiest.slug}", "field/", "upcoming/", "events.ics"]
    rest += [f"games/?player={busiest.slug}&{each}" for each in ("faction=faction-0", "board=board-9")]
    rest += ["events/?page=99999", f"what-if/?a={busiest.slug}&b={second.slug}&board={board.slug}"]
    yield bench.pages("Slowest other page", visitor.slowest((f"{root}/{each}" for each in rest), 3), site=2, huge=2)


def clubs_and_ladders(bench: Bench, league: League, visitor: Visitor, busiest: Player) -> Iterator[Figure]:
    """With the systems that a league does not start with, too. All go again, so that no other figure has them."""
    root, players = f"/leagues/{league.slug}", list(league.players.values_list("id", flat=True))
    with editing(league, COMMAND_LINE) as edit:
        for kind, count in (("club", 100), ("region", 10)):
            groups = matching.add_all(edit, [belonging.GROUPS[kind](name=f"Group {n}") for n in range(count)])
            belonging.move(edit, kind, {pk: groups[at % count].pk for at, pk in enumerate(players)})
        change_settings(edit, **dict.fromkeys(SWITCHES, True))
    catch_up(league)
    pages = ["", "rankings/clubs/", "clubs/group-0/", "regions/", "regions/group-0/", f"players/{busiest.slug}/"]
    season = league.events.earliest("id").season
    pages += ["rankings/classic-elo/", "rankings/league-table/", "seasons/", "hall-of-fame/"]
    pages += [
        f"rankings/elo/?season={season.name}&as_of={day}" for day in ("", season.last_day - dt.timedelta(days=30))
    ]
    addresses = [*(f"{root}/{each}" for each in pages), f"/api{root}/tables/clubs"]
    yield bench.pages("With clubs, ladders and every system", visitor.slowest(addresses, 3), site=2, huge=2)
    with editing(league, COMMAND_LINE) as edit:
        for kind in belonging.GROUPS:
            belonging.move(edit, kind, dict.fromkeys(players))
        change_settings(edit, **dict.fromkeys(SWITCHES, False))
    rebuild(league)
