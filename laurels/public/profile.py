"""A player's page: where they stand, the history of their games, and the boards, factions and rivals in them."""

import datetime as dt
from collections import Counter, defaultdict
from typing import NamedTuple

from django.core.validators import slug_re
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from laurels.public import feats
from laurels.public.charts import rating_chart
from laurels.public.clubs import groups_named, titles_shared_by
from laurels.public.games.picking import MOST_IN_A_MENU
from laurels.public.paging import page_of
from laurels.public.placings.entered import Wanted, entries_of
from laurels.public.rendering import at_address, contents, league_page, show
from laurels.public.results import names_of, names_of_each
from laurels.public.seasons.medals import titles_of
from laurels.public.seasons.profile import profile_seasons
from leagues.db.prepared import prepared
from leagues.models import Board, Faction, League, Player, Season, Seat
from ratings.choosing import current_season
from ratings.engine.reading import Ratings
from ratings.formulas import pgp
from ratings.moments import day_at
from ratings.outcomes import Outcome
from ratings.ranking import Line
from ratings.stats import rivals
from ratings.stats.career import Career, CareerGame, Change, Mark
from ratings.stats.championship import prospects
from ratings.stats.seasons import seasons_played
from ratings.systems.base import System
from ratings.systems.championship import CHAMPIONSHIP
from ratings.systems.h_rating import H_RATING
from ratings.systems.pgp import PGP, pgp_title
from ratings.tables import Choice

SHORT_LIST, LONG_LIST = 8, 2000
GAMES_A_PAGE = 20
RIVALS, OPPONENTS_NAMED = 6, 3

SeatRow = tuple[int, int | None, int | None, str]  # Game, player, place and team.


class Tile(NamedTuple):
    """Where the player stands in one system."""

    line: Line
    out_of: int
    peak: Mark | None
    season: Season | None  # For a table that is kept only by season.


class NextRank(NamedTuple):
    held: str
    title: str  # Blank at the top.
    minimums: list[tuple[str, float, int, str]]  # Label, the player's figure, the minimum and their unit.
    promotions: list[tuple[str, dt.date, int]]  # Each rank reached, with its day and game.


@league_page
def profile(request: HttpRequest, league: League, slug: str) -> HttpResponse:
    player, ratings = at_address(league, Player, slug), contents(request).ratings()
    career, most = Career.of(ratings, player), LONG_LIST if request.GET.get("all") else SHORT_LIST
    held, reach = prospects(ratings, career, player.pk, most + 1) if CHAMPIONSHIP in ratings.systems else ([], None)
    tables = [each for each in contents(request).tables if not each.by_faction and (held or each is not CHAMPIONSHIP)]
    tiles = tiles_of(ratings, tables, player, career) if career else {}
    systems = [system for system in tiles if system.figure]
    charted = max(systems, key=lambda system: system.name == request.GET.get("chart"), default=None)
    seasons = profile_seasons(league, player) if contents(request).shows("season") else None
    crowns = titles_of(league, player)
    events = entries_of(player, Wanted(most + 1, latest_first=True)) if contents(request).has_events else []
    may_have_won = len(events) > most or any(each.place == 1 for each in events)
    badges = feats.title_badges(league, seasons, crowns) + (feats.event_badges(league, player) if may_have_won else [])
    with_points = [each.board for each in (*held[:most], reach) if each]
    return show(
        request,
        "profile.html",
        player=player,
        most=most,
        career=career,
        tiles=tiles,
        systems=systems,
        charted=charted,
        chart=charted and rating_chart(league, career, charted),
        history=career and History(request, ratings, player, career, systems, most, with_points),
        seasons=seasons,
        seasons_played=seasons_played(ratings, player, career, most + 1),
        crowns=crowns,
        groups=groups_named(player),
        shared_titles=titles_shared_by(request, player),
        events=events,
        badges=badges + feats.game_badges(ratings, player, career),
        together=contents(request).has_cooperative and feats.played_together(league, player),
        table_sizes=H_RATING in tiles and career.table_sizes(),
        next_rank=PGP in tiles and next_rank(league, career, tiles[PGP].line),
        points=CHAMPIONSHIP in ratings.systems and (held, reach),
    )


def tiles_of(ratings: Ratings, tables: list[System], player: Player, career: Career) -> dict[System, Tile]:
    tiles = {}
    for system in tables:
        season = current_season(ratings.league, table=system) if system.by_season else None
        if system.by_season and not season:
            continue
        if found := system.line_of(ratings, Choice(season=season), player):
            peak = career.peak(system) if system.figure and system.has_peak else None
            tiles[system] = Tile(*found, peak, season)
    return tiles


def next_rank(league: League, career: Career, line: Line) -> NextRank:
    """From the player's line in the PGP table."""
    promotions = [(pgp_title(level), day_at(league, moment), game) for level, moment, game in career.promotions()]
    if line["level"] == len(pgp.RANKS):
        return NextRank(pgp_title(line["level"]), "", [], promotions)
    rank = pgp.RANKS[line["level"]]
    minimums = [
        (_("PGP"), line["value"], rank.pgp, ""),
        (_("Turn rate"), line["turn_rate"] / 100, rank.turn_rate, "%"),
        (_("Played turns"), line["played_turns"], rank.turns, ""),
    ]
    return NextRank(pgp_title(line["level"]), pgp_title(rank.level), minimums, promotions)


