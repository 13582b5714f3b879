"""Finding the stored results that a new one may repeat. Two real ones can be alike, so a match is a question."""

import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence

from django.db.models import Exists, OuterRef
from rapidfuzz import fuzz

from leagues import text
from leagues.models import League, Seat
from leagues.results.entries import EventEntry, GameEntry, SeatEntry, event_entries, game_entries
from leagues.results.keeping import who
from leagues.results.places import game_places

# An event a week later is next week's.
NEARBY = [dt.timedelta(days=days) for days in sorted(range(-6, 7), key=abs)]
CLOSE = dt.timedelta(days=3)
LEAST_SHARED = 0.75
LEAST_LIKENESS = 85
MOST_COMPARED = 200
SEATS_PROBED = 4
YEAR, WORD = re.compile(r"\b(19|20)\d\d\b"), re.compile("[a-z]+|[0-9]+")


def same_games(league: League, game: GameEntry, but: int | None = None, any_time: bool = False) -> list[int]:
    """The ids of the games that nothing tells from this one, drafts included, newest first.

    `any_time` is for a game whose time may only be when it was saved.
    """
    day = league.day_of(game.played_at)
    near = league.games.between(league, day, day)
    if game.has_time and not any_time:
        near = league.games.filter(played_at__in=[league.start_of(day), game.played_at.replace(microsecond=0)])
    for seat, place in sorted(placed(game), key=lambda each: not each[0].player_id)[:SEATS_PROBED]:
        near = near.filter(Exists(Seat.objects.filter(game=OuterRef("pk"), player=seat.player_id, place=place)))
    stored = game_entries(near.exclude(pk=but or 0).newest_first()[:MOST_COMPARED])
    key = game_key(league, game)
    return [pk for pk, each in stored.items() if game_key(league, each) == key and not differ(game, each, any_time)]


def placed(game: GameEntry) -> Iterator[tuple[SeatEntry, int | None]]:
    return zip(game.seats, game_places([seat.place for seat in game.seats]), strict=True)


def game_key(league: League, game: GameEntry) -> Hashable:
    """Equal for games of one day with the same players in the same places."""
    seats = Counter((who(seat), place) for seat, place in placed(game))
    return league.day_of(game.played_at), game.cooperative, frozenset(seats.items())


def differ(one: GameEntry, other: GameEntry, any_time: bool = False) -> bool:
    """Whether games with one key are told apart by something that both of them give."""
    ours, theirs = particulars(one, any_time), particulars(other, any_time)
    return any(ours[name] != theirs[name] for name in ours.keys() & theirs.keys())


def particulars(game: GameEntry, any_time: bool) -> dict[Hashable, object]:
    facts = {
        "time": game.has_time and not any_time and int(game.played_at.timestamp()),
        "board": game.board_id,
        "event": game.event_id,
        "round": game.round,
        "reference": game.reference,
    }
    given: dict[Hashable, object] = {name: value for name, value in facts.items() if value}
    for seat, place in placed(game):
        own = {"score": seat.score, "faction": seat.faction_id}
        given |= {(name, who(seat), place): value for name, value in own.items() if value is not None}
    return given


def similar_events(league: League, events: Sequence[EventEntry], but: Collection[int] = ()) -> list[list[int]]:
    """For each event, the ids of the stored ones that are much the same, nearest in date first."""
    days = {event.date + step for event in events for step in NEARBY}
    if not days:
        return []
    dated = league.events.filter(date__range=(min(days), max(days))).values_list("id", "date")
    ids = [pk for pk, day in dated if day in days and pk not in but]
    stored = EventIndex(event_entries(league.events.filter(id__among=ids).order_by("id")))
    return [stored.like(event) for event in events]


def announcements_of(league: League, event: EventEntry) -> dict[int, EventEntry]:
    """The events that may be waiting for this one's placings, nearest in date first."""
    near = league.events.filter(date__in=[event.date + step for step in NEARBY], placings=None).order_by("id")
    found = sorted(event_entries(near).items(), key=lambda each: abs(each[1].date - event.date))
    return {pk: each for pk, each in found if event.placings and are_named_alike(event.name, each.name)}


class EventIndex:
    """Events by day, with their names and their entrants, so that each new one meets only those that share some."""

    def __init__(self, events: Mapping[int, EventEntry]) -> None:
        self.events = events
        self.ids: dict[tuple[dt.date, int | str], list[int]] = defaultdict(list)
        for pk, event in events.items():
            self.ids[event.date, text.name_key(event.name)].append(pk)
            for placing in event.placings:
                self.ids[event.date, placing.player_id].append(pk)

    def like(self, event: EventEntry) -> list[int]:
        """The same name on the same day, or most of the same entrants within the week and one more likeness."""
        keys = ((event.date + step, placing.player_id) for step in NEARBY for placing in event.placings)
        shared = Counter(pk for key in keys for pk in self.ids.get(key, ()))
        alike = [pk for pk, count in shared.items() if is_much_the_same(event, self.events[pk], count)]
        return list(dict.fromkeys([*self.ids.get((event.date, text.name_key(event.name)), ()), *alike]))


def is_same_event(one: EventEntry, other: EventEntry) -> bool:
    """One name, date and field, in any order."""
    ours, theirs = (
        (text.name_key(each.name), each.date, {placing.player_id for placing in each.placings}) for each in (one, other)
    )
    return ours == theirs


def is_much_the_same(one: EventEntry, other: EventEntry, shared: int) -> bool:
    if shared < LEAST_SHARED * min(len(one.placings), len(other.placings)):
        return False
    if are_named_alike(one.name, other.name):
        return True
    is_same_field = shared >= LEAST_SHARED * max(len(one.placings), len(other.placings))
    return is_same_field and (abs(one.date - other.date) <= CLOSE or finishing_order(one) == finishing_order(other))


def are_named_alike(one: str, other: str) -> bool:
    """A year, an extra word or a slip of the finger makes no difference. “Heat 1” and “Heat 2” are two events."""
    words = [WORD.findall(YEAR.sub("", text.plain(name))) for name in (one, other)]
    numbers = [[word for word in each if word.isdecimal()] for each in words]
    return numbers[0] == numbers[1] and fuzz.token_set_ratio(*map(" ".join, words)) >= LEAST_LIKENESS


def finishing_order(event: EventEntry) -> list[int]:
    ranked = sorted(event.placings, key=lambda each: (each.place is None, each.place, each.player_id))
    return [placing.player_id for placing in ranked]
