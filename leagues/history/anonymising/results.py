"""Erasing a name from what people have typed into games and events."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django.db.models import F, QuerySet

from leagues import limits
from leagues.history.anonymising.erasure import Erasure
from leagues.models import Event, Placing, Seat
from leagues.names.addresses import Addresses
from leagues.names.reassigning import rewrite_placings
from leagues.results.entries import EventEntry, GameEntry, event_entries, game_entries
from leagues.services import events, games
from leagues.services.editing import Edit


def erased(result: GameEntry | EventEntry, erasure: Erasure) -> Any:
    """The same for a stored result and a logged one, so that they still agree afterwards."""

    def short(passage: str) -> str:
        return erasure.passage(passage, limits.NAME_LENGTH)

    uid, import_key = erasure.identifier(result.uid), erasure.identifier(result.import_key)
    result = replace(result, note=erasure.passage(result.note), uid=uid, import_key=import_key)
    if isinstance(result, GameEntry):
        seats = [
            replace(each, guest_name=erasure.name(each.guest_name), team=short(each.team)) for each in result.seats
        ]
        return replace(result, reference=short(result.reference), seats=seats)
    return replace(
        result,
        name=short(result.name),
        venue=short(result.venue),
        link="" if erasure.is_in(result.link) else result.link,
        slug="" if erasure.is_in(result.slug) else result.slug,
        placings=[replace(placing, award=short(placing.award)) for placing in result.placings],
    )


def suspects(erasure: Erasure, rows: QuerySet[Any], owner: str, *columns: str) -> Iterator[int]:
    written = rows.exclude(**dict.fromkeys(columns, "")).values_list(owner, *columns)
    return (pk for pk, *texts in written.iterator(10_000) if erasure.may_be_in("\n".join(texts)))


def changes(erasure: Erasure, results: dict[int, Any]) -> dict[int, tuple[Any, Any]]:
    pairs = ((pk, result, erased(result, erasure)) for pk, result in results.items())
    return {pk: (before, after) for pk, before, after in pairs if before != after}


def games_to_erase(erasure: Erasure) -> dict[int, tuple[GameEntry, GameEntry]]:
    league = erasure.league
    ids = {
        *suspects(erasure, league.games.all(), "id", "note", "reference", "uid", "import_key"),
        *suspects(erasure, Seat.objects.filter(game__league=league), "game", "guest_name", "team"),
    }
    return changes(erasure, game_entries(league.games.filter(id__among=ids)))


def events_to_erase(erasure: Erasure) -> dict[int, tuple[EventEntry, EventEntry]]:
    league = erasure.league
    ids = {
        *suspects(erasure, league.events.all(), "id", "name", "slug", "venue", "link", "note", "uid", "import_key"),
        *suspects(erasure, Placing.objects.filter(event__league=league), "event", "award"),
    }
    return changes(erasure, event_entries(league.events.filter(id__among=ids)))


def passages_to_erase(erasure: Erasure) -> dict[str, str]:
    """What would be reworded, with its new wording."""
    pairs: list[tuple[Any, Any]] = [*events_to_erase(erasure).values(), *games_to_erase(erasure).values()]
    worded = (zip(wording(before), wording(after), strict=True) for before, after in pairs)
    return {old: new for each in worded for old, new in each if old != new}


def wording(result: GameEntry | EventEntry) -> list[str]:
    if isinstance(result, GameEntry):
        return [
            result.note,
            result.reference,
            *(text for each in result.seats for text in (each.guest_name, each.team)),
        ]
    return [result.name, result.venue, result.link, result.note, *(placing.award for placing in result.placings)]


def erase_from_results(edit: Edit, erasure: Erasure) -> None:
    """Only words change, so nothing is replayed, and a closed season is no obstacle."""
    played = games_to_erase(erasure)
    versions = dict(edit.league.games.filter(id__among=played).values_list("id", F("version") + 1))
    games.erase(list(played))
    games.write(edit, {pk: after for pk, (_, after) in played.items()}, versions)
    edit.log("game", ((pk, *pair) for pk, pair in played.items()))
    held, addresses = events_to_erase(erasure), Addresses(edit.league, Event)
    for pk, (_, event) in held.items():
        event.slug = event.slug or addresses.claim(events.with_year(event))
        Event.objects.filter(pk=pk).update(**events.stored_values(event))
    rewrite_placings(edit, held)