class HistoryLine(NamedTuple):
    game: CareerGame
    day: dt.date
    is_placed: bool
    opponents: list[str]  # The best placed few, guests aside.
    others: int
    changes: list[Change | None]  # For each system.


class History:
    """The page of a player's games that a request asks for, and what they add up to."""

    def __init__(
        self,
        request: HttpRequest,
        ratings: Ratings,
        player: Player,
        career: Career,
        systems: list[System],
        most: int,
        board_ids: list[int],
    ) -> None:
        """It lists the `most` played boards and factions, and also finds the names of `board_ids`."""
        self.league, self.career = ratings.league, career
        self.first_day, self.last_day = (day_at(self.league, moment) for moment in career.span)
        asked = {model: self.asked(request, model) for model in (Board, Faction)}
        wanted = self.narrowed(request, asked[Board], asked[Faction])[::-1]
        self.pager = page_of(request, range(len(wanted)), GAMES_A_PAGE)
        page = wanted[self.pager.start_index() - 1 : self.pager.end_index()]
        faced = Opponents(ratings, player, career, page.games())
        room = max(most + 1, MOST_IN_A_MENU)
        boards, factions = career.wins_by("board", room), career.wins_by("faction", room)
        board_ids = [*board_ids, *(each.id for each in boards), *(game.board for game in faced.page)]
        faction_ids = [*(each.id for each in factions), *(asked[Faction] if wanted else [])]
        names, self.board_names, self.faction_names = names_of_each(
            {Player: faced.named(), Board: board_ids, Faction: faction_ids}
        )
        self.lines, listed = self.lines_of(page, systems, faced, names), names
        if ratings.is_updating:  # Until a recompute catches up, the tables can hold a name that was just hidden.
            listed = names_of(Player, [row[0] for row in faced.most], True)
            self.board_names = names_of(Board, board_ids, True)
            self.faction_names = names_of(Faction, faction_ids, True)
        self.rivals = [(*listed[pk], *counts) for pk, *counts in faced.most if pk in listed]
        self.boards = [each for each in boards if each.id in self.board_names]
        self.factions = [each for each in factions if each.id in self.faction_names]
        self.on_boards = {system: career.on_boards(system) for system in systems if system.by_board}
        self.sizes = sorted((each.id, each.id) for each in career.wins_by("size"))

    def asked(self, request: HttpRequest, model: type[Board | Faction]) -> list[int]:
        """The id of the one that the address names, if it does. An unknown one's is -1."""
        if not (slug := request.GET.get(model.__name__.lower())):
            return []
        found = model.objects.filter(league=self.league, slug=slug).values_list("id", flat=True)
        return (slug_re.fullmatch(slug) and list(found)) or [-1]

    def narrowed(self, request: HttpRequest, boards: list[int], factions: list[int]) -> Career:
        """The games that pass the filters. An unknown value matches none."""
        career, size = self.career, request.GET.get("size")
        sizes = [{str(each.id): each.id for each in career.wins_by("size")}.get(size, -1)] if size else []
        for fact, values in (("board", boards), ("faction", factions), ("size", sizes)):
            for value in values:
                career = career.having(fact, value)
        result = request.GET.get("result")
        return career.having("outcome", Outcome.__members__.get(result.upper(), -1)) if result else career

    def lines_of(
        self, page: Career, systems: list[System], faced: "Opponents", names: dict[int, tuple[str, str]]
    ) -> list[HistoryLine]:
        lines = []
        for game, *changes in zip(faced.page, *map(page.changes, systems), strict=True):
            named = [names[other][0] for other in faced.named_in(game)]
            day, others = day_at(self.league, game.moment), len(faced.by_game[game.id]) - len(named)
            lines.append(HistoryLine(game, day, game.id not in faced.unplaced, named, others, changes))
        return lines


class Opponents:
    """Whom a player has faced most, and whom in the games on one page of their history."""

    def __init__(self, ratings: Ratings, player: Player, career: Career, page: list[CareerGame]) -> None:
        first = rivals.untallied(career).games()
        seats = seats_in([game.id for game in first + page])
        self.page, self.by_game = page, opponents_in(player, seats)
        self.unplaced = {game for game, who, place, _ in seats if who == player.pk and not place}
        faced = ((game.place, *other) for game in first for other in self.by_game[game.id])
        self.most = rivals.most_met(ratings, player, career, faced, RIVALS)

    def named(self) -> set[int]:
        return {other for game in self.page for other in self.named_in(game)} | {row[0] for row in self.most}

    def named_in(self, game: CareerGame) -> list[int]:
        return [other for _, other in self.by_game[game.id] if other][:OPPONENTS_NAMED]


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
