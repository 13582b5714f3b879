"""The events that a file's games belong to."""

import datetime as dt
from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable

from laurels.importer.keys import event_key
from leagues import text
from leagues.files.contents import EventName, FileGame
from leagues.models import League
from leagues.results.entries import EventEntry

WEEK = dt.timedelta(days=7)


class Calendar:
    """The league's events, by each of the ways in which a file may know one."""

    def __init__(self, league: League) -> None:
        self.league = league
        self.by_id: dict[str, int] = {}  # By uid, and by import key.
        self.by_name: dict[str, list[tuple[dt.date, int]]] = defaultdict(list)
        self.shown: dict[int, tuple[str, dt.date]] = {}
        for event in league.events.values_list("id", "name", "date", "uid", "import_key"):
            self.add(*event)

    def add(self, pk: int, name: str, day: dt.date, *ids: str) -> None:
        self.by_id.update((each, pk) for each in ids if each)
        insort(self.by_name[text.name_key(name)], (day, pk))
        self.shown[pk] = name, day

    def within_a_week(self, name: str, day: dt.date) -> list[int]:
        """Events of that name: those that had begun, the latest first, and then those about to."""
        held = self.by_name[text.name_key(name)]
        start, now, end = (
            bisect_right(held, each, key=lambda event: event[0])
            for each in (day - WEEK, day, day + WEEK - dt.timedelta(days=1))
        )
        return [pk for _, pk in (*reversed(held[start:now]), *held[now:end])]


def group_games(calendar: Calendar, games: Iterable[FileGame]) -> dict[int, EventEntry]:
    """Give each game, earliest first, its event. Returns those to be made, under negative ids."""
    new: dict[int, EventEntry] = {}
    settled: dict[tuple[EventName, dt.date], int] = {}
    for game in games:
        if game.event and not game.entry.event_id:
            place = game.event, game.day
            pk = game.entry.event_id = settled[place] = settled.get(place) or event_for(calendar, *place, new)
            # An event of nothing but hidden games is not for the public to see either.
            if pk < 0 and game.event.is_draft is None and not (game.entry.is_draft or game.entry.is_private):
                new[pk].is_draft = False
    return new


def event_for(calendar: Calendar, event: EventName, day: dt.date, new: dict[int, EventEntry]) -> int:
    day = event.first_day or day
    key = event_key(calendar.league, event.name, day)
    if event.uid in calendar.by_id:
        return calendar.by_id[event.uid]
    near = calendar.within_a_week(event.name, day)
    if not event.uid and (near or key in calendar.by_id):
        if not near:  # Renamed or moved on the site, it is still known by the key that it came in with.
            insort(calendar.by_name[text.name_key(event.name)], (day, calendar.by_id[key]))
        return near[0] if near else calendar.by_id[key]
    # From another league's export, of an event that this one has too.
    if twins := [pk for pk in near if pk > 0 and calendar.shown[pk][1] == day]:
        return twins[0]
    pk = -len(new) - 1
    key = "" if key in calendar.by_id else key
    new[pk] = EventEntry(event.name, day, is_draft=event.is_draft is not False, uid=event.uid, import_key=key)
    calendar.add(pk, event.name, day, event.uid, key)
    return pk
