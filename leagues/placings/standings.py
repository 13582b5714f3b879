"""From an event's games to its standings, in exact fractions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import lcm
from typing import NamedTuple, TypeAlias

from leagues.models import Bye
from leagues.placings.method import Method, exact

Number: TypeAlias = Fraction | int
WON, DRAWN, LOST, BYE = range(4)
SCORES = ("score", "second_score")


class Seated(NamedTuple):
    """A seat, with what matters of its game."""

    game: int
    round: int
    bye: str
    player: int | None
    place: int | None
    score: float | None
    second_score: float | None
    team: str
    faction: int | None


Side: TypeAlias = list[Seated]


class Played(NamedTuple):
    """One game, as it went for one entrant."""

    game: int
    round: int
    bye: str
    result: int
    points: Number
    score: Number | None
    against: Number | None
    second_score: Number | None
    opponents: list["Entrant"]


@dataclass(eq=False)
class Entrant:
    """A player, or a team."""

    players: list[int] = field(default_factory=list)
    team_names: set[str] = field(default_factory=set)
    games: list[Played] = field(default_factory=list)
    rank: int = 0
    tie_breaks: list[Number] = field(default_factory=list)
    # Which tie-break puts them above the next entrant, who is level on points.
    ahead_on: int | None = None

    @cached_property
    def points(self) -> Number:
        return sum(game.points for game in self.games)

    @cached_property
    def rounds(self) -> int:
        """A game that has no round is a round of its own."""
        return len({game.round or -game.game for game in self.games})

    @cached_property
    def opponents(self) -> list["Entrant"]:
        """Once for each round in which they met."""
        met = dict.fromkeys((game.round or -game.game, other) for game in self.games for other in game.opponents)
        return [other for _round, other in met]

    @cached_property
    def per_round(self) -> Fraction:
        return Fraction(self.points, self.rounds)

    @cached_property
    def sos(self) -> Number:
        return mean([other.per_round for other in self.opponents])

    @property
    def second_score(self) -> Number | None:
        given = [game.second_score for game in self.games if game.second_score is not None]
        return sum(given) if given else None

    def count(self, result: int) -> int:
        return sum(game.result == result for game in self.games)


def mean(numbers: Sequence[Number]) -> Number:
    if len(numbers) < 2:
        return sum(numbers)
    common = lcm(*(each.denominator for each in numbers))  # Adding fractions one by one would reduce each sum.
    return Fraction(sum(each.numerator * (common // each.denominator) for each in numbers), common * len(numbers))


FIGURES: dict[str, Callable[[Entrant], Number]] = {
    "sos": lambda entrant: entrant.sos,
    "extended-sos": lambda entrant: mean([other.sos for other in entrant.opponents]),
    "buchholz": lambda entrant: sum(other.points for other in entrant.opponents),
    "wins": lambda entrant: entrant.count(WON),
    "score-for": lambda entrant: sum(game.score or 0 for game in entrant.games),
    "score-difference": lambda entrant: sum((game.score or 0) - (game.against or 0) for game in entrant.games),
    "second-score": lambda entrant: entrant.second_score or 0,
}


def without_filled_byes(seats: Sequence[Seated]) -> list[Seated]:
    """Whoever had the bye often gets a late arrival as an opponent. A walkover can be one of a round's two games."""
    byes = [seat for seat in seats if seat.bye == Bye.BYE and seat.round and seat.player]
    playing = {(seat.player, seat.round) for seat in seats if not seat.bye} if byes else set()
    filled = {seat.game for seat in byes if (seat.player, seat.round) in playing}
    return [seat for seat in seats if seat.game not in filled]


def sides_in(seats: Iterable[Seated]) -> list[list[Side]]:
    """For each game."""
    games: dict[int, dict[object, Side]] = defaultdict(dict)
    for row, seat in enumerate(seats):
        games[seat.game].setdefault(seat.team or row, []).append(seat)
    return [list(sides.values()) for sides in games.values()]


