"""The game systems worked straight from their published rules: slow, exact, and sharing no code with the product."""

from collections import defaultdict
from copy import deepcopy
from dataclasses import dataclass
from fractions import Fraction
from math import floor

RANKS = [
    (0, 0, 0),
    (100, 50, 20),
    (250, 50, 40),
    (500, 60, 60),
    (800, 60, 80),
    (1200, 60, 100),
    (1750, 70, 100),
    (2500, 70, 150),
    (4000, 70, 200),
    (6500, 80, 200),
    (9000, 80, 250),
    (12000, 80, 300),
    (16000, 90, 300),
    (25000, 90, 400),
    (50000, 90, 500),
]
CHAMPIONSHIP = list(zip(range(1500, 1000, -50), [20, 15, 12, 10, 8, 6, 4, 3, 2, 1], strict=True))


def rounded(value, places=0):
    return Fraction(floor(value * 10**places + Fraction(1, 2)), 10**places)


@dataclass
class Standing:
    score: int = 1000
    won: Fraction = Fraction(0)
    lost: Fraction = Fraction(0)
    last: tuple = ()
    elo: Fraction = Fraction(1500)
    rated: bool = False
    pgp: int = 0
    level: int = 1
    turns: int = 0
    submitted: int = 0
    due: int = 0

    @property
    def h(self):
        return rounded(100 * self.won / (self.won + self.lost), 2)


def standings_by_the_rules(league, games, difficulties, openings=None):
    """{board id or None: {player id: Standing}}. `games` are entries in the order of entry."""
    scopes = defaultdict(lambda: defaultdict(Standing))
    scopes[None].update(deepcopy(openings or {}))
    for game in sorted(games, key=lambda game: (game.played_at, game.round)):
        sides = {seat.team or number for number, seat in enumerate(game.seats)}
        if game.is_draft or game.is_private or len(sides) < 2 or not any(seat.place for seat in game.seats):
            continue
        typed = [seat.place or 10**6 for seat in game.seats]
        places = [1 + sum(other < place for other in typed) for place in typed]
        for board in {None, game.board_id}:
            table = [scopes[board][seat.player_id] if seat.player_id else Standing() for seat in game.seats]
            if len(sides) == len(table):
                wargear(table, places, (game.played_at, game.round))
            if all(seat.status != "left" for seat in game.seats):
                elo(table, places, Fraction(league.elo_k))
            if board is None:
                pgp(table, places, game, league, game.difficulty or difficulties.get(game.board_id, 100))
    return scopes


def wargear(table, places, when):
    before, winners = [each.score for each in table], places.count(1)
    for seat, each in enumerate(table):
        each.last = when
        if places[seat] == 1:
            each.won += Fraction(len(table) - 1, winners)
            each.lost += 1 - Fraction(1, winners)
            continue
        each.lost += 1
        for other, winner in enumerate(table):
            if places[other] == 1:
                paid = min(rounded(Fraction(20 * before[seat], before[other] * winners)), (before[seat] - 1) // winners)
                winner.score, each.score = winner.score + int(paid), each.score - int(paid)


def elo(table, places, k):
    size = len(table)
    level = sum(each.elo for each in table) / size
    for each, place in zip(table, places, strict=True):
        covered = range(place, place + places.count(place))
        success = sum(Fraction(470 * (size + 1 - 2 * one), size - 1) for one in covered) / len(covered)
        each.elo, each.rated = (k * (level + success) + (1 - k) * each.elo).limit_denominator(10**30), True


def pgp(table, places, game, league, difficulty):
    size, levels, turns = len(table), [each.level for each in table], game.turns or 50
    day = game.played_at.astimezone(league.zone).date()
    for each, seat, place in zip(table, game.seats, places, strict=True):
        submitted = turns if seat.turns_submitted is None else seat.turns_submitted
        position = Fraction(([20, 14, 10, 8, 6, 4, 3, 2] + [1] * 100)[place - 1] * size, 11)
        beaten = sum(level for level, other in zip(levels, places, strict=True) if other > place)
        rate = Fraction(beaten + 110, each.level * (size - 1) + 110)
        earned = position * difficulty * rate * Fraction(submitted, turns) ** 2 * min(Fraction(turns, 50), 1)
        earned += Fraction(league.points_per_turn) * submitted
        if seat.status == "finished":
            each.pgp += int(rounded(earned / 2 if league.old_games_date and day < league.old_games_date else earned))
        each.turns += submitted
        if not league.amnesty_date or day >= league.amnesty_date:
            each.submitted, each.due = each.submitted + submitted, each.due + turns
        has = (each.pgp, Fraction(100 * each.submitted, each.due) if each.due else 100, each.turns)
        met = [level for level, needs in enumerate(RANKS, 1) if all(a >= b for a, b in zip(has, needs, strict=True))]
        each.level = max(each.level, *met)


def ranked(merits):
    return {player: 1 + sum(other > merit for other in merits.values()) for player, merit in merits.items()}


def score_ranks(scope):
    return ranked({player: (each.score, each.h, each.last) for player, each in scope.items() if each.last})


def championship(scopes):
    held = defaultdict(int)
    for board in scopes.keys() - {None}:
        for player, rank in score_ranks(scopes[board]).items():
            for_score = max(
                (points for least, points in CHAMPIONSHIP if scopes[board][player].score >= least), default=0
            )
            if rank <= 10 and for_score:
                held[player] += min(for_score, CHAMPIONSHIP[rank - 1][1])
    return dict(held)


@dataclass
class SeasonPlayed:
    """All that a closed season keeps: the league's settings, and each player's opening and final Standing."""

    league: object
    openings: dict
    standings: dict


def seasons_by_the_rules(league, games, seasons, records):
    """{season: SeasonPlayed}, for seasons in order. One that is in `records` stays as it is there."""
    played = {}
    for season in seasons:
        own = games_in(league, games, season)
        present = standings_in(league, own, {}).keys()
        openings = {
            player: each for player, each in openings_after(league, played.values()).items() if player in present
        }
        fresh = SeasonPlayed(league, openings, standings_in(league, own, openings))
        played[season] = records.get(season, fresh)
    return played


def games_in(league, games, season):
    return [
        game for game in games if season.first_day <= game.played_at.astimezone(league.zone).date() <= season.last_day
    ]


def standings_in(league, games, openings):
    return standings_by_the_rules(league, games, {}, openings)[None]


def openings_after(league, earlier):
    """A later season's value replaces an earlier one's, but only if the player was in its table."""
    openings, share = defaultdict(Standing), Fraction(league.carry_over, 100)
    for season in earlier:
        for player, final in season.standings.items():
            if final.last:
                openings[player].score = int(rounded(1000 + share * (final.score - 1000)))
            if final.rated:
                openings[player].elo = 1500 + share * (final.elo - 1500)
    return dict(openings)
