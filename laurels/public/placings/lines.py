"""An event's placings and byes, as its pages list them."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from django.db.models import F, QuerySet
from pydantic_core import from_json

from leagues.models import Bye, Event, Placing, Seat
from leagues.placings.following import Working

MOST_BYES = 500


class PlacingLine(NamedTuple):
    player_id: int
    name: str
    slug: str
    place: int | None
    faction: str | None
    faction_slug: str | None
    score: float | None
    published: Decimal | None
    team: str
    wins: int | None
    draws: int | None
    losses: int | None
    second_score: float | None
    list_link: str
    working_json: str

    @property
    def team_name(self) -> str:
        """A number only tells one team from another."""
        return "" if self.team.isdecimal() else self.team

    @property
    def record(self) -> str:
        counts = self.wins, self.draws, self.losses
        return "" if counts == (None, None, None) else "–".join(str(each or 0) for each in counts)

    @property
    def working(self) -> Working | None:
        return Working(*from_json(self.working_json)) if self.working_json else None


COLUMNS = (
    *("player_id", "player__name", "player__slug", "place", "faction__name", "faction__slug", "score"),
    *("season_points", "team", "wins", "draws", "losses", "second_score", "list_link", "working"),
)


def placings_in_order(event: Event) -> QuerySet[Placing]:
    together = ["team"] if event.teams else []
    return event.placings.order_by(F("place").asc(nulls_last=True), *together, "player__plain_name", "player_id")


def by_team(lines: Iterable[PlacingLine]) -> list[list[PlacingLine]]:
    return [list(members) for _team, members in groupby(lines, lambda line: line.team or line.player_id)]


def byes_in(event: Event, round: int | None = None) -> dict[int, list[tuple[str, list[tuple[str, str]]]]]:
    """By round: what each is called, with the names and slugs of those who were given it."""
    byes = event.games.not_hidden().exclude(bye="").filter(**{} if round is None else {"round": round})
    seats = Seat.objects.filter(game__in=byes.values("id"), player__isnull=False).order_by("game", "id")
    rows = seats.values_list("game", "game__round", "game__bye", "player__name", "player__slug")[:MOST_BYES]
    found = defaultdict(list)
    for (_game, number, kind), own in groupby(rows, lambda row: row[:3]):
        found[number].append((str(Bye(kind).label), [row[3:] for row in own]))
    return dict(found)
