"""A league's results in the two long layouts, with all that an import needs to bring them back as they were."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from typing import Any, TypeAlias

from django.db import models
from django.db.models import Count

from leagues import text
from leagues.history.kinds import EVENT, GAME, KINDS, NAMED, PLACING, SEAT, Kind
from leagues.models import Game, League, Player, Scheme
from leagues.placings.method import Method
from leagues.results.entries import GameEntry, PlacingEntry, event_entries, game_entries

# The columns that an import knows, in order. Any other that a kind exports comes after them.
GAME_HEADER = (
    *("game", "date", "player", "board", "place", "score", "status", "faction", "team", "guest", "event", "round"),
    *("private", "draft", "turns", "turns_submitted", "difficulty", "game_note", "places_from", "lowest_wins"),
    *("board_difficulty", "event_first_day", "event_draft", "entry_order", "game_uid", "event_uid", "player_uid"),
    "has_namesake",
)
EVENT_HEADER = (
    *("event", "date", "player", "place", "faction", "score", "award", "rounds", "days", "players", "weight"),
    *("season_points", "draft", "event_venue", "event_link", "event_note", "event_uid", "player_uid", "has_namesake"),
)
GAMES_AT_A_TIME, EVENTS_AT_A_TIME = 5_000, 100

Cells: TypeAlias = dict[str, object]
Row: TypeAlias = tuple[object, ...]
Writer: TypeAlias = Callable[[Any], object]  # Each takes its own field's values.


def yes(flag: object) -> str:
    return "yes" if flag else ""


def number(value: float) -> float:
    return int(value) if abs(value) < 1e15 and value == int(value) else value


def lines(passage: str) -> str:
    return "\n".join(passage.splitlines()).strip()


# Text goes as an import would read it, since a program may have sent any spacing.
WRITERS: dict[type, Writer] = {
    models.BooleanField: yes,
    models.FloatField: number,
    models.DecimalField: text.trimmed,
    models.CharField: text.tidy,
    models.TextField: lines,
}


def writer(kind: Kind, name: str) -> Writer | None:
    """Ids and choices go exactly as they are."""
    field = kind.model._meta.get_field(name)
    return None if name == "uid" or getattr(field, "choices", None) else WRITERS.get(type(field))


class Columns:
    """What one kind of record puts in a row: its own fields, and those of the named records that it refers to."""

    def __init__(self, export: "Export", kind: Kind) -> None:
        self.own = [(column, name, writer(kind, name)) for name, column in kind.exported.items()]
        keys = [each for each in kind.references if each.holder is kind and each.target.name in NAMED]
        self.named = {each.key.attname: export.named(each.target) for each in keys}
        self.header: list[str] = [*kind.exported.values()]
        self.header += [column for columns, cells in self.named.values() if cells for column in columns.header]

    def cells(self, record: object) -> Cells:
        found = {}
        for column, name, write in self.own:
            if (value := getattr(record, name)) not in (None, ""):
                found[column] = write(value) if write else value
        for key, (_columns, cells) in self.named.items():
            if pk := getattr(record, key):
                found |= cells[pk]
        return found


class Export:
    """Read it inside a snapshot, so that the rows agree with the names."""

    def __init__(self, league: League, player: Player | None = None) -> None:
        """For a player, only the public results that they are in."""
        self.league, self.zone = league, league.zone
        self.games = league.games.public().filter(seats__player=player) if player else league.games.all()
        self.known_events = league.events.public() if player else league.events.all()
        self.events = self.known_events.filter(placings__player=player) if player else self.known_events
        self.names: dict[Kind, tuple[Columns, dict[int, Cells]]] = {}
        shared = league.players.values("key").annotate(n=Count("id")).filter(n__gt=1).values("key")
        _columns, players = self.named(KINDS["player"])
        for pk in league.players.filter(key__in=shared).values_list("id", flat=True):
            players[pk]["has_namesake"] = "yes"

    def named(self, kind: Kind) -> tuple[Columns, dict[int, Cells]]:
        if kind not in self.names:
            columns = Columns(self, kind)
            records = kind.of(self.league).values_list("id", *kind.exported, *columns.named, named=True)
            self.names[kind] = columns, {record.id: columns.cells(record) for record in records}
        return self.names[kind]

    def game_rows(self) -> Iterator[Row]:
        own, seats = Columns(self, GAME), Columns(self, SEAT)
        yield (header := tuple(dict.fromkeys([*GAME_HEADER, *own.header, *seats.header])))
        held = self.known_events.values_list("id", "name", "date", "is_draft", "uid")
        events: dict[int | None, Cells] = {
            pk: {"event": name, "event_first_day": day, "event_draft": yes(is_draft) or "no", "event_uid": uid}
            for pk, name, day, is_draft, uid in held
        }
        ids = list(self.games.in_order().values_list("id", flat=True))
        for start in range(0, len(ids), GAMES_AT_A_TIME):
            some = ids[start : start + GAMES_AT_A_TIME]
            games = game_entries(Game.objects.filter(id__among=some))
            # Counted from one, because ids would tell of the site's other leagues.
            for order, game in enumerate(map(games.__getitem__, some), start + 1):
                shared = own.cells(game) | self.which_game(game, order) | events.get(game.event_id, {})
                for seat in game.seats:
                    guest = {} if seat.player_id else {"player": text.tidy(seat.guest_name), "guest": "yes"}
                    yield tuple(map({**shared, **seats.cells(seat), **guest}.get, header))

    def which_game(self, game: GameEntry, order: int) -> Cells:
        time = game.played_at.astimezone(self.zone)
        date = time.isoformat(" ") if game.has_time else time.date()
        reference = game.reference and text.tidy(game.reference)
        return {"game": reference or game.uid, "date": date, "round": game.round or "", "entry_order": order}

    def event_rows(self) -> Iterator[Row]:
        own, placings = Columns(self, EVENT), Columns(self, PLACING)
        # A season is known by a day in it, since another league's may have other names.
        finals = dict(self.events.exclude(final_of=None).values_list("id", "final_of__first_day"))
        yield (
            header := tuple(dict.fromkeys([*EVENT_HEADER, *own.header, *placings.header, *["final_of"] * bool(finals)]))
        )
        schemes = dict(self.events.order_by("date", "id").values_list("id", "season__scheme"))
        ids, following = list(schemes), set(self.league.events.following().values_list("id", flat=True))
        for start in range(0, len(ids), EVENTS_AT_A_TIME):
            some = ids[start : start + EVENTS_AT_A_TIME]
            events = event_entries(self.league.events.filter(id__among=some))
            for pk in some:
                # A closed season's placings must not start to follow their games again in another league.
                shared = own.cells(events[pk] if pk in following else replace(events[pk], **asdict(Method(""))))
                shared["final_of"] = finals.get(pk)
                for placing in events[pk].placings or [PlacingEntry(0)]:  # An event with none still has its row.
                    # Points that their season does not use would make a new league's season use them.
                    points = placing.season_points if schemes[pk] == Scheme.PUBLISHED else None
                    yield tuple(map({**shared, **placings.cells(placing), "season_points": points}.get, header))

    def invitation_rows(self) -> Iterator[Row]:
        own = Columns(self, KINDS["invitee"])
        yield (header := ("season", *own.header))
        for invitee in self.league.invitees.select_related("season").order_by("season__first_day", "id"):
            yield tuple(map({"season": invitee.season.name, **own.cells(invitee)}.get, header))


FILES = {"games.csv": Export.game_rows, "events.csv": Export.event_rows}


def files_of(league: League) -> dict[str, Callable[[Export], Iterator[Row]]]:
    """For staff. Invitations are there to read, and are not imported."""
    return {**FILES, "invitations.csv": Export.invitation_rows} if league.invitees.exists() else {**FILES}