def teams_in(games: Sequence[list[Side]]) -> dict[int, set[int]]:
    """Each player's team: all who have been on one side, substitutes included.

    Empty where those also meet as opponents, since partners then rotate and everyone plays for themselves.
    """
    teams: dict[int, set[int]] = {}
    for side in (side for sides in games for side in sides if len(side) > 1):
        parts = [teams.setdefault(seat.player, {seat.player}) for seat in side if seat.player]
        whole = max(parts, key=len, default=set())
        for part in (part for part in parts if part is not whole):
            whole |= part
            teams.update(dict.fromkeys(part, whole))
    for sides in games if teams else ():
        met = [team for side in sides for team in {id(teams[seat.player]) for seat in side if seat.player in teams}]
        if len(set(met)) < len(met):
            return {}
    return teams


class Standings:
    def __init__(self, seats: Sequence[Seated], method: Method) -> None:
        self.method, games = method, sides_in(without_filled_byes(seats))
        self.for_results = list(map(exact, method.for_results))
        self.teams = teams_in(games)
        self.by_player: dict[int, Entrant] = {}
        self.factions: dict[int, Counter[int]] = defaultdict(Counter)
        for seat in seats:
            if seat.player and seat.faction:
                self.factions[seat.player][seat.faction] += 1
        # A sheet gives a side's one score to each of its members. Where theirs ever differ, they are their own.
        teams = [side for sides in games for side in sides if len(side) > 1]
        self.own = {name for name in SCORES if any(len(set(given(side, name))) > 1 for side in teams)}
        for sides in games:
            self.add(sides)
        self.entrants = self.in_order()

    def entrant(self, player: int) -> Entrant:
        if player not in self.by_player:
            entrant = Entrant(sorted(self.teams.get(player, [player])))
            self.by_player.update(dict.fromkeys(entrant.players, entrant))
        return self.by_player[player]

    def total(self, side: Side, name: str) -> Number | None:
        scores = given(side, name)
        return None if not scores else sum(map(exact, scores)) if name in self.own else exact(scores[0])

    def add(self, sides: list[Side]) -> None:
        """A guest is no entrant, and so nobody's opponent."""
        members = [{self.entrant(seat.player): seat for seat in side if seat.player} for side in sides]
        scores, is_drawn = [self.total(side, "score") for side in sides], all(side[0].place == 1 for side in sides)
        for at, side in enumerate(sides):
            result = DRAWN if is_drawn else WON if side[0].place == 1 else LOST
            opponents = [other for own in (*members[:at], *members[at + 1 :]) for other in own]
            theirs = [score for score in (*scores[:at], *scores[at + 1 :]) if score is not None]
            against = mean(theirs) if theirs else None
            for entrant, seat in members[at].items():
                entrant.team_names.add(seat.team)
                is_alone = len(members[at]) > 1  # Partners who rotate.
                score, second = (self.total([seat] if is_alone and name in self.own else side, name) for name in SCORES)
                if seat.bye:
                    points = score or 0 if self.method.for_a_bye is None else exact(self.method.for_a_bye)
                    entrant.games.append(Played(*seat[:3], BYE, points, None, None, None, []))
                else:
                    points = self.for_results[result] if self.for_results else score or 0
                    entrant.games.append(Played(*seat[:3], result, points, score, against, second, opponents))

    def in_order(self) -> list[Entrant]:
        entrants, figures = list(dict.fromkeys(self.by_player.values())), [FIGURES[name] for name in self.method.ties]
        for entrant in entrants:
            entrant.rank, entrant.tie_breaks = 1, [figure(entrant) for figure in figures]
        entrants.sort(key=lambda entrant: (entrant.points, entrant.tie_breaks), reverse=True)
        for rank, (above, below) in enumerate(pairwise(entrants), 2):
            if above.points == below.points:
                pairs = enumerate(zip(above.tie_breaks, below.tie_breaks, strict=True))
                above.ahead_on = next((at for at, (one, other) in pairs if one != other), None)
            below.rank = above.rank if above.points == below.points and above.ahead_on is None else rank
        for below, above in pairwise(reversed(entrants)):
            if above.rank == below.rank:
                above.ahead_on = below.ahead_on
        return entrants


def given(side: Side, name: str) -> list[float]:
    return [score for seat in side if (score := getattr(seat, name)) is not None]
