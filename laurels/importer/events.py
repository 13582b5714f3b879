"""Which of a file's events the league already has, has differently, or seems to have under another name or date."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from laurels.importer.grouping import Calendar
from laurels.importer.keys import event_key
from laurels.importer.outcomes import Outcome, keep_unstated
from leagues.files.contents import Contents, FileEvent
from leagues.models import Placing
from leagues.results.entries import EventEntry, event_entries
from leagues.results.repeats import finishing_order, similar_events

EventOutcome: TypeAlias = Outcome[FileEvent]
EVENT_ATTRIBUTES = {
    **{name: name for name in ("rounds", "days", "weight", "venue", "link", "note")},
    "players": "attendance",
    "draft": "is_draft",
}
PLACING_ATTRIBUTES = {"faction": "faction_id", "score": "score", "season_points": "season_points", "award": "award"}


def order_of(event: EventEntry) -> tuple[int, ...]:
    return tuple(finishing_order(event))


def awaits_standings(stored: EventEntry, event: EventEntry) -> bool:
    """Announced beforehand, or made for its games: filling it in overwrites nothing."""
    identity = {name: getattr(stored, name) for name in ("is_draft", "uid", "import_key", "entered_by_id", "slug")}
    is_bare = stored == EventEntry(event.name, event.date, **identity)
    return not stored.placings and (bool(event.placings) or (is_bare and stored.is_draft == event.is_draft))


def shares_entrants(stored: EventEntry, event: EventEntry) -> bool:
    return 2 * len(set(order_of(stored)) & set(order_of(event))) >= len(stored.placings)


class Comparison:
    """Pairs the file's events with the league's. None is paired twice."""

    def __init__(self, calendar: Calendar, contents: Contents) -> None:
        self.calendar, self.league, self.fields = calendar, calendar.league, contents.fields
        self.outcomes = [Outcome(event) for event in contents.events]
        self.claimed: set[int] = set()
        self.stored: dict[int, EventEntry] = {}
        if self.outcomes:
            self.pair_all()
            self.give_keys()

    def pair_all(self) -> None:
        calendar, events = self.calendar, [each.source.entry for each in self.outcomes]
        near = [calendar.within_a_week(event.name, event.date) for event in events]
        by_uid = [calendar.by_id.get(event.uid) for event in events]
        by_key = [calendar.by_id.get(event_key(self.league, event.name, event.date)) for event in events]
        self.load({*by_uid, *by_key, *(pk for ids in near for pk in ids)})
        on_the_day = [
            [pk for pk in ids if self.stored[pk].date == event.date] for event, ids in zip(events, near, strict=True)
        ]
        empty = [
            [pk for pk in ids if not self.stored[pk].placings and not event.uid]
            for event, ids in zip(events, near, strict=True)
        ]
        ways: list[Sequence[Sequence[int | None]]] = [
            [[pk] for pk in by_uid],
            [[pk] for pk in by_key],
            on_the_day,
            empty,
        ]
        for candidates in ways:
            for outcome, ids in zip(self.outcomes, candidates, strict=True):
                if not outcome.pk and (free := [pk for pk in ids if pk and pk not in self.claimed]):
                    self.pair(outcome, free[0])

    def load(self, ids: set[int | None]) -> None:
        self.stored |= event_entries(self.league.events.filter(id__among=ids - {None, *self.stored}))

    def pair(self, outcome: EventOutcome, pk: int) -> None:
        outcome.pk, outcome.before = pk, self.stored[pk]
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
        best = {
            min(filter(None, (placing.place for placing in each.source.entry.placings)), default=1) for each in orders
        }
        self.load(set(placings.exclude(place__gt=max(best)).values_list("event", flat=True)))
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
        # Standings are published with their event, even if it was a draft while it waited for them.
        keep_unstated(entry, before, EVENT_ATTRIBUTES, self.fields | ({"draft"} if not before.placings else set()))
        earlier = {placing.player_id: placing for placing in before.placings}
        for placing in (each for each in entry.placings if each.player_id in earlier):
            stated = self.fields - ({"season_points"} if entry.uid and placing.season_points is None else set())
            keep_unstated(placing, earlier[placing.player_id], PLACING_ATTRIBUTES, stated)
