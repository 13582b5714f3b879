"""Which of the league's events a file means, by its standings or its games, which it may repeat, and their seasons."""

import datetime as dt
from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from django.db.models import Q, QuerySet

from laurels.importer.keys import event_key
from laurels.importer.outcomes import Outcome
from leagues import text
from leagues.files.contents import Contents, EventName, FileEvent, FileGame
from leagues.files.packing import in_turn
from leagues.models import Action, ChangeItem, Event, League, Placing, Scheme, Season
from leagues.results.entries import EventEntry, event_entries
from leagues.results.keeping import IDENTITY, keep_unstated, staying
from leagues.results.repeats import finishing_order, similar_events
from leagues.seasons.dates import season_between
from leagues.services.editing import Edit

WEEK = dt.timedelta(days=7)
EventOutcome: TypeAlias = Outcome[FileEvent]


class Calendar:
    """The league's events, by each of the ways in which a file may know one."""

    def __init__(self, league: League, events: QuerySet[Event]) -> None:
        self.league = league
        self.by_id: dict[str, int] = {}  # By uid, and by import key.
        self.by_name: dict[str, list[tuple[dt.date, int]]] = defaultdict(list)
        self.shown: dict[int, tuple[str, dt.date]] = {}
        for event in events.values_list("id", "name", "date", "uid", "import_key"):
            self.add(*event)

    def add(self, pk: int, name: str, day: dt.date, *ids: str) -> None:
        self.by_id.update((each, pk) for each in ids if each)
        insort(self.by_name[text.name_key(name)], (day, pk))
        self.shown[pk] = name, day

    def known_as(self, uid_or_key: str) -> list[int]:
        return [self.by_id[uid_or_key]] if uid_or_key in self.by_id else []

    def within_a_week(self, name: str, day: dt.date) -> list[int]:
        """Events of that name: those that had begun, the latest first, and then those about to."""
        held = self.by_name[text.name_key(name)]
        days = day - WEEK, day, day + WEEK - dt.timedelta(days=1)
        start, now, end = (bisect_right(held, each, key=lambda event: event[0]) for each in days)
        return [pk for _, pk in (*reversed(held[start:now]), *held[now:end])]


def group_games(calendar: Calendar, games: Iterable[FileGame]) -> dict[int, EventEntry]:
    """Give each game, earliest first, its event. Returns those to be made, under negative ids."""
    new: dict[int, EventEntry] = {}
    settled: dict[tuple[EventName, dt.date], int] = {}
    for game in in_turn(game for game in games if game.event):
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


def order_of(event: EventEntry) -> tuple[int, ...]:
    return tuple(finishing_order(event))


def awaits_standings(stored: EventEntry, event: EventEntry) -> bool:
    """Announced beforehand, or made for its games: filling it in overwrites nothing."""
    identity = {name: getattr(stored, name) for name in ("is_draft", *IDENTITY)}
    is_bare = stored == EventEntry(event.name, event.date, **identity)
    return not stored.placings and (bool(event.placings) or (is_bare and stored.is_draft == event.is_draft))


def has_places(event: EventEntry) -> bool:
    return any(each.place for each in event.placings)


def shares_entrants(stored: EventEntry, event: EventEntry) -> bool:
    return 2 * len(set(order_of(stored)) & set(order_of(event))) >= len(stored.placings)


