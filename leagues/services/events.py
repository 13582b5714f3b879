"""Adding, correcting and deleting events with their placings."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import zip_longest

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from leagues import text
from leagues.db import update_rows
from leagues.errors import Refused
from leagues.history.brief import without_blanks
from leagues.history.kinds import EVENT
from leagues.models import Action, Event, Game, Season
from leagues.models.league import new_token
from leagues.names.matching import Addresses
from leagues.placings import following
from leagues.placings.method import Method
from leagues.results.checks import event_faults
from leagues.results.entries import EventEntry, event_entries, spell_teams_alike
from leagues.seasons.dates import drop_unused, require_open, seasons_by_day
from leagues.services import storing
from leagues.services.editing import Edit
from leagues.services.games import set_events
from leagues.services.guards import keep_identity, require_own, require_played, require_sound, require_version


def add_events(edit: Edit, events: Sequence[EventEntry], ids: Sequence[int] = ()) -> list[Event]:
    """An undo passes the ids that they had before."""
    prepare(edit, [(event, None) for event in events])
    addresses = Addresses(edit.league, Event)
    seasons = seasons_by_day(edit, (event.date for event in events))
    touch(edit, seasons.values())
    rows = []
    for event, pk in zip_longest(events, ids):
        event.uid = event.uid or new_token()
        event.slug = addresses.claim(event.slug or with_year(event))
        if not ids:
            event.entered_by_id = edit.actor.user_id
        values = {name: getattr(event, name) for name in EVENT.logged} | event.derived()
        rows.append(Event(pk=pk, league=edit.league, season=seasons[event.date], **values))
    Event.objects.bulk_create(rows)
    require_one_final(events)
    added = {row.pk: event for row, event in zip(rows, events, strict=True)}
    storing.add_entrants(EVENT, added)
    is_import = edit.change.action == Action.IMPORT
    edit.log("event", ((pk, None, without_blanks(event) if is_import else event) for pk, event in added.items()))
    return rows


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
        if not edit.change.undoes:
            following.settle(edit, pk, event, before[pk])
    changed = {pk: event for pk, event in events.items() if event != before[pk]}
    touch(edit, left := seasons_of(changed))
    seasons = seasons_by_day(edit, (event.date for event in changed.values()))
    touch(edit, seasons.values())
    update_rows(Event, {pk: {"season_id": seasons[event.date].pk} for pk, event in changed.items()})
    storing.update(edit, EVENT, {pk: (before[pk], event) for pk, event in changed.items()})
    require_one_final(changed.values())
    drop_unused(edit, left)


def delete_events(edit: Edit, ids: Sequence[int]) -> None:
    """Their games stay, as games of no event, whoever entered them."""
    before = load_own(edit, ids)
    for event in before.values():
        edit.actor.require_own(event.entered_by_id)  # Being handed an event is no right to delete it.
    touch(edit, left := seasons_of(ids))
    set_events(edit, dict.fromkeys(Game.objects.filter(event__id__among=ids).values_list("id", flat=True)))
    storing.delete(edit, EVENT, before)
    drop_unused(edit, left)


def prepare(edit: Edit, pairs: Sequence[tuple[EventEntry, EventEntry | None]]) -> None:
    """Refuse faulty events, and put the rest into the form that is kept. Each comes with what is stored, if any."""
    events = [event for event, _before in pairs]
    for event in events:
        event.name = text.tidy(event.name)
        method = Method.of(event) if event.game_points else Method("")
        event.game_points, event.bye_points, event.tie_breaks = method.game_points, method.bye_points, method.tie_breaks
        spell_teams_alike(event.placings)
    require_sound(edit, event_faults, pairs)
    require_played(edit, pairs)
    edit.require_in_league(EVENT, events)
    settle_staffs_fields(edit, pairs)
    for event in events:
        event.normalise_places()


def settle_staffs_fields(edit: Edit, pairs: Sequence[tuple[EventEntry, EventEntry | None]]) -> None:
    """An event's organiser, and the season whose final it is. An undo may meet an account that has since gone."""
    for event, before in pairs:
        was = (before.organiser_id, before.final_of_id) if before else (None, None)
        if (event.organiser_id, event.final_of_id) != was and (before or not edit.change.undoes):
            edit.require_staff()
        if event.organiser_id not in (None, was[0]) and not User.objects.filter(pk=event.organiser_id or 0).exists():
            event.organiser_id = None


def require_one_final(events: Iterable[EventEntry]) -> None:
    """Asked once they are saved, so that one edit can move the title from one event to another."""
    for season in {event.final_of_id for event in events} - {None}:
        if len(finals := list(Event.objects.filter(final_of=season).order_by("date", "id")[:2])) > 1:
            message = _("A season has one final, so “%(one)s” and “%(other)s” cannot both be it.")
            raise Refused(message % {"one": finals[0], "other": finals[1]})


def load_own(edit: Edit, ids: Sequence[int]) -> dict[int, EventEntry]:
    events = event_entries(Event.objects.filter(league=edit.league, id__among=ids))
    return require_own(edit, ids, events, _("That event has been deleted."))


def touch(edit: Edit, seasons: Iterable[Season]) -> None:
    for season in seasons:
        require_open(season)
        edit.seasons.add(season.pk)


def seasons_of(ids: Collection[int]) -> list[Season]:
    return list(Season.objects.filter(events__id__among=ids).distinct())


def with_year(event: EventEntry) -> str:
    return event.name if str(event.date.year) in event.name else f"{event.name} {event.date.year}"
