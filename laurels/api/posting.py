"""Adding what a program posts. `editing` lines up a league's writers, so a repeat finds the first.

A posted result may only look like one that the league has. A program cannot be asked, and two real games can be alike.
So it is stored, the answer links to its like, and the organisers are told where a retry is the likely cause.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from laurels.api.base import OneRefused
from laurels.api.entries import event_entry, game_entry, key_for, posted_as, require_points_used, require_winner_meant
from laurels.api.mentions import Names
from laurels.api.schemas import EventIn, GameIn
from leagues import limits
from leagues.errors import Fault, Refused, Stale
from leagues.history.labels import event_label, game_label
from leagues.models import Board, Event, Faction, Player
from leagues.results.entries import EventEntry, GameEntry, event_entries, game_entries
from leagues.results.repeats import is_same_event, same_games, similar_events
from leagues.services import events, games
from leagues.services.editing import Edit
from leagues.services.guards import keep_identity
from leagues.text import name_key


class Posting:
    """One request's results. A refusal says which of them it is about only if they came as a list."""

    def __init__(self, edit: Edit, root: str, is_list: bool = False) -> None:
        self.edit, self.names, self.root, self.is_list = edit, Names(edit), root, is_list
        self.has_added = False
        self.alike: list[int] = []  # The ids of results like the last that was added.

    @contextmanager
    def about(self, kind: str, number: int) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            raise (OneRefused(refusal, f"{kind}[{number}]") if self.is_list else refusal) from None

    def look_up_names(self, sent: Sequence[GameIn]) -> None:
        """All at once. A fault is met again, and placed, when its game's turn comes."""
        seats = [seat for game in sent if len(game.seats) <= limits.SEATS for seat in game.seats if not seat.is_absent]
        with suppress(Refused):
            self.names.ids_of(Board, [game.board for game in sent])
            self.names.ids_of(Player, [seat.player for seat in seats])
            self.names.ids_of(Faction, [seat.faction for seat in seats])

    def games(self, sent: Sequence[GameIn]) -> list[int]:
        """Their ids, whether they are new or were here already."""
        keys = {key_for(game.reference) for game in sent} - {""}
        # SQLite uses a partial index only where the query repeats its condition.
        stored = game_entries(self.edit.league.games.filter(import_key__in=keys, import_key__gt=""))
        known, ids, new = {each.import_key: pk for pk, each in stored.items()}, {}, {}
        for number, game in enumerate(sent):
            with self.about("games", number):
                entry = game_entry(self.names, game)
                if entry.import_key and entry.import_key not in keys:
                    raise Refused(Fault(_("An earlier game in this request has the same reference."), "reference"))
                keys.discard(entry.import_key)
                if pk := known.get(entry.import_key):
                    games.prepare(self.edit, [entry])
                    require_same(entry, stored[pk], f"{self.root}/games/{pk}")
                    ids[number] = pk
                else:
                    require_winner_meant(game, entry)
                    new[number] = entry
        ids |= zip(new, self.add_games(new), strict=True)
        self.names.rename(seat.player for number in new for seat in sent[number].seats)
        return [ids[number] for number in range(len(sent))]

    def add_games(self, new: dict[int, GameEntry]) -> Sequence[int]:
        if not new:
            return []
        try:
            ids = games.add_games(self.edit, list(new.values()))
        except Refused:
            for number, entry in new.items():  # To find which. Nothing is kept.
                with self.about("games", number):
                    games.add_games(self.edit, [entry])
            raise
        self.has_added = True
        for pk, entry in zip(ids, new.values(), strict=True):
            if not self.is_list or (entry.has_time and not entry.import_key):
                self.alike = games_like(self.edit, pk, entry)
        return ids

    def event(self, sent: EventIn, number: int = 0) -> int:
        with self.about("events", number):
            entry = event_entry(self.names, sent)
            for pk, earlier in event_entries(same_events(self.edit, entry, sent.reference)).items():
                events.prepare(self.edit, [(entry, earlier)])
                entry.slug = earlier.slug
                if entry.game_points and not entry.placings:  # Its games have given it some since.
                    entry.placings = earlier.placings
                require_same(entry, earlier, f"{self.root}/events/{pk}")
                return pk
            pk, self.has_added = events.add_event(self.edit, entry).pk, True
            self.alike = events_like(self.edit, pk, entry, f"{self.root}/events")
            require_points_used(self.edit, entry)
            self.names.rename(placing.player for placing in sent.placings)
            return pk


def same_events(edit: Edit, event: EventEntry, reference: str) -> QuerySet[Event]:
    if reference:
        return edit.league.events.filter(posted_as(reference))
    that_day = edit.league.events.filter(date=event.date).values_list("id", "name")
    return Event.objects.filter(id__among=[pk for pk, name in that_day if name_key(name) == name_key(event.name)])


def require_same(sent: GameEntry | EventEntry, earlier: GameEntry | EventEntry, address: str) -> None:
    """Neither is dropped silently: the first may have been corrected since, or a reference used for two results."""
    keep_identity(sent, earlier)
    if sent != earlier:
        raise already_here(address)


def games_like(edit: Edit, pk: int, game: GameEntry) -> list[int]:
    """The ids of the games like one that was just added."""
    ids = same_games(edit.league, game, but=pk)
    at_once = edit.league.games.filter(id__among=ids, has_time=True, pk__lt=pk).order_by("pk")
    if ids and game.has_time and not game.import_key and (first := at_once.first()):
        report_repeat(edit, game_label(first), game_id=pk)
    return ids


def events_like(edit: Edit, pk: int, event: EventEntry, path: str) -> list[int]:
    """The same for an event. Only two references can make two events of one name, date and field."""
    (ids,) = similar_events(edit.league, [event], but={pk})
    that_day = event_entries(edit.league.events.filter(id__among=ids, date=event.date).order_by("pk"))
    for other, earlier in that_day.items():
        if is_same_event(event, earlier) and not earlier.import_key.startswith("api:"):
            raise already_here(f"{path}/{other}")
    if that_day and not event.import_key:
        report_repeat(edit, event_label(edit.league.events.get(pk=min(that_day))), event_id=pk)
    return ids


def already_here(address: str) -> Stale:
    message = _("This result is already here, with other details. To replace those, PUT it to %(address)s")
    return Stale(Fault(message % {"address": address}, "reference"))


def report_repeat(edit: Edit, label: str, **about: int) -> None:
    message = _("This was posted without a reference, and looks like %(result)s. If it is a repeat, delete it.")
    sender = edit.actor.name[: limits.NAME_LENGTH]
    edit.league.reports.create(message=message % {"result": label}, sender=sender, **about)
