"""Adding, correcting and deleting events with their placings."""

import datetime as dt
from collections.abc import Collection, Mapping, Sequence
from itertools import zip_longest
from operator import attrgetter

from django.db.models import F
from django.utils.translation import gettext as _

from leagues import text
from leagues.db import delete_rows, insert_rows
from leagues.models import Event, Faction, Game, Placing, Player, Season
from leagues.models.league import new_token
from leagues.names.addresses import Addresses
from leagues.results.checks import event_faults
from leagues.results.entries import EventEntry, PlacingEntry, columns, event_entries
from leagues.seasons.dates import drop_unused, require_open, season_for
from leagues.services.editing import Edit
from leagues.services.games import set_events
from leagues.services.guards import keep_identity, require_all_found, require_played, require_sound, require_version

PLACING_COLUMNS = columns(PlacingEntry)
placing_values = attrgetter(*PLACING_COLUMNS)


def add_events(edit: Edit, events: Sequence[EventEntry], ids: Sequence[int] = ()) -> list[Event]:
    """An undo passes the ids that they had before."""
    prepare(edit, [(event, None) for event in events])
    addresses = Addresses(edit.league, Event)
    seasons = seasons_by_day(edit, events)
    for season in set(seasons.values()):
        touch(edit, season)
    rows = []
    for event, pk in zip_longest(events, ids):
        event.uid = event.uid or new_token()
        event.slug = addresses.claim(event.slug or with_year(event))
        if not ids:
            event.entered_by_id = edit.actor.user_id
        rows.append(Event(pk=pk, league=edit.league, season=seasons[event.date], **stored_values(event)))
    Event.objects.bulk_create(rows)
    added = {row.pk: event for row, event in zip(rows, events, strict=True)}
    write_placings(added)
    edit.log("event", ((pk, None, event) for pk, event in added.items()))
    return rows


def seasons_by_day(edit: Edit, events: Sequence[EventEntry]) -> dict[dt.date, Season]:
    """One query a season, however many days."""
    seasons, season = {}, None
    for day in sorted({event.date for event in events}):
        season = seasons[day] = season if season and day <= season.last_day else season_for(edit, day)
    return seasons


def add_event(edit: Edit, event: EventEntry) -> Event:
    return add_events(edit, [event])[0]


def change_event(edit: Edit, event_id: int, event: EventEntry, version: int | None = None) -> None:
    """`version` is the one that the person was looking at."""
    require_version(edit, Event, event_id, version)
    change_events(edit, {event_id: event})


def change_events(edit: Edit, events: Mapping[int, EventEntry]) -> None:
    before = load_own(edit, list(events))
    prepare(edit, [(event, before[pk]) for pk, event in events.items()])
    for pk, event in events.items():
        keep_identity(event, before[pk])
        event.slug = before[pk].slug
    changed = {pk: event for pk, event in events.items() if event != before[pk]}
    left, seasons = touch_seasons_of(edit, changed), seasons_by_day(edit, list(changed.values()))
    for pk, event in changed.items():
        touch(edit, season := seasons[event.date])
        Event.objects.filter(pk=pk).update(season=season, version=F("version") + 1, **stored_values(event))
    delete_rows(Placing.objects.filter(event__id__among=changed))
    write_placings(changed)
    edit.log("event", ((pk, before[pk], event) for pk, event in changed.items()))
    drop_unused(edit, left)


def delete_events(edit: Edit, ids: Sequence[int]) -> None:
    """Their games stay, as games of no event, whoever entered them."""
    before = load_own(edit, ids)
    left = touch_seasons_of(edit, ids)
    set_events(edit, dict.fromkeys(Game.objects.filter(event__id__among=ids).values_list("id", flat=True)))
    delete_rows(Placing.objects.filter(event__id__among=ids))
    delete_rows(Event.objects.filter(id__among=ids))
    edit.log("event", ((pk, event, None) for pk, event in before.items()))
    drop_unused(edit, left)


def prepare(edit: Edit, pairs: Sequence[tuple[EventEntry, EventEntry | None]]) -> None:
    """Refuse faulty events, and put the rest into the form that is kept. Each comes with what is stored, if any."""
    events = [event for event, _before in pairs]
    for event in events:
        event.name = text.tidy(event.name)
    require_sound(edit, event_faults, pairs)
    require_played(edit, pairs)
    edit.require_in_league(Player, (placing.player_id for event in events for placing in event.placings))
    edit.require_in_league(Faction, (placing.faction_id for event in events for placing in event.placings))
    for event in events:
        event.normalise_places()


def load_own(edit: Edit, ids: Sequence[int]) -> dict[int, EventEntry]:
    events = event_entries(Event.objects.filter(league=edit.league, id__among=ids))
    require_all_found(ids, events, _("That event has been deleted."))
    for event in events.values():
        edit.require_own(event.entered_by_id)
    return events


def touch_seasons_of(edit: Edit, ids: Collection[int]) -> list[Season]:
    seasons = list(Season.objects.filter(events__id__among=ids).distinct())
    for season in seasons:
        touch(edit, season)
    return seasons


def touch(edit: Edit, season: Season) -> None:
    require_open(season)
    edit.seasons.add(season.pk)


def with_year(event: EventEntry) -> str:
    return event.name if str(event.date.year) in event.name else f"{event.name} {event.date.year}"


def stored_values(event: EventEntry) -> dict[str, object]:
    return {"plain_name": text.plain(event.name), **{name: getattr(event, name) for name in columns(EventEntry)}}


def write_placings(events: dict[int, EventEntry]) -> None:
    placings = ((pk, *placing_values(placing)) for pk, event in events.items() for placing in event.placings)
    insert_rows(Placing, ["event_id", *PLACING_COLUMNS], placings)
