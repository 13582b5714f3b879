"""Season points: the Kings of War Masters formula, a points table, or points as published. All in hundredths."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from ratings.formulas.numbers import half_up

WEEKEND_ROUNDS = 5
WEEKEND_DAYS = 2


@dataclass(frozen=True)
class Rules:
    scheme: str = "masters"
    table: tuple[Decimal, ...] = ()
    base: int = 60
    attendance_cap: int = 30
    weekend_bonus: int = 10
    minimum_players: int = 10
    minimum_rounds: int = 3
    best_team_events: int | None = None


@dataclass(frozen=True)
class Field:
    """What an event's points depend on."""

    entrants: int
    rounds: int | None = None
    days: int = 1
    weight: Decimal = Decimal(1)
    is_of_teams: bool = False  # Then its entrants are the teams.
    is_final: bool = False  # Of a season.

    @property
    def is_weekend(self) -> bool:
        return (self.rounds or 0) >= WEEKEND_ROUNDS and self.days >= WEEKEND_DAYS


def has_too_few_players(rules: Rules, field: Field) -> bool:
    return rules.scheme == "masters" and field.entrants < rules.minimum_players


def has_too_few_rounds(rules: Rules, field: Field) -> bool:
    return rules.scheme == "masters" and field.rounds is not None and field.rounds < rules.minimum_rounds


def is_ranked(rules: Rules, field: Field) -> bool:
    return not (field.is_final or has_too_few_players(rules, field) or has_too_few_rounds(rules, field))


def attendance_points(rules: Rules, field: Field) -> int:
    return min(field.entrants, rules.attendance_cap)


def maximum(rules: Rules, field: Field) -> int:
    return rules.base + attendance_points(rules, field) + (rules.weekend_bonus if field.is_weekend else 0)


def points(rules: Rules, field: Field, placings: Iterable[tuple[int | None, Decimal | None]]) -> list[int]:
    """For each place, with its published points if it has any. An unranked event scores nothing."""
    weight, per = field.weight.as_integer_ratio() if is_ranked(rules, field) else (0, 1)
    if rules.scheme == "masters":
        step, size = 100 * maximum(rules, field) * weight, field.entrants
        return [half_up(step * (size + 1 - place), size * per) if place else 0 for place, _ in placings]
    by_place: dict[int | None, Decimal] = dict(enumerate(rules.table, 1))
    given = (published if rules.scheme == "published" else by_place.get(place) for place, published in placings)
    return [half_up(int(100 * (amount or 0)) * weight, per) for amount in given]


def places_beating(rules: Rules, field: Field, score: int) -> int:
    """How many places, from first down, earn more than this."""
    earned = points(rules, field, ((place, None) for place in range(1, field.entrants + 1)))
    return next((ahead for ahead, amount in enumerate(earned) if amount <= score), field.entrants)


def qualifies_overall(rank: int, total: int, qualifiers: int) -> bool:
    """Equals share a rank, so everyone level on the line goes through, unless they have no points."""
    return rank <= qualifiers and total > 0


def qualifies_by_faction(rank: int, total: int, threshold: int) -> bool:
    return rank == 1 and total > 100 * threshold
