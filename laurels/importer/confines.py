"""Keeping an import to one event, for a sheet that comes through that event's link."""

import datetime as dt
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from laurels.importer.keys import ids_by
from leagues import text
from leagues.db import Query
from leagues.errors import Refused
from leagues.files.contents import Contents, EventName, FileGame
from leagues.files.findings import Stop
from leagues.files.layouts.mapping import Layout
from leagues.history.kinds import EVENT, PLACING
from leagues.models import Event, League, Named, Placing, Player, Seat, Visibility
from leagues.models.games import GameQuerySet
from leagues.names import matching
from leagues.placings.following import placings_from, standings_of
from leagues.placings.method import Method
from leagues.results.entries import event_entries
from leagues.seasons.dates import require_open

# What a sheet may say of the event itself. The rest, such as its weight, is for the league to decide.
EVENT_FACTS = ("event", "date", "rounds", "days", "players", "game_points", "bye_points", "tie_breaks")
SHORTEST_SPAN = 7  # In days, as for any games that name an event.


@dataclass
class Confines:
    event: Event
    # Whoever has the link is shown only what any visitor could see, and this event. To them, any other name is new.
    is_outsider: bool

    @property
    def league(self) -> League:
        return self.event.league

    @property
    def games(self) -> GameQuerySet:
        return self.event.games.not_hidden() if self.is_outsider else self.event.games.all()

    @property
    def placings(self) -> QuerySet[Placing]:
        """Those that may tell namesakes apart for an outsider."""
        is_open = self.league.visibility == Visibility.PUBLIC
        return Placing.objects.filter(event__is_draft=False) if is_open else self.event.placings.all()

    @cached_property
    def own_names(self) -> dict[str, set[int]]:
        """The ids in the event's results, by kind."""
        rows: list[tuple[int | None, ...]] = [
            *Seat.objects.filter(game__in=self.games).values_list("player", "faction", "game__board")
        ]
        rows += [(*row, None) for row in self.event.placings.values_list("player", "faction")]
        kinds = enumerate(("player", "faction", "board"))
        return {kind: {pk for row in rows if (pk := row[column])} for column, kind in kinds}

    def records(self, model: type[Named]) -> Query:
        every: Query = model._default_manager.filter(league=self.league)
        if not self.is_outsider:
            return every
        own = every.filter(id__among=self.own_names.get(str(model._meta.model_name), set()))
        return own | every.public() if self.league.visibility == Visibility.PUBLIC else own  # type: ignore[attr-defined]

    def find(self, model: type[Named], names: Collection[str]) -> dict[str, list[int]]:
        """As `matching.find`. For an outsider, an anonymised player's old name leads nowhere."""
        found = matching.find(self.league, model, names)
        if not self.is_outsider:
            return found
        seen = self.records(model).filter(id__among={pk for ids in found.values() for pk in ids})
        visible = set(seen.values_list("id", flat=True))
        masked = dict(seen.filter(is_anonymised=True).values_list("id", "key")) if model is Player else {}
        return {
            name: [pk for pk in ids if pk in visible and (pk not in masked or masked[pk] == text.name_key(name))]
            for name, ids in found.items()
        }

    @property
    def facts(self) -> dict[str, str]:
        """For a sheet that does not give them."""
        return {"event": self.event.name, "date": self.event.date.isoformat()}

    def apply(self, contents: Contents) -> None:
        """Make everything in the sheet this event's, or stop the import with the reason."""
        findings = contents.findings
        try:
            require_open(self.event.season)
        except Refused:
            raise findings.fatal(_("This event's season is closed, so its results are final.")) from None
        if contents.layout == Layout.BG_STATS:
            raise findings.fatal(_("A BG Stats export cannot be sent for one event. Send a spreadsheet."))
        named = {text.name_key(game.event.name) for game in contents.games if game.event}
        if len(contents.events) > 1 or len(named) > 1:
            raise findings.fatal(_("The sheet holds several events. Send only the rows of “%s”.") % self.event.name)
        # An id would find a player without their name.
        for name in contents.players.names.values():
            name.uid, name.has_namesake = "", False
        self.take_standings(contents)
        for game in contents.games:
            self.take_game(game, contents)
        contents.fields = contents.fields - {"private", "draft"} | {"event"}
        if findings.problems:
            raise Stop

    def take_standings(self, contents: Contents) -> None:
        own = self.event
        for entry in (each.entry for each in contents.events):
            if (text.name_key(entry.name), entry.date) != (text.name_key(own.name), own.date):
                message = _("The sheet says “%(name)s” on %(day)s, but these placings go to “%(event)s”.")
                facts = {"name": entry.name, "day": date_format(entry.date), "event": own.name}
                contents.findings.notes.append(message % facts)
            entry.name, entry.date, entry.uid, entry.is_draft = own.name, own.date, own.uid, own.is_draft
            leagues_own = {*EVENT.logged, *EVENT.exported.values(), "final_of"} - {*EVENT_FACTS}
            for header in contents.headers_of(*leagues_own):
                contents.findings.notes.append(_("“%s” is ignored, because the league sets that.") % header)
            contents.fields -= leagues_own

    def place_from_games(self, contents: Contents) -> None:
        """Points and tie-breaks place it by the games that it has now, which may have moved on since they were sent."""
        for event in (each for each in contents.events if each.entry.game_points and not contents.is_an_export):
            if (standings := standings_of(self.event.pk, Method.of(event.entry))).entrants:
                stored = event_entries(Event.objects.filter(pk=self.event.pk))[self.event.pk]
                event.entry.placings, event.lines = placings_from(standings, stored.placings), []
                contents.fields |= {*PLACING.exported, "faction"}

    def take_game(self, game: FileGame, contents: Contents) -> None:
        own = self.event
        game.event, game.entry.uid = EventName(own.name, own.uid), ""
        if not own.date <= game.day < own.date + dt.timedelta(days=max(own.days, SHORTEST_SPAN)):
            message = _("This game is not on the days of “%(event)s”, which began on %(day)s.")
            facts = {"event": own.name, "day": date_format(own.date)}
            contents.findings.fault(message % facts, game.line, contents.header_of("date"))
        if game.entry.is_private or game.entry.is_draft:
            contents.findings.fault(_("Private games and drafts cannot be sent through a link."), game.line)

    def drop_taken_keys(self, games: Collection[FileGame]) -> None:
        """A game that has left the event may still hold the key of a row."""
        others = self.league.games.exclude(event=self.event)
        taken = ids_by(others, "import_key", {game.entry.import_key for game in games})
        for game in (game for game in games if game.entry.import_key in taken):
            game.entry.import_key = ""
