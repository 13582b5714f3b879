"""A made-up league, rich enough to show every system."""

import datetime as dt
import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

from laurels.hosting.demo.circuit import run_circuit
from laurels.hosting.demo.tournaments import hold_tournaments
from leagues.models import Action, Board, Faction, League, Named, Player, Status
from leagues.names import belonging, matching
from leagues.results.entries import EventEntry, GameEntry, PlacingEntry, SeatEntry
from leagues.seasons.next_season import overdue_seasons
from leagues.services import events, games
from leagues.services.editing import COMMAND_LINE, Edit, editing
from leagues.services.league import create_league
from ratings.seasons.rollover import roll_over

SLUG = "demo"
YEARS = 4
FIRST_NAMES = (
    "Amara Björn Calla Dario Edda Femi Greta Hiro Inès Jonas Kaia Leif Mirela Nuno Oona Pavel Quinn Rosa Søren Tamsin "
    "Umar Vera Wren Ximena Yusuf Zofia Anselm Bea Cosmo Dalia Emeric Fenna Gaspar Hedy Ivo Juno Łucja Milo Noor Otis"
)
LAST_NAMES = (
    "Ashgrove Bramblewick Coldharbour Dunmarrow Eldermoor Farthingale Gladehart Hollowell Ironside Juniper Kestrelby "
    "Larkspur Marchbanks Nettlefold Oakhollow Pennywhistle Quillon Rookwood Saltmarsh Thistledown"
)
# With each one's difficulty and table sizes.
BOARDS = {
    "Amber Coast": (100, (2, 3, 4, 4)),
    "Iron Pass": (100, (2,)),
    "Seven Isles": (120, (4, 5, 6)),
    "The Long Winter": (140, (3, 4, 5)),
    "Salt Road": (100, (3, 4)),
    "Crown and Cinder": (110, (2, 4)),
    "Lantern Market": (80, (3, 4, 5, 6)),
    "Northern Reach": (100, (2, 3)),
}
FACTIONS = ("Wardens", "Corsairs", "Ember Court", "Marsh Clans", "Free Cities", "Stoneborn", "Night Choir")
GROUPS = {
    "club": ("Harbour Owls", "Millbrook Moles", "Granary Guard", "Saltmarsh Irregulars", "Corn Exchange Crows"),
    "region": ("The Coast", "The Dales", "The Fens"),
}
# With each one's month, days, rounds and venue.
EVENTS = {
    "Frostfall Open": (1, 1, 3, "The Old Granary"),
    "Thaw Cup": (3, 1, 3, "Millbrook Hall"),
    "Spring Muster": (4, 2, 5, "The Corn Exchange"),
    "Midsummer Clash": (6, 1, 4, "Harbour Rooms"),
    "Harvest Grand Tournament": (8, 2, 6, "The Corn Exchange"),
    "Lantern Trophy": (10, 1, 3, "Millbrook Hall"),
    "First Snow Skirmish": (11, 1, 3, "The Old Granary"),
}


@dataclass(frozen=True)
class Member:
    id: int
    skill: float
    keenness: float
    favourite: int
    joined: dt.date


def make_demo() -> League:
    league = create_league(
        COMMAND_LINE,
        SLUG,
        name="Lantern League (demo)",
        description="A club night each week and a tournament circuit. Every player and result here is made up.",
        time_zone="Europe/London",
        is_demo=True,
        season_ladders=True,
        carry_over=50,
        minimum_games=3,
        uses_league_table=True,
        place_points="5,3,2,1",
        qualifiers=8,
        minimum_events=2,
        best_team_events=1,
        faction_threshold=150,
        accepts_submissions=True,
        accepts_proposals=True,
        shows_locations=True,
        player_games="confirmation",
    )
    with editing(league, COMMAND_LINE, Action.IMPORT, "Made-up results") as edit:
        Results(edit).play()
    for season in overdue_seasons(league):
        roll_over(league, COMMAND_LINE, season.pk)
    run_circuit(league)
    return league


