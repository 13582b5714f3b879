"""Games, events and names as lists show them, in two queries at most. The `game_list` macro draws the games."""

import datetime as dt
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import QuerySet, Value

from leagues.db import raw_rows
from leagues.db.planning import is_in_any
from leagues.db.prepared import prepared
from leagues.lasting import lasting
from leagues.models import Board, Club, Faction, League, Named, Placing, Player, Region, Seat
from leagues.models.games import GameQuerySet
from leagues.results.checks import DateCheck
from leagues.results.cooperative import label_of

PODIUM = 3
NamedModel = type[Player | Board | Faction | Club | Region]


class SeatLine(NamedTuple):
    game_id: int
    player_id: int | None  # None for a guest.
    name: str | None
    slug: str | None
    guest_name: str
    place: int | None
    score: float | None
    team: str


@dataclass
class GameLine:
    id: int
    played_at: dt.datetime
    round: int
    board_id: int | None
    board: str | None
    board_slug: str | None
    cooperative: str
    event: str | None
    event_slug: str | None
    seats: list[SeatLine] = field(default_factory=list)  # In finishing order.

    @property
    def winners(self) -> list[SeatLine]:
        return [seat for seat in self.seats if seat.place == 1]

    @property
    def shared_result(self) -> str:
        return self.cooperative and label_of(self.cooperative, len(self.seats))

    @property
    def is_draw(self) -> bool:
        return len(self.winners) == len(self.seats) > 1


GAME = (
    *("id", "played_at", "round", "board_id", "board__name", "board__slug", "cooperative"),
    *("event__name", "event__slug", "event__is_draft"),
)
SEAT = ("game_id", "player_id", "player__name", "player__slug", "guest_name", "place", "score", "team")


def game_lines(league: League, games: GameQuerySet, start: int = 0, stop: int | None = None) -> list[GameLine]:
    """A slice of the public ones among these games, in the order given."""
    lines = {}
    for pk, time, *facts, name, slug, is_draft in games.public().values_list(*GAME)[start:stop]:
        event = (None, None) if is_draft else (name, slug)
        lines[pk] = GameLine(pk, time.astimezone(league.zone), *facts, *event)
    seats = raw_rows(Seat.objects.filter(game__id__among=lines).order_by("id").values_list(*SEAT))
    for seat in sorted(map(SeatLine._make, seats), key=lambda seat: (seat.place is None, seat.place)):
        lines[seat.game_id].seats.append(seat)
    return list(lines.values())


def latest_games(league: League, games: GameQuerySet, count: int) -> list[GameLine]:
    """Without those stored with a date in the future, which would head the list until it came."""
    return game_lines(league, games.between(league, until=DateCheck(league).last_day).newest_first(), stop=count)


class Placed(NamedTuple):
    place: int
    player_id: int
    name: str
    slug: str


class EventLine(NamedTuple):
    id: int
    name: str
    slug: str
    date: dt.date
    podium: list[Placed]


def latest_events(league: League, count: int) -> list[EventLine]:
    """Public events that have results, latest first. As with games, none that is dated in the future."""
    return events_up_to(league, DateCheck(league).last_day, count)


@lasting
def events_up_to(league: League, day: dt.date, count: int) -> list[EventLine]:
    has_results = is_in_any(Placing.objects.all(), "event")
    held = league.events.public().filter(has_results, date__lte=day).order_by("-date", "-id")
    lines = {row[0]: EventLine(*row, []) for row in held.values_list("id", "name", "slug", "date")[:count]}
    top = Placing.objects.filter(event__id__among=lines, place__lte=PODIUM).order_by("place", "player__plain_name")
    for event, *placed in raw_rows(top.values_list("event_id", "place", "player_id", "player__name", "player__slug")):
        if len(lines[event].podium) < 2 * PODIUM:  # Hundreds can share a place.
            lines[event].podium.append(Placed(*placed))
    return list(lines.values())


@prepared
def named(ids: Collection[int], *, model: NamedModel, must_be_public: bool) -> QuerySet[Named, tuple[int, str, str]]:
    records = model.objects.public() if must_be_public else model.objects.all()
    return records.filter(id__among=ids).order_by("plain_name").values_list("id", "name", "slug")


def names_of(model: NamedModel, ids: Collection[int], must_be_public: bool = False) -> dict[int, tuple[str, str]]:
    """Name and slug by id, in order of name."""
    return {pk: (name, slug) for pk, name, slug in named(ids, model=model, must_be_public=must_be_public)}


@prepared
def all_named(*ids: Collection[int], models: tuple[NamedModel, ...]) -> QuerySet[Named, object]:
    first, *rest = (
        model.objects.filter(id__among=own).values_list(Value(number), "id", "name", "slug", "plain_name")
        for number, (model, own) in enumerate(zip(models, ids, strict=True))
    )
    return first.union(*rest, all=True).order_by("plain_name")


def names_of_each(ids: Mapping[NamedModel, Collection[int]]) -> list[dict[int, tuple[str, str]]]:
    """`names_of` for several kinds in one query."""
    found: list[dict[int, tuple[str, str]]] = [{} for _ in ids]
    for number, pk, name, slug, _plain in all_named(*ids.values(), models=tuple(ids)):
        found[number][pk] = name, slug
    return found
