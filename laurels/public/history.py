"""A profile's games: their history, and the boards, factions and rivals in them."""

import datetime as dt
from collections import Counter, defaultdict
from itertools import accumulate
from typing import NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest

from laurels.public.paging import page_of
from laurels.public.results import names_of
from leagues.db.prepared import prepared
from leagues.models import Board, Faction, Player, Seat
from ratings.engine.reading import Ratings
from ratings.moments import day_at
from ratings.outcomes import Outcome
from ratings.stats.career import Career, CareerGame, Change
from ratings.systems.base import System

GAMES_A_PAGE = 20
# Rivals come from the latest games, as many as fit both of these.
RIVAL_GAMES, RIVAL_SEATS = 200, 2400
RIVALS, OPPONENTS_NAMED = 6, 3

SeatRow = tuple[int, int | None, int | None, str]  # Game, player, place and team.


class Rival(NamedTuple):
    name: str
    slug: str
    games: int
    ahead: int
    behind: int


class HistoryLine(NamedTuple):
    game: CareerGame
    day: dt.date
    is_placed: bool
    opponents: list[str]  # The best placed few, guests aside.
    others: int
    changes: list[Change | None]  # For each system.


class History:
    """The page of a player's games that a request asks for, and what they add up to."""

    def __init__(self, request: HttpRequest, ratings: Ratings, player: Player, career: Career, systems: list[System]):
        self.league, self.career = ratings.league, career
        self.first_day, self.last_day = (day_at(self.league, moment) for moment in career.span)
        boards, factions = career.wins_by("board"), career.wins_by("faction")
        self.board_names = names_of(Board, [each.id for each in boards], ratings.is_updating)
        self.faction_names = names_of(Faction, [each.id for each in factions], ratings.is_updating)
        self.boards = [each for each in boards if each.id in self.board_names]
        self.factions = [each for each in factions if each.id in self.faction_names]
        self.on_boards = {system: career.on_boards(system) for system in systems if system.by_board}
        self.sizes = sorted((each.id, each.id) for each in career.wins_by("size"))
        wanted = self.narrowed(request)[::-1]
        self.pager = page_of(request, range(len(wanted)), GAMES_A_PAGE)
        page = wanted[self.pager.start_index() - 1 : self.pager.end_index()]
        self.opponents = Opponents(player, career, page.games())
        self.lines = self.lines_of(page, systems)

    def narrowed(self, request: HttpRequest) -> Career:
        """The games that pass the filters. An unknown value matches none."""
        choices = {
            "board": {slug: pk for pk, (_, slug) in self.board_names.items()},
            "faction": {slug: pk for pk, (_, slug) in self.faction_names.items()},
            "size": {str(size): size for size, _ in self.sizes},
        }
        career = self.career
        for fact, known in choices.items():
            if asked := request.GET.get(fact):
                career = career.having(fact, known.get(asked, -1))
        result = request.GET.get("result")
        return career.having("outcome", Outcome.__members__.get(result.upper(), -1)) if result else career

    def lines_of(self, page: Career, systems: list[System]) -> list[HistoryLine]:
        faced, lines = self.opponents, []
        for game, *changes in zip(faced.page, *map(page.changes, systems), strict=True):
            named = [faced.names[other][0] for other in faced.named_in(game)]
            day, others = day_at(self.league, game.moment), len(faced.by_game[game.id]) - len(named)
            lines.append(HistoryLine(game, day, game.id not in faced.unplaced, named, others, changes))
        return lines


class Opponents:
    """Whom a player faced in their latest games, and in the games on one page of their history."""

    def __init__(self, player: Player, career: Career, page: list[CareerGame]) -> None:
        latest = career[::-1][:RIVAL_GAMES].games()
        self.latest = latest[: sum(seats <= RIVAL_SEATS for seats in accumulate(game.size for game in latest))]
        seats = seats_in([game.id for game in self.latest + page])
        self.page, self.by_game = page, opponents_in(player, seats)
        self.unplaced = {game for game, who, place, _ in seats if who == player.pk and not place}
        self.results = Counter(
            (other, (place > game.place) - (place < game.place))
            for game in self.latest
            for place, other in self.by_game[game.id]
        )
        met = Counter(other for game in self.latest for _, other in self.by_game[game.id] if other)
        self.most_met = dict(met.most_common(RIVALS))
        self.names = names_of(Player, {other for game in page for other in self.named_in(game)} | set(self.most_met))

    def named_in(self, game: CareerGame) -> list[int]:
        return [other for _, other in self.by_game[game.id] if other][:OPPONENTS_NAMED]

    def rivals(self) -> list[Rival]:
        return [
            Rival(*self.names[other], games, self.results[other, 1], self.results[other, -1])
            for other, games in self.most_met.items()
        ]


def opponents_in(player: Player, seats: list[SeatRow]) -> dict[int, list[tuple[int, int]]]:
    """Each game's places and player ids (0 for a guest), best first. Team-mates are left out."""
    teams = {game: team for game, who, _, team in seats if team and who == player.pk}
    placed = Counter(game for game, _, place, _ in seats if place)
    found = defaultdict(list)
    for game, who, place, team in seats:
        if who != player.pk and team != teams.get(game):
            # Seats with no place share the last.
            found[game].append((place or placed[game] + 1, who or 0))
    for opponents in found.values():
        opponents.sort()
    return found


@prepared
def seats_in(game_ids: list[int]) -> QuerySet[Seat, SeatRow]:
    return Seat.objects.filter(game__id__among=game_ids).values_list("game_id", "player_id", "place", "team")