class EventComparison:
    """Pairs the file's events with the league's. None is paired twice."""

    def __init__(self, calendar: Calendar, contents: Contents) -> None:
        self.calendar, self.league, self.fields = calendar, calendar.league, contents.fields
        self.claimed: set[int] = set()
        self.stored: dict[int, EventEntry] = {}
        self.outcomes = [Outcome(event, self.stored) for event in contents.events]
        if self.outcomes:
            self.pair_all()
            self.give_keys()

    def pair_all(self) -> None:
        calendar, events = self.calendar, [each.source.entry for each in self.outcomes]
        near = [calendar.within_a_week(event.name, event.date) for event in events]
        by_uid = [calendar.known_as(event.uid) for event in events]
        by_key = [calendar.known_as(event_key(self.league, event.name, event.date)) for event in events]
        self.load({pk for ids in (*by_uid, *by_key, *near) for pk in ids})
        on_the_day, empty = [], []
        for event, ids in zip(events, near, strict=True):
            on_the_day.append([pk for pk in ids if self.stored[pk].date == event.date])
            empty.append([pk for pk in ids if not self.stored[pk].placings and not event.uid])
        for candidates in by_uid, by_key, on_the_day, empty:
            for outcome, ids in zip(self.outcomes, candidates, strict=True):
                if not outcome.pk and (free := [pk for pk in ids if pk not in self.claimed]):
                    self.pair(outcome, free[0])

    def load(self, ids: set[int]) -> None:
        self.stored |= event_entries(self.league.events.filter(id__among=ids - self.stored.keys()))

    def pair(self, outcome: EventOutcome, pk: int) -> None:
        outcome.pk = pk
        self.claimed.add(pk)

    def give_keys(self) -> None:
        taken = set(self.calendar.by_id)
        for event in (each.source.entry for each in self.outcomes):
            if (key := event_key(self.league, event.name, event.date)) not in taken:
                event.import_key = key
                taken.add(key)

    def copies(self) -> list[tuple[EventOutcome, int]]:
        """Standings that would be added, each with an event that is not in the file and has much the same."""
        entered = (each for each in self.outcomes if each.source.entry.placings and not each.source.entry.uid)
        new = [each for each in entered if not (each.pk and each.before.placings)]
        found = dict(self.in_the_same_order(new))
        rest, taken = [each for each in new if each not in found], {*self.claimed, *found.values()}
        similar = similar_events(self.league, [each.source.entry for each in rest], but=taken)
        self.load({pk for ids in similar for pk in ids})
        for outcome, ids in zip(rest, similar, strict=True):
            if pk := next((pk for pk in ids if pk not in taken and self.stored[pk].placings), 0):
                found[outcome] = pk
                taken.add(pk)
        return [(each, found[each]) for each in new if each in found]

    def in_the_same_order(self, outcomes: list[EventOutcome]) -> Iterator[tuple[EventOutcome, int]]:
        """Under any name or date."""
        orders = {each: order for each in outcomes if min(order := order_of(each.source.entry)) > 0}
        if not orders:
            return
        placings = Placing.objects.filter(player__id__among={order[0] for order in orders.values()})
        best = max(min(filter(None, (own.place for own in each.source.entry.placings)), default=1) for each in orders)
        self.load(set(placings.exclude(place__gt=best).values_list("event", flat=True)))
        free = defaultdict(list)
        for pk in self.stored.keys() - self.claimed:
            free[order_of(self.stored[pk])].append(pk)
        for outcome, order in orders.items():
            if like := free[order]:
                pk = min(like, key=lambda pk: (abs(self.stored[pk].date - outcome.source.entry.date), pk))
                like.remove(pk)
                yield outcome, pk

    def keep_what_the_file_lacks(self, outcome: EventOutcome) -> None:
        entry, before = outcome.source.entry, outcome.before
        stated = self.fields | {"name", "date", "place", "player"}
        stated |= {"attendance"} if "players" in stated else set()
        stated -= set() if entry.game_points else {"game_points", "bye_points", "tie_breaks"}
        # Standings are published with their event, even if it was a draft while it waited for them.
        keep_unstated(entry, before, stated if before.placings else stated | {"draft"})
        for placing, earlier in staying(entry.placings, before.placings):
            lacks_points = entry.uid and placing.season_points is None
            keep_unstated(placing, earlier, stated - {"season_points"} if lacks_points else stated)


class Seasons:
    """Those that an import's events fall in, including any that it would make."""

    def __init__(self, league: League, days: Iterable[dt.date], days_with_points: Iterable[dt.date]) -> None:
        self.league = league
        self.all = list(league.seasons.all())
        self.by_day: dict[dt.date, Season] = {}
        self.to_save = []
        for day in sorted(set(days)):
            if not (season := self.holding(day)):
                season = season_between(league, self.all, day)
                self.all.append(season)
                self.to_save.append(season)
            self.by_day[day] = season
        with_points = (self.by_day[day] for day in days_with_points)
        for season in {each.first_day: each for each in with_points}.values():
            if season.scheme != Scheme.PUBLISHED and (season.pk is None or is_untouched(season)):
                season.scheme = Scheme.PUBLISHED
                self.to_save += [season] if season.pk else []

    def holding(self, day: dt.date) -> Season | None:
        return next((each for each in reversed(self.all) if each.holds(day)), None)

    def on(self, day: dt.date) -> Season:
        return self.holding(day) or season_between(self.league, self.all, day)

    def save(self, edit: Edit) -> None:
        for season in self.to_save:
            edit.save(season)


def is_untouched(season: Season) -> bool:
    """Made by an import of games alone, so nobody has chosen its scheme and nothing rests on it."""
    history = ChangeItem.objects.filter(kind="season", object_id=season.pk)
    return not (
        season.is_closed
        or Placing.objects.filter(event__season=season).exists()
        or not history.exists()
        or history.filter(~Q(change__action=Action.IMPORT)).exists()
    )