class Results:
    def __init__(self, edit: Edit) -> None:
        self.edit, self.random, self.today = edit, random.Random(7), edit.league.today()
        self.founded = self.today - dt.timedelta(days=365 * YEARS)
        self.factions = self.add([Faction(name=name) for name in FACTIONS])
        boards = self.add([Board(name=name, difficulty=difficulty) for name, (difficulty, _) in BOARDS.items()])
        self.boards = [(pk, sizes) for pk, (_, sizes) in zip(boards, BOARDS.values(), strict=True)]
        surnames = self.random.sample(LAST_NAMES.split() * 2, 40)
        people = [Player(name=f"{first} {last}") for first, last in zip(FIRST_NAMES.split(), surnames, strict=True)]
        self.members = [self.member(number, pk) for number, pk in enumerate(self.add(people))]
        for kind, names in GROUPS.items():
            groups = self.add([belonging.GROUPS[kind](name=name) for name in names])
            belonging.move(edit, kind, dict(zip((member.id for member in self.members[:-3]), cycle(groups))))

    def add(self, records: Sequence[Named]) -> list[int]:
        return [record.pk for record in matching.add_all(self.edit, records)]

    def member(self, number: int, pk: int) -> Member:
        joined = self.founded + dt.timedelta(days=max(0, number - 23) * 88)
        skill, keenness = self.random.gauss(0, 0.6), self.random.uniform(0.3, 2) ** 2
        return Member(pk, skill, keenness, self.random.choice(self.factions), joined)

    def play(self) -> None:
        played = []
        for week in range(52 * YEARS, -1, -1):
            night = self.today - dt.timedelta(days=7 * week + 1)
            played += [self.club_game(night, table) for table in range(self.random.randint(4, 8))]
        for year in range(self.founded.year, self.today.year + 2):
            for name, (month, days, rounds, venue) in EVENTS.items():
                day = dt.date(year, month, 14)
                if self.founded < day < self.today + dt.timedelta(days=120):
                    played += self.hold(EventEntry(f"{name} {year}", day, days=days, rounds=rounds, venue=venue))
        played += self.play_together()
        games.add_games(self.edit, sorted(played, key=lambda game: (game.played_at, game.round)))
        hold_tournaments(self.edit, [member.id for member in self.members])

    def turn_up(self, day: dt.date, count: int) -> list[Member]:
        joined = [member for member in self.members if member.joined <= max(day, self.founded)]
        return sorted(joined, key=lambda member: self.random.expovariate(member.keenness))[:count]

    def finishing_order(self, members: list[Member]) -> list[Member]:
        return sorted(members, key=lambda member: -self.random.gauss(member.skill, 1))

    def faction_of(self, member: Member) -> int:
        return member.favourite if self.random.random() < 0.7 else self.random.choice(self.factions)

    def club_game(self, night: dt.date, table: int) -> GameEntry:
        board, sizes = self.random.choices(self.boards, range(len(self.boards) + 1, 1, -1))[0]
        members = self.finishing_order(self.turn_up(night, self.random.choice(sizes)))
        scores = sorted(self.random.sample(range(30, 110), len(members)), reverse=True)
        seats = [
            SeatEntry(member.id, place, score, faction_id=self.faction_of(member))
            for place, (member, score) in enumerate(zip(members, scores, strict=True), 1)
        ]
        time = self.edit.league.start_of(night) + dt.timedelta(hours=18, minutes=25 * table)
        game = GameEntry(time, seats, has_time=True, board_id=board, turns=self.random.choice((8, 10, 12, 15, 20)))
        self.add_a_twist(game)
        return game

    def play_together(self) -> list[GameEntry]:
        """A co-operative game every few weeks, and now and then a solo one."""
        (board,), played = self.add([Board(name="The Last Lighthouse", is_cooperative=True)]), []
        for week in range(1, 52 * YEARS, 3):
            day, score = self.today - dt.timedelta(days=7 * week + 3), self.random.randint(20, 60)
            seats = [SeatEntry(each.id, score=score) for each in self.turn_up(day, self.random.choice((1, 2, 3, 4)))]
            game = GameEntry(self.edit.league.start_of(day), seats, board_id=board, location="The Old Granary")
            game.cooperative, game.minutes = "won" if score > 38 else "lost", self.random.randint(40, 110)
            played.append(game)
        return played

    def add_a_twist(self, game: GameEntry) -> None:
        luck, last = self.random.random(), game.seats[-1]
        if luck < 0.04:
            game.seats[1].place, game.seats[1].score = 1, game.seats[0].score
        elif luck < 0.08:
            last.player_id, last.guest_name = None, "A visitor"
        elif luck < 0.14:
            last.status = self.random.choice((Status.SURRENDERED, Status.ELIMINATED, Status.ELIMINATED, Status.LEFT))
            last.turns_submitted = (game.turns or 0) // 2
        elif luck < 0.22 and len(game.seats) == 4:
            for number, seat in enumerate(game.seats):
                seat.team, seat.place, seat.score = ("North", 1, None) if number < 2 else ("South", 3, None)

    def hold(self, event: EventEntry) -> list[GameEntry]:
        """A Swiss tournament. Returns its games."""
        if event.date >= self.today:
            events.add_event(self.edit, event)
            return []
        members = self.turn_up(event.date, 2 * self.random.randint(6, 9) + 6 * (event.days - 1))
        armies, wins, played = {member: self.faction_of(member) for member in members}, dict.fromkeys(members, 0), []
        for round in range(1, (event.rounds or 0) + 1):
            members.sort(key=lambda member: -wins[member])
            for pair in range(0, len(members), 2):
                order = self.finishing_order(members[pair : pair + 2])
                wins[order[0]] += 1
                seats = [SeatEntry(each.id, place, faction_id=armies[each]) for place, each in enumerate(order, 1)]
                time = self.edit.league.start_of(event.date)
                played.append(GameEntry(time, seats, round=round, board_id=self.boards[1][0], turns=12))
        members.sort(key=lambda member: -wins[member])
        event.placings = [
            PlacingEntry(each.id, place, armies[each], wins[each]) for place, each in enumerate(members, 1)
        ]
        self.random.choice(event.placings).award = "Best painted"
        event_id = events.add_event(self.edit, event).pk
        for game in played:
            game.event_id = event_id
        return played
