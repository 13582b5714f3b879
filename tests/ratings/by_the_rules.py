"""The game systems worked straight from their published rules: slow, exact, and sharing no code with the product."""

from collections import defaultdict
from copy import copy, deepcopy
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
    classic: float | None = None  # Until a first game, the league's start.
    games: int = 0
    scored_games: int = 0
    rated_games: int = 0
    pgp: int = 0
    level: int = 1
    turns: int = 0
    submitted: int = 0
    due: int = 0

    @property
    def h(self):
        return rounded(100 * self.won / (self.won + self.lost), 2)


def counts(game):
    is_public = not (game.is_draft or game.is_private)
    return is_public and len(sides_of(game)) > 1 and any(seat.place for seat in game.seats)


def standings_by_the_rules(league, games, difficulties, openings=None):
    """{board id or None: {player id: Standing}}. `games` are entries in the order of entry."""
    scopes = defaultdict(lambda: defaultdict(Standing))
    scopes[None].update(deepcopy(openings or {}))
    for game in sorted(games, key=lambda game: (game.played_at, game.round)):
        if not counts(game):
            continue
        typed = [seat.place or 10**6 for seat in game.seats]
        places = [1 + sum(other < place for other in typed) for place in typed]
        for board in {None, game.board_id}:
            table = [scopes[board][seat.player_id] if seat.player_id else Standing() for seat in game.seats]
            if len(sides_of(game)) == len(table):
                wargear(table, places, (game.played_at, game.round))
            if all(seat.status != "left" for seat in game.seats):
                elo(table, places, Fraction(league.elo_k))
            classic(table, places, game, league)
            if board is None:
                pgp(table, places, game, league, game.difficulty or difficulties.get(game.board_id, 100))
    return scopes


def wargear(table, places, when):
    before, winners = [each.score for each in table], places.count(1)
    for seat, each in enumerate(table):
        each.last = when
        each.scored_games += 1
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
        each.rated_games += 1


def sides_of(game):
    """Each side's seats, by their numbers."""
    sides = defaultdict(list)
    for number, seat in enumerate(game.seats):
        sides[seat.team or number].append(number)
    return list(sides.values())


def k_in_game(steps, number):
    parts = [step.partition(":") for step in steps.split(",")]
    return next(float(k) for k, _, last in parts if not last or number <= int(last))


def classic(table, places, game, league):
    before = [league.classic_start if each.classic is None else each.classic for each in table]
    sides = [(side, sum(before[seat] for seat in side) / len(side), places[side[0]]) for side in sides_of(game)]
    for side, ours, place in sides:
        if league.classic_counts == "places":
            others = [(theirs, their_place) for other, theirs, their_place in sides if other is not side]
            results = [(1 + (place < their_place) - (place > their_place)) / 2 for _, their_place in others]
            gain = (sum(results) - sum(1 / (1 + 10 ** ((theirs - ours) / 400)) for theirs, _ in others)) / len(others)
        else:
            won = 1 / sum(each[2] == 1 for each in sides) if place == 1 else 0
            gain = won - 10 ** (ours / 400) / sum(10 ** (each[1] / 400) for each in sides)
        for seat in side:
            table[seat].games += 1
            table[seat].classic = before[seat] + k_in_game(league.classic_k, table[seat].games) * gain


def league_table(league, games, lowest_wins):
    """{player: (rank, points, played, won, drawn, lost, for, against)}, from one season's games."""
    lines = defaultdict(lambda: [0] * 7)
    for game in filter(counts, games):
        sides = [[game.seats[number] for number in side] for side in sides_of(game)]
        typed = [side[0].place or 10**6 for side in sides]
        scores = [max((seat.score for seat in side if seat.score is not None), default=0) for side in sides]
        has_scores = len(sides) == 2 and game.board_id not in lowest_wins
        for number, side in enumerate(sides):
            place = 1 + sum(other < typed[number] for other in typed)
            result = [place == 1 and len(set(typed)) > 1, len(set(typed)) == 1, place > 1]
            points = league.table_points.split(",")[result.index(True)]
            if league.place_points:
                points = (league.place_points.split(",") + [0] * 100)[place - 1]
            both = [Fraction(scores[number]), Fraction(scores[1 - number])] if has_scores else [0, 0]
            for player in filter(None, (seat.player_id for seat in side)):
                lines[player] = [
                    a + b for a, b in zip(lines[player], [Fraction(points), 1, *result, *both], strict=True)
                ]
    ranks = ranked({player: (line[0], line[5] - line[6], line[5]) for player, line in lines.items()})
    return {player: (ranks[player], *line) for player, line in lines.items()}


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


def ranked_with(minimum, merits):
    """From each player's games and merit. One with no game is not listed, and a provisional one has no rank."""
    ranks = ranked({player: merit for player, (games, merit) in merits.items() if games and games >= minimum})
    return {player: ranks.get(player) for player, (games, _) in merits.items() if games}


def score_ranks(scope, minimum=0):
    merits = {player: (it.scored_games, (it.score, it.h, it.last)) for player, it in scope.items() if it.last}
    return ranked_with(minimum, merits)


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


def changed(league, settings):
    league = copy(league)
    vars(league).update(settings)
    return league


def seasons_by_the_rules(now, games, seasons, records, kept):
    """{season: SeasonPlayed}, for seasons in order. One in `records` stays as it is; one in `kept`, its settings."""
    played = {}
    for season in seasons:
        league = changed(now, kept.get(season, {}))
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
            openings[player].classic = league.classic_start + share * (final.classic - league.classic_start)
    return dict(openings)
