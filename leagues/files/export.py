"""A league's results in the two long layouts, with all that an import needs to bring them back as they were."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Count

from leagues import text
from leagues.models import League, Scheme
from leagues.results.entries import EventEntry, GameEntry, PlacingEntry, event_entries, game_entries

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


def yes(flag: object) -> str:
    return "yes" if flag else ""


def number(value: float | None) -> float | None:
    return int(value) if value is not None and abs(value) < 1e15 and value == int(value) else value


def lines(passage: str) -> str:
    return "\n".join(passage.splitlines()).strip()


def line(words: str) -> str:
    """As an import would read it. A program may have sent any spacing."""
    return words and text.tidy(words)


class Export:
    """Read it inside a snapshot, so that the rows agree with the names."""

    def __init__(self, league: League) -> None:
        self.league, self.zone = league, league.zone
        shared = set(league.players.values("key").annotate(n=Count("id")).filter(n__gt=1).values_list("key", flat=True))
        players = league.players.values_list("id", "name", "uid", "key")
        self.players = {pk: (name, uid, yes(key in shared)) for pk, name, uid, key in players}
        self.factions: dict[int | None, str] = dict(league.factions.values_list("id", "name"))

    def game_rows(self) -> Iterator[tuple[Any, ...]]:
        yield GAME_HEADER
        boards = {pk: rest for pk, *rest in self.league.boards.values_list("id", "name", "lowest_wins", "difficulty")}
        events = {pk: rest for pk, *rest in self.league.events.values_list("id", "name", "date", "is_draft", "uid")}
        ids = list(self.league.games.in_order().values_list("id", flat=True))
        for start in range(0, len(ids), GAMES_AT_A_TIME):
            some = ids[start : start + GAMES_AT_A_TIME]
            games = game_entries(self.league.games.filter(id__among=some))
            # Counted from one, because ids would tell of the site's other leagues.
            for order, game in enumerate(map(games.__getitem__, some), start + 1):
                yield from self.seat_rows(game, order, boards.get(game.board_id or 0), events.get(game.event_id or 0))

    def seat_rows(self, game: GameEntry, order: int, board: Any, event: Any) -> Iterator[tuple[Any, ...]]:
        time = game.played_at.astimezone(self.zone)
        date = time.isoformat(" ") if game.has_time else time.date()
        board_name, lowest_wins, board_difficulty = board or ("", False, "")
        event_name, first_day, is_draft, event_uid = event or ("", "", False, "")
        event_draft = event_name and (yes(is_draft) or "no")
        for seat in game.seats:
            name, uid, has_namesake = (
                self.players[seat.player_id] if seat.player_id else (line(seat.guest_name), "", "")
            )
            yield (
                *(
                    line(game.reference) or game.uid,
                    date,
                    name,
                    board_name,
                    seat.place,
                    number(seat.score),
                    seat.status,
                ),
                *(
                    self.factions.get(seat.faction_id),
                    line(seat.team),
                    yes(not seat.player_id),
                    event_name,
                    game.round or "",
                ),
                *(yes(game.is_private), yes(game.is_draft), game.turns, seat.turns_submitted, game.difficulty),
                *(lines(game.note), game.places_from, yes(lowest_wins), board_difficulty, first_day, event_draft),
                *(order, game.uid, event_uid, uid, has_namesake),
            )

    def event_rows(self) -> Iterator[tuple[Any, ...]]:
        yield EVENT_HEADER
        schemes = dict(self.league.events.order_by("date", "id").values_list("id", "season__scheme"))
        ids = list(schemes)
        for start in range(0, len(ids), EVENTS_AT_A_TIME):
            some = ids[start : start + EVENTS_AT_A_TIME]
            events = event_entries(self.league.events.filter(id__among=some))
            for pk in some:
                # An event with no placings still has its row.
                for placing in events[pk].placings or [PlacingEntry(0)]:
                    yield self.placing_row(events[pk], placing, schemes[pk] == Scheme.PUBLISHED)

    def placing_row(self, event: EventEntry, placing: PlacingEntry, is_as_published: bool) -> tuple[Any, ...]:
        name, uid, has_namesake = self.players.get(placing.player_id, ("", "", ""))
        # Points that their season does not use would make a new league's season use them.
        points = placing.season_points if is_as_published else None
        return (
            *(
                event.name,
                event.date,
                name,
                placing.place,
                self.factions.get(placing.faction_id),
                number(placing.score),
            ),
            *(line(placing.award), event.rounds, event.days, event.attendance, text.trimmed(event.weight), points),
            *(yes(event.is_draft), line(event.venue), event.link, lines(event.note), event.uid, uid, has_namesake),
        )


FILES = {"games.csv": Export.game_rows, "events.csv": Export.event_rows}
