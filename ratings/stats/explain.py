"""One game played again, by the replay's own code, from the standings that the replay logged before it."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from leagues.models import Game, League, Seat
from ratings.engine.batch import Batch
from ratings.engine.reading import Ratings
from ratings.engine.records import Array
from ratings.engine.scopes import BY_BOARD, BY_SEASON, OVERALL, SCOPES, Scope
from ratings.engine.seats import read_seats
from ratings.engine.standings import play
from ratings.explanations import Explanation, Strength
from ratings.stats.seasons import carried_over
from ratings.systems import SYSTEMS, read_for, shown_by, with_sources
from ratings.systems.base import Played, System

Plays = dict[Scope, Played]


class Change(NamedTuple):
    before: int | Decimal | None  # None before a first game, in a system with no starting value.
    after: int | Decimal

    @property
    def change(self) -> int | Decimal | None:
        return None if self.before is None else self.after - self.before


class Rating:
    """One system's values in one scope, before and after, as pages show them."""

    def __init__(self, system: System, scope: Scope, played: Played) -> None:
        self.system, self.scope, self.played = system, scope.name, played
        self.before, self.after = system.values(played.before), system.values(played.after)

    def change(self, *seat: int) -> Change:
        return Change(self.before[seat], self.after[seat])


def moved_by(ratings: Ratings, plays: Plays) -> list[Rating]:
    """In each system for which the game counts: overall, on its board, and then in its season."""
    return [
        Rating(system, scope, played)
        for scope, played in plays.items()
        for system in (with_sources(ratings.systems) if scope is BY_BOARD else ratings.systems)
        if system in ratings.kept_in(scope) and system.counted.among(played.seats).all()
    ]


def groups_of(ratings: Ratings, seats: Array) -> dict[Scope, int]:
    """The scopes in which a game is played, each with its group."""
    if ratings.kept_in(BY_SEASON):
        seats["season"] = ratings.seasons.holding(seats["moment"])
    return {scope: int(scope.groups(seats)[0]) for scope in SCOPES if scope.holds(seats).all()}


def play_apart(seats: Array, standings: Array, league: League, systems: list[System]) -> Played:
    """Every seat has a standing of its own, so no game here affects another."""
    batch = Batch(standings.copy(), np.arange(len(seats)), seats, league)
    return Played(league, seats, *play(systems, batch))


class Part(NamedTuple):
    system: System
    scope: str  # Its name.
    change: Change
    explanation: Explanation


class ExplainedGame:
    """Its seats are numbered by place, with the unplaced last, and then by player."""

    def __init__(self, ratings: Ratings, plays: Plays) -> None:
        self.ratings, self.board, self.moved = ratings, plays.get(BY_BOARD), moved_by(ratings, plays)
        self.difficulty = int(plays[OVERALL].seats["difficulty"][0])
        systems = sorted(ratings.systems, key=lambda system: -system.precedence)
        self.strengths: list[Strength] = [*filter(None, (each.strength(plays[OVERALL].before) for each in systems))]

    def parts(self, seat: int) -> list[Part]:
        return [Part(each.system, each.scope, each.change(seat), self.explanation(each, seat)) for each in self.moved]

    def explanation(self, rating: Rating, seat: int) -> Explanation:
        explanation = rating.system.explain(rating.played, seat)
        before = rating.played.before[seat]
        if rating.scope == BY_SEASON.name and not before[rating.system.counted.games]:
            explanation.steps[:0] = carried_over(self.ratings.seasons, rating.system, before)
        return explanation


def seats_in_order(game: Game) -> list[Seat]:
    """As an explained game numbers them, each with its player and faction."""
    seats = game.seats.select_related("player", "faction").order_by("id")
    return sorted(seats, key=lambda seat: (not seat.place, seat.place or 0, seat.player_id or 0))


def explain(ratings: Ratings, game: Game, names: Sequence[str] = (), opened: int | None = None) -> ExplainedGame | None:
    """For a game that counts. None while the tables have yet to catch up with it, or with the league's settings."""
    (seats,), plays = read_seats(Game.objects.filter(pk=game.pk), read_for(ratings.replayed)), {}
    for scope, group in groups_of(ratings, seats).items():
        standings = ratings.before_game(scope, seats)
        if standings is None:
            return None
        played = play_apart(seats, standings, ratings.league_in(scope, group), ratings.kept_in(scope))
        plays[scope] = played._replace(names=names, opened=opened)
    if ratings.is_updating and not is_as_stored(ratings, game, plays[OVERALL]):
        return None
    return ExplainedGame(ratings, plays)


def is_as_stored(ratings: Ratings, game: Game, played: Played) -> bool:
    rows = np.flatnonzero(played.seats["player"])
    stored = ratings.at_game(game, players := played.seats["player"][rows].tolist())
    kept = (field.name for system in ratings.kept_in(OVERALL) for field in system.fields if field.in_careers)
    found = {field: played.after[field] for field in kept}
    found |= {field: played.seats[field] for field in ("place", "size", "winners", "scored", "rated")}
    return all([stored[pk][field] for pk in players] == values[rows].tolist() for field, values in found.items())


def left_out_of(league: League, game: Game, leavers: Sequence[str]) -> Iterator[str]:
    """Why a game that counts does not count in some of the league's systems."""
    for counted in dict.fromkeys(system.counted for system in shown_by(league)):
        if counted.leaves_out(game, leavers):
            systems = [system.called or system.label for system in SYSTEMS.values() if system.counted is counted]
            yield counted.why_not % {"systems": get_text_list(systems, _("or")), "leavers": ", ".join(leavers)}
