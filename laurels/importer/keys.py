"""How a result is known when it comes again. Keys are stored, so what goes into one must never change."""

import datetime as dt
import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache

from django.db.models import Model, QuerySet

from leagues import text
from leagues.db import Query
from leagues.files.contents import Contents, FileGame
from leagues.files.packing import in_turn
from leagues.models import Cooperative, League
from leagues.names.matching import FEW
from leagues.results.entries import Entry, entrants_of, event_entries, game_entries
from leagues.results.places import game_places

IMPORTED = "file:"


def import_key(league: League, *identity: object) -> str:
    """A keyed hash, so that no name is left in it once a player has been anonymised."""
    digest = hashlib.blake2b(ascii(identity).encode(), key=league.name_secret.encode(), digest_size=16)
    return IMPORTED + digest.hexdigest()


# Not `text.name_key`, which may learn that further spellings are one name.
spelling = lru_cache(4096)(text.folded)


def event_key(league: League, name: str, day: dt.date) -> str:
    return import_key(league, "event", spelling(name), day.toordinal())


def with_keys(league: League, contents: Contents) -> Iterator[FileGame]:
    """The games in turn, each given its key.

    That is made from what the file itself says, so that no later correction, merge or setting makes an old row new.
    """
    players, boards = (
        {None: "", **{pk: spelling(name.name) for pk, name in roster.names.items()}}
        for roster in (contents.players, contents.boards)
    )
    seen: Counter[int] = Counter()
    for game in in_turn(contents.games):
        key = import_key(league, *identity_in_file(game, players, boards))
        number = int(key.removeprefix(IMPORTED), 16)  # In half the room.
        seen[number] += 1
        if seen[number] > 1:  # Two identical rows are two games.
            contents.repeated_keys.add(key)
            key += f"-{seen[number]}"
        game.entry.import_key = key
        yield game


def identity_in_file(
    game: FileGame, players: dict[int | None, str], boards: dict[int | None, str]
) -> tuple[object, ...]:
    entry, event = game.entry, spelling(game.event.name) if game.event else ""
    if entry.uid:
        return (entry.uid,)
    if entry.reference:
        return text.folded(entry.reference), game.written_at.toordinal(), event, entry.round
    places = game_places(entry.places)
    seats = [
        (players[seat.player_id], place or 0, str(seat.score), won)
        for seat, place, won in zip(entry.seats, places, game.winners or [False] * len(places), strict=True)
    ]
    won_by_all = [entry.cooperative] if entry.cooperative == Cooperative.WON and not game.winners else []
    return game.written_at.isoformat(), event, entry.round, boards[entry.board_id], sorted(seats), *won_by_all


def players_as_imported(league: League, contents: Contents, wanted: Collection[int]) -> dict[int, set[int | None]]:
    """For those of the file's players whose every result the league has, the players who are in all of those."""
    held = {event_key(league, each.entry.name, each.entry.date): each.entry for each in contents.events}
    played = ((game.entry.import_key, game.entry) for game in with_keys(league, contents))
    results: Iterable[tuple[str, Entry]] = held.items() if held else played
    keys: dict[int, list[str]] = {pk: [] for pk in wanted}
    for key, result in results:
        for pk in keys.keys() & {each.player_id for each in entrants_of(result)}:
            keys[pk].append(key)
    rows: Query = league.events.all() if held else league.games.all()
    ids = ids_by(rows, "import_key", {key for own in keys.values() for key in own})
    stored: Mapping[int, Entry] = (event_entries if held else game_entries)(
        rows.model.objects.filter(id__among=ids.values())
    )
    players = {key: {each.player_id for each in entrants_of(stored[pk])} for key, pk in ids.items()}
    return {pk: set.intersection(*(players.get(key, set()) for key in own)) for pk, own in keys.items() if own}


def ids_by(rows: QuerySet[Model], column: str, values: Collection[str], owner: str = "id") -> dict[str, int]:
    """For those of the values that the unique column holds."""
    if not values:
        return {}
    some = rows.filter(**{f"{column}__in": values}) if len(values) <= FEW else rows
    return {value: pk for value, pk in all_ids_by(some, column, owner) if value in values}


def all_ids_by(rows: QuerySet[Model], column: str, owner: str = "id") -> Iterator[tuple[str, int]]:
    return rows.filter(**{f"{column}__gt": ""}).values_list(column, owner).iterator(10_000)
