"""Games and events as the API gives them, in two queries however many there are."""

from collections.abc import Iterable
from typing import Any

from django.db.models import F, QuerySet

from leagues.db.prepared import prepared
from leagues.models import Event, Game, League, Named, Placing, Seat

Shown = dict[str, Any]  # Each column has a type of its own, which the schema checks on the way out.

GAME = ("bye", "id", "version", "reference", "round", "counts", "turns", "difficulty", "note", "minutes")
EVENT = (
    "game_points",
    "bye_points",
    "tie_breaks",
    "id",
    "version",
    "name",
    "slug",
    "date",
    "days",
    "rounds",
    "attendance",
    "weight",
    "venue",
    "link",
    "note",
)
PLACING = ("place", "score", "season_points", "award", "team", "wins", "draws", "losses", "second_score", "list_link")


def name_columns(*relations: str) -> list[str]:
    return [f"{relation}__{part}" for relation in relations for part in ("id", "name", "slug")]


SEAT = ("game_id", "guest_name", "place", "score", "status", "team", "turns_submitted", "second_score")
SEAT_COLUMNS = (*SEAT, *name_columns("player", "faction"))


def name_shown(named: Named) -> Shown:
    return {"id": named.pk, "name": named.name, "slug": named.slug}


def name_in(row: Shown, relation: str) -> Shown | None:
    pk = row[f"{relation}__id"]
    return pk and {"id": pk, "name": row[f"{relation}__name"], "slug": row[f"{relation}__slug"]}


def games_shown(league: League, games: QuerySet[Game], with_drafts: bool = False) -> list[Shown]:
    """A public game can belong to a draft event, which only the token that saved it is told, as with its location."""
    columns = (
        *GAME,
        "played_at",
        "has_time",
        "cooperative",
        "location",
        "event__is_draft",
        *name_columns("board", "event"),
    )
    shown = {}
    for row in games.values(*columns, private=F("is_private"), draft=F("is_draft")):
        time = row["played_at"].astimezone(league.zone)
        shown[row["id"]] = row | {
            "date": (time if row["has_time"] else time.date()).isoformat(),
            "board": name_in(row, "board"),
            "event": name_in(row, "event") if with_drafts or not row["event__is_draft"] else None,
            "cooperative": row["cooperative"] or None,
            "location": row["location"] if with_drafts or league.shows_locations else None,
            "seats": [],
        }
    for values in seats_of(shown):
        seat = dict(zip(SEAT_COLUMNS, values, strict=True))
        shown[seat["game_id"]]["seats"].append(with_names(seat) | {"guest": seat["guest_name"]})
    return list(shown.values())


@prepared
def seats_of(game_ids: Iterable[int]) -> QuerySet[Seat, tuple[object, ...]]:
    return Seat.objects.filter(game__id__among=game_ids).order_by("id").values_list(*SEAT_COLUMNS)


def events_shown(events: QuerySet[Event]) -> list[Shown]:
    rows = events.values(*EVENT, "season__name", "final_of__name", draft=F("is_draft"))
    return [row | {"season": row["season__name"], "final_of": row["final_of__name"]} for row in rows]


def with_placings(event: Shown) -> Shown:
    placings = Placing.objects.filter(event=event["id"]).order_by(F("place").asc(nulls_last=True), "id")
    rows = placings.values(*PLACING, *name_columns("player", "faction"))
    return event | {"placings": [with_names(row) for row in rows]}


def with_names(row: Shown) -> Shown:
    return row | {"player": name_in(row, "player"), "faction": name_in(row, "faction")}
